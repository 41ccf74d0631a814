import base64
import re
import shutil
import subprocess
from contextlib import closing
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pytest

from labeler import Audit
from labeler.report.figures import KINDS
from store import AuditFile, SignedGap
from tests.annotators import label_some, truth_of
from tests.browser import chromium
from tests.pools import HOSTILE, synthetic_pool
from tests.terminal import run

NAME = "<script>x</script> $a^{ 漢"


def words(html):
    return " ".join(unescape(re.sub(r"<style>.*</style>|<[^>]*>", " ", html, flags=re.DOTALL)).split())


def first_page(html):
    return words(html[: html.index("</section>")])


def written(audit, **options):
    audit.report(out := audit.path.with_suffix(".html"), **options)
    html = out.read_text()
    assert not re.search(r"\bB[BC]\b|Δ|\bNone\b(?! was)|\bnan\b", words(html[: html.index('<section id="appendix"')]))
    return html


@pytest.fixture
def report(make_audit, tmp_path):
    pool = synthetic_pool(300, 3).replace({"group": {"b": NAME}})
    audit = make_audit(pool, tolerance=0.05, question=HOSTILE, reference=NAME)
    label_some(audit, pool, 40, "<img src=x onerror=y>")
    audit.label(audit.next_item("live one").id, True, "live one", live=True)
    audit.amend("lead", budget=200)
    audit.report(tmp_path / "report.html", title="<b>title", context=HOSTILE, lead=HOSTILE)
    return tmp_path / "report.html"


def test_it_is_one_file_whose_names_stay_text(report):
    html = report.read_text()
    assert "<script" not in html and "<img src=x" not in html and "\x1b" not in html
    images = re.findall(r'(?:src|href)="([^"]*)"', html)
    drawn = [
        ElementTree.fromstring(base64.b64decode(image.removeprefix("data:image/svg+xml;base64,"))) for image in images
    ]
    assert any(NAME in "".join(each.itertext()) for each in drawn)
    assert NAME in first_page(html) and "<b>title" in first_page(html)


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


def test_the_command_names_the_audit_its_reason_its_lead_and_its_model(audit, pool, tmp_path):
    label_some(audit, pool, 20)
    audit.add_model("strict", score="score", threshold=0.7)
    cover = "--title", "Refunds", "--context", "Before the launch.", "--as", "the risk team", "--model", "score"
    run("report", audit.path, tmp_path / "out.html", *cover, check=True)
    page = first_page((tmp_path / "out.html").read_text())
    for said in ("Refunds Reported by the risk team", "Before the launch.", "for 'score'", "from ana"):
        assert said in page


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        ({}, ["There is a gap", "says yes to about 30 for b and 60 for a.", "set no limit"]),
        ({"tolerance": 0.1, "yes_is": "good"}, ["The gap is larger than", "works against b", "−30.0 beyond"]),
        ({"tolerance": 0.4, "yes_is": "bad"}, ["The gap is within", "works against a"]),
        ({"ratio": 0.8}, ["The gap is larger than", "0.500 beyond"]),
        (
            {"ratio": 0.8, "yes_is": "bad", "worse_only": True},
            ["No group that was judged is worse", "70.0% 1.750 within"],
        ),
    ],
)
def test_the_headline_is_the_verdict(make_audit, pool, plan, said):
    score = np.repeat([0.9, 0.1, 0.9, 0.1, 0.9], [120, 80, 57, 133, 10])
    decided = pool.assign(group=np.repeat(["a", "b", "tiny"], [200, 190, 10]), score=score)
    html = written(make_audit(decided, metric="selection", **plan))
    assert [each for each in (*said, "too small to judge") if each not in first_page(html)] == []
    assert "Impact ratios by group" in html and "How good are the labels" not in html


def test_a_range_is_drawn_on_its_side_of_the_limit(make_audit, pool):
    html = written(
        make_audit(pool.assign(score=np.where(pool["group"] == "a", 0.9, 0.1)), metric="selection", ratio=0.8)
    )
    row = html[html.index('<tr class="beyond">') :]
    dot, band, zero = (float(re.search(f'{at}="([0-9.]+)%', row)[1]) for at in ("cx", "rect x", 'zero" x1'))
    assert (band - dot) / (zero - dot) == pytest.approx(0.8, abs=0.01)


def test_no_verdict_is_given_without_labels(make_audit):
    page = first_page(written(make_audit(tolerance=0.1)))
    assert "No finding yet" in page and "unfinished" in page


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        ({"group": (), "tags": "tags"}, "Without it"),
        ({"prediction": "pet", "score": None}, "The accuracy is the share"),
        ({"prediction": "pet", "score": None, "positive": "cat", "metric": "tpr"}, "means the class 'cat'"),
        ({"graded": True}, "share of right answers"),
        ({"metric": "equalized-odds", "ratio": 0.8, "yes_is": "bad"}, "b true negative 160"),
        ({"metric": "ppv", "scope": "population"}, "predicted positives, the model gets right about"),
    ],
)
def test_each_kind_of_audit_has_its_own_words(make_audit, pool, plan, said):
    pets = pool.assign(pet=np.resize(["cat", "dog", "fox"], 400), tags=np.resize(["x", "x;y", "", "y", ""], 400))
    audit, truth = make_audit(pets, show="text", **plan), truth_of(pool)
    for _ in range(25):
        row = audit.next_item("ana").id
        audit.label(row, ("dog", "cat")[truth[row]] if audit.classes else truth[row], "ana")
    assert said in first_page(written(audit))


