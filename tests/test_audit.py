"""One annotator, from the first row to the stop."""

import json
from dataclasses import astuple

import numpy as np
import pytest

from labeler import Audit, InputError, Plan, simulate
from tests.annotators import label_some, shirk, truth_of
from tests.pools import synthetic_pool


@pytest.mark.parametrize(
    ("options", "reason"),
    [({}, "width"), ({"budget": 17}, "budget"), ({"tolerance": 0.4}, "verdict"), ({"width": 0}, "exhausted")],
)
def test_it_stops_and_says_why(make_audit, pool, options, reason):
    audit = make_audit(**options)
    ids, status = label_some(audit, pool), audit.status()
    assert (status.stop_reason, status.labels, status.forecast.labels) == (reason, len(set(ids)), 0)
    assert {
        "width": status.width <= 0.2,
        "budget": len(ids) == 17,
        "verdict": status.verdict == "within",
        "exhausted": status.width == 0,
    }[reason]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"strategy": "random"},
        {"metric": "equalized-odds", "width": 0.3},
        {"helper": "other"},
        {"scope": "population", "width": 0.4},
    ],
)
def test_a_simulation_ends_where_the_real_audit_does(make_audit, options):
    pool = synthetic_pool(500, 3).assign(other=lambda pool: (pool["score"] + pool["truth"]) / 2)
    audit = make_audit(pool, seed=5, **options)
    label_some(audit, pool, 20)
    label_some(Audit.open(audit.path), pool)
    status, plan = audit.status(), Plan(score="score", group="group", seed=4, **options)
    for method in ("bc", "bb"):
        run = simulate(pool, plan, "truth", runs=2, method=method).runs[1]
        assert (run.seed, run.labels, run.stop_reason) == (5, status.labels, status.stop_reason)
        assert [(gap.mean, gap.low, gap.high) for gap in run.gaps] == [
            astuple(getattr(gap, method)) for gap in status.gaps
        ]


def test_undo_goes_back_step_by_step_and_leaves_no_mark_on_the_figures(audit, pool):
    label_some(audit, pool, 10)
    before, ids = audit.status().gaps, label_some(audit, pool, 3)
    assert [audit.undo("ana").id for _ in ids] == ids[::-1]
    assert audit.status().gaps == before
    assert label_some(audit, pool, 3) == ids
    assert list(audit.log()["kind"]).count("undo") == 3
    assert audit.undo("someone else") is None


def test_the_same_answer_twice_counts_once_and_another_replaces_it(audit):
    item = audit.next_item("ana")
    for label in (True, np.True_, 1, False):
        audit.label(item.id, label, "ana")
    assert audit.export()["label"].tolist() == [0]
    assert audit.log()["what"].tolist() == ["yes", "no, changed from yes"]


@pytest.mark.parametrize(
    ("id", "label", "who"),
    [("nope", True, "ana"), ("r1", "no", "ana"), ("r1", None, "ana"), ("r1", 0.5, "ana"), ("r1", True, " ")],
)
def test_a_bad_answer_is_refused(audit, id, label, who):
    with pytest.raises(InputError):
        audit.label(id, label, who)
    assert audit.log().empty


def test_rows_chosen_by_hand_speak_only_for_themselves(make_audit):
    pool = synthetic_pool(4000)
    audit = make_audit(pool, metric="accuracy")
    before = audit.status().groups[1].rates["accuracy"].mean
    for id in pool.query("group == 'b' and (score > 0.5) != (truth == 1)")["id"][:30]:
        audit.label(id, truth_of(pool)[id], "ana")
    assert audit.status().known >= 29
    assert audit.status().groups[1].rates["accuracy"].mean == pytest.approx(before, abs=0.03)


def test_put_off_rows_are_all_answered_before_the_stop(make_audit, pool):
    for options in ({}, {"budget": 40}):
        audit = make_audit(**options)
        put_off = shirk(audit, pool, 0)
        assert put_off
        assert set(put_off) <= set(audit.export()["id"])
        assert audit.status().stop_reason == ("budget" if options else "width")


