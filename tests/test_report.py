import base64
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from labeler.report.figures import KINDS
from tests.annotators import label_some
from tests.browser import chromium
from tests.pools import HOSTILE, synthetic_pool

NAME = "<script>x</script> $a^{ 漢"


@pytest.fixture
def report(make_audit, tmp_path):
    pool = synthetic_pool(300, 3).replace({"group": {"b": NAME}})
    audit = make_audit(pool, tolerance=0.05, question=HOSTILE)
    label_some(audit, pool, 40, "<img src=x onerror=y>")
    audit.label(audit.next_item("live one").id, True, "live one", live=True)
    audit.amend("lead", budget=200)
    audit.report(tmp_path / "report.html")
    return tmp_path / "report.html"


def test_it_is_one_file_whose_names_stay_text(report):
    html = report.read_text()
    assert "<script" not in html and "<img src=x" not in html and "\x1b" not in html
    images = re.findall(r'(?:src|href)="([^"]*)"', html)
    drawn = [
        ElementTree.fromstring(base64.b64decode(image.removeprefix("data:image/svg+xml;base64,"))) for image in images
    ]
    assert len(drawn) == len(KINDS)
    assert NAME in "".join(drawn[0].itertext())


def test_it_says_what_a_reader_must_know(report):
    html = report.read_text()
    assert html.index("unfinished, and") < html.index("<h1>")
    for words in ("sway an answer: live one", "budget from off to 200", "SHA-256", "would take an estimated"):
        assert words in html
    assert "synthetic row number" not in html


def test_rows_are_included_on_request(audit, pool, tmp_path):
    label_some(audit, pool)
    audit.report(tmp_path / "report.html", examples=3)
    html = (tmp_path / "report.html").read_text()
    assert html.count("synthetic row number") == 3
    assert "unfinished, and" not in html


def test_an_undefined_gap_is_explained(make_audit, pool, tmp_path):
    audit = make_audit(pool.assign(score=pool["score"].where(pool["group"] == "a", 0.1)), metric="ppv")
    audit.report(tmp_path / "report.html")
    assert "undefined: there are no predicted positives in b" in (tmp_path / "report.html").read_text()


def test_a_notebook_gets_a_table_plots_and_draws(audit, pool):
    label_some(audit, pool, 30)
    status = audit.status()
    assert "<table" in status._repr_html_()
    assert all("<svg" in status.plot(kind)._repr_svg_() for kind in KINDS)
    highs = [np.quantile(status.draws(), 0.975), np.quantile(status.draws(method="bb"), 0.956)]
    assert max(highs) == pytest.approx(status.gaps[0].bc.high, abs=0.005)
    assert status.history[-1].gaps == (status.gaps[0].bc,)


@pytest.mark.skipif(not (shutil.which("chromium") and shutil.which("pdftotext")), reason="needs chromium and pdftotext")
def test_a_browser_prints_it(report, tmp_path):
    chromium(report, f"--print-to-pdf={tmp_path / 'report.pdf'}")
    text = subprocess.run(
        ["pdftotext", tmp_path / "report.pdf", "-"], check=True, capture_output=True, text=True
    ).stdout
    assert "Finding" in text.split("\f")[0]
    assert "<script>x</script>" in text
    assert "from labels alone (BB)" in text  # a plot's legend, so the plots were drawn