def test_a_reader_can_choose_a_model(make_audit, pool):
    audit = make_audit(pool.assign(good=0.1 + 0.8 * pool["truth"]), metric="accuracy", show="text", width=0.25)
    label_some(audit, pool)
    audit.add_model("good", score="good")
    label_some(audit, pool)
    text = words(written(audit))
    for said in (
        "Most accurate: 'good'",
        "clearly ahead of 'score'",
        "'good' looks best on both",
        "From 'score' to 'good'",
    ):
        assert said in text


def test_models_that_are_measured_differently_are_not_ranked(audit, pool):
    label_some(audit, pool, 20)
    audit.add_model("other", score="score", threshold=0.7, metric="fpr")
    assert "not ranked" in words(written(audit))


def test_models_of_different_classes_stand_side_by_side(make_audit, pool):
    audit = make_audit(
        pool.assign(pet=np.resize(["cat", "dog", "fox"], 400)), prediction="pet", score=None, show="text"
    )
    audit.label(audit.next_item("ana").id, "cat", "ana")
    audit.add_model("cats", prediction="pet", positive="cat", metric="tpr")
    text = words(written(audit))
    assert "TPR cat" in text and "Most accurate" not in text and "Head to head" not in text


def test_a_word_where_errors_gather_is_named_only_with_examples(make_audit):
    pool = synthetic_pool(600)
    bad = pool.index % 4 == 0
    pool["text"] += np.where(bad, " zebra", "")
    pool["truth"] = ((pool["score"] > 0.5) != bad).astype(int)
    audit = make_audit(pool, metric="accuracy", budget=120, show="text")
    label_some(audit, pool)
    html = written(audit)
    assert "zebra" not in html and "has the word '(withheld)'" in words(html) and "different treatment" in html
    assert "has the word 'zebra'" in words(written(audit, examples=1))


def test_a_chosen_column_is_named_unless_it_holds_text(make_audit, pool):
    pool["note"] = np.resize(["north", "She told us about her zebra farm"], 400)
    audit = make_audit(pool, show="text")
    label_some(audit, pool, 40)
    html = written(audit, by="note")
    assert "north" in html and "She told" not in html


def test_it_discloses_the_judge_carried_labels_and_what_was_signed(make_audit, pool, tmp_path):
    audit, truth = make_audit(budget=30), truth_of(pool)
    audit.judge(lambda item: truth[item.id], "machine", llm="tiny-1", prompt="Answer <yes> or no.", limit=10)
    label_some(audit, pool)
    written(audit)
    other = replace(audit.status().signed[-1], gaps=(SignedGap("b", "tpr", -0.2, -0.31, -0.12, None),), release="0.0.9")
    file = AuditFile.open(audit.path)
    with closing(file), file.writing():
        file.results.add(other)
    html = written(audit)
    assert "release 0.0.9" in first_page(html) and "machine (a machine)" in first_page(html)
    for said in ("tiny-1", "Answer <yes> or no.", "−20.0 (−31.0 to −12.0)", "% interval of the labels alone"):
        assert said in words(html)
    with Audit.create(tmp_path / "grown.db", pool, earlier=audit.path) as grown:
        assert "Carried over" in first_page(written(grown))


@pytest.mark.skipif(not (shutil.which("chromium") and shutil.which("pdftotext")), reason="needs chromium and pdftotext")
@pytest.mark.parametrize(("groups", "metric"), [(2, "tpr"), (12, "equalized-odds")])
def test_page_one_is_one_printed_page(make_audit, tmp_path, groups, metric):
    pool = synthetic_pool(1200, groups)
    pool["group"] = "<i>A group whose name is long, " + pool["group"]
    audit = make_audit(pool, tolerance=0.05, metric=metric, question="Is this a long question? " * 6)
    label_some(audit, pool, 20)
    audit.cannot_tell(audit.next_item("ana").id, "ana")
    written(audit, title="A long title " * 12, context="The reason for this audit. " * 40, lead="the risk team")
    chromium(audit.path.with_suffix(".html"), f"--print-to-pdf={tmp_path / 'report.pdf'}", "--no-pdf-header-footer")
    text = subprocess.run(["pdftotext", tmp_path / "report.pdf", "-"], check=True, capture_output=True, text=True)
    first, second, *_ = text.stdout.split("\f")
    assert "What this does not show" in first and "<i>A group" in first
    assert second.startswith("The context, in full")
    assert "gap, in points" in text.stdout  # an axis, so the images were drawn


def test_the_plan_says_when_a_model_was_added_and_what_its_labels_went_to(audit, pool):
    rows = len(set(label_some(audit, pool, 20)))
    audit.add_model("strict", score="score", threshold=0.7, against="score", width=0.07)
    text = words(written(audit))
    assert f"{audit.status().own_model.added_at[11:19]} strict the change from 'score', 7 points wide {rows}" in text
    assert "at most 7 points wide. The intervals are those of the change from 'score'" in text
    assert "The plan was never amended" not in text
    axes = [audit.status(name).plot("calibration").axes[0].get_xlabel() for name in audit.models]
    assert axes == ["score, %", "chance from all scores, %"]


def test_the_densities_say_that_they_are_unguarded_and_mark_the_answer(audit, pool):
    label_some(audit, pool, 20)
    status = audit.status()
    drawn, gap = status.plot("densities"), status.gaps[0].bc
    assert {"BC, before the guard", "BB, before the guard"} < {each.get_text() for each in drawn.legends[0].texts}
    ends = [line.get_xdata()[0] for line in drawn.axes[0].lines if "audit's answer" in line.get_label()]
    assert ends == [100 * gap.low, 100 * gap.high]


def test_where_a_yes_is_bad_the_impact_table_names_the_share_predicted_no(make_audit):
    text = words(written(make_audit(metric="selection", yes_is="bad")))
    assert "Selected Share predicted no Impact ratio" in text and "a group's share predicted no over" in text