def test_cannot_tell_rows_are_not_served_again_and_widen_what_the_gap_could_be(make_audit, pool):
    audit, untold = make_audit(metric="accuracy", width=0.15), []
    for _ in range(10):
        untold.append(audit.next_item("ana").id)
        audit.cannot_tell(untold[-1], "ana", "blurred")
    assert not set(untold) & set(label_some(audit, pool))
    status = audit.status()
    [gap] = status.gaps
    assert sum(group.cannot_tell for group in status.groups) == status.cannot_tell == 10
    assert gap.cannot_tell == gap.bc
    assert gap.bc.low < gap.told.low < gap.told.high < gap.bc.high


def test_an_amendment_lets_a_stopped_audit_go_on(audit, pool):
    first = len(set(label_some(audit, pool)))
    audit.amend("lead", width=0.1, budget=first + 5)
    label_some(Audit.open(audit.path), pool)
    assert audit.status().labels == first + 5
    audit.amend("lead", budget=0, tolerance=0.01)
    assert (audit.plan.width, audit.plan.budget, audit.status().stop_reason) == (0.1, None, None)
    assert astuple(audit.status().team.amendments[0])[:5] == ("width", 0.2, 0.1, first, "lead")
    for changes in ({"level": 0.5}, {"width": -1}, {}):
        with pytest.raises(InputError):
            audit.amend("lead", **changes)


@pytest.mark.parametrize(("min_rows", "labels"), [(None, 0), (0, 4)])
def test_a_tiny_group_never_blocks_the_stop(make_audit, min_rows, labels):
    pool = synthetic_pool(3000).assign(group=lambda pool: ["tiny"] * 4 + list(pool["group"][4:]))
    audit = make_audit(pool, metric="accuracy", width=0.2, min_rows=min_rows)
    label_some(audit, pool)
    status = audit.status()
    assert (status.stop_reason, status.groups[-1].labels) == ("width", labels)
    assert status.labels < 400


def test_the_forecast_grows_as_the_target_narrows_and_knows_what_is_out_of_reach(make_audit):
    audit = make_audit(synthetic_pool(5000))
    assert audit.cost(0.3).labels < audit.status().forecast.labels < audit.cost(0.1).labels
    assert not make_audit(scope="population", width=0.05).status().forecast.reachable


def test_json_has_the_promised_shape(audit, pool):
    assert audit.status().to_dict()["gaps"][0]["frequentist"] is None
    label_some(audit, pool, 30)
    found = json.loads(json.dumps(audit.status().to_dict(), allow_nan=False))
    [gap] = found["gaps"]
    assert (found["rows"], found["labels"], found["stop_reason"], found["scope"]) == (400, 30, None, "pool")
    assert (gap["group"], gap["reference"], gap["metric"]) == ("b", "a", "tpr")
    assert gap["bb"].keys() == gap["bc"].keys() == {"mean", "low", "high"}
    assert Plan(**found["plan"]) == audit.plan


def test_a_verdict_that_cannot_tell_rows_rule_out_is_given_up(make_audit):
    pool = synthetic_pool(3000)
    audit, truth = make_audit(pool, tolerance=0.05), truth_of(pool)
    missed = set(pool.query("truth == 1 and score <= 0.5")["id"])
    while (item := audit.next_item("ana")) is not None:
        audit.cannot_tell(item.id, "ana") if item.id in missed else audit.label(item.id, truth[item.id], "ana")
    status = audit.status()
    assert (status.stop_reason, status.verdict) == ("exhausted", "undecided")
    assert status.labels < 2000
    assert "allowing for the rows that nobody could tell" in str(status)


def test_a_status_has_every_key_of_its_json_as_an_attribute(audit):
    status = audit.status()
    values = status.to_dict()
    assert all(hasattr(status, key) for key in values)
    assert all(getattr(status, key) == values[key] for key in ("finding", "state", "cautions", "scope"))
