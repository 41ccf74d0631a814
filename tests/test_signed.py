"""Figures go on record at each stop and report, and a later release leaves them standing."""

from dataclasses import astuple, replace
from importlib.metadata import version

import pytest

from labeler import Audit
from labeler.stats import intervals
from labeler.stats.settings import SETTINGS
from tests.annotators import label_some


@pytest.fixture
def finished(make_audit, pool):
    audit = make_audit(width=0.3)
    label_some(audit, pool)
    return audit


def test_each_stop_and_report_is_on_record(finished, pool, tmp_path):
    first = finished.status()
    finished.report(tmp_path / "report.html")
    finished.amend("lead", width=0.25)
    label_some(finished, pool)
    status = Audit.open(finished.path).status()
    assert [(each.occasion, each.labels, astuple(each.gaps[0])[2:5]) for each in status.signed] == [
        (occasion, each.labels, astuple(each.gaps[0].bc))
        for occasion, each in (("stop", first), ("report", first), ("stop", status))
    ]
    assert {(each.release, each.method) for each in status.signed} == {(version("fairlabel"), SETTINGS.version)}
    assert status.signed_otherwise is None


def test_a_later_release_leaves_it_stopped_and_shows_the_old_figures(finished, monkeypatch):
    then = finished.status().gaps[0].bc
    monkeypatch.setattr(intervals, "SETTINGS", replace(SETTINGS, guard=0.1))
    with Audit.open(finished.path) as audit:
        status = audit.status()
        assert (status.width > 0.3, status.stop_reason, audit.next_item("ana")) == (True, "width", None)
        assert astuple(status.signed_otherwise.gaps[0])[2:5] == astuple(then)
        audit.amend("lead", budget=400)
        assert (audit.status().stop_reason, audit.status().signed_otherwise) == (None, None)


@pytest.mark.parametrize(
    "change", [lambda audit: audit.withdraw("ana", "lead"), lambda audit: audit.amend("lead", width=0.1)]
)
def test_an_earlier_models_stop_stands_until_its_labels_or_target_change(finished, pool, change):
    finished.add_model("strict", score="score", threshold=0.8)
    label_some(finished, pool, 3)
    assert finished.status("score").stop_reason == "width"
    change(finished)
    assert finished.status("score").stop_reason is None
