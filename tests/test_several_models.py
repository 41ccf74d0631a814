"""Labels that outlive a model: further models, their comparison, and a pool that grew."""

import numpy as np
import pandas as pd
import pytest

from labeler import Audit, InputError, Plan
from tests.annotators import label_some
from tests.oracle import exactly, label_all, true_gap
from tests.pools import synthetic_pool


@pytest.fixture
def pool():
    pool, rng = synthetic_pool(400), np.random.default_rng(1)
    return pool.assign(
        second=(pool["score"] + rng.normal(0, 0.1, 400)).clip(0, 1),
        unrelated=rng.random(400),
        reversed=1 - pool["score"],
        decision=np.where(pool["score"] > 0.6, "approve", "deny"),
    )


def test_a_model_comes_from_a_column_a_file_a_threshold_or_a_decision(audit, pool, tmp_path):
    pool.sample(frac=1, random_state=0).rename(columns={"second": "new"}).to_csv(tmp_path / "new.csv", index=False)
    other = Audit.open(audit.path)
    audit.add_model("column", score="second")
    other.add_model("file", tmp_path / "new.csv", score="new")
    audit.add_model("threshold", score="score", threshold=0.3)
    other.add_model("decision", prediction="decision", positive="approve")
    label_all(audit, pool)
    for name, (column, threshold) in {
        "score": ("score", 0.5),
        "column": ("second", 0.5),
        "file": ("second", 0.5),
        "threshold": ("score", 0.3),
        "decision": ("score", 0.6),
    }.items():
        assert other.status(name).gaps[0].bc == exactly(true_gap(pool, pool[column] > threshold, "tpr"))
    assert audit.status().to_dict() == other.status().to_dict() == Audit.open(audit.path).status().to_dict()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda pool: pool[1:], {}, "lacks 1 of the pool's ids"),
        (lambda pool: pd.concat([pool, pool[:1]]), {}, "repeated id"),
        (lambda pool: pd.concat([pool, pool[:1].assign(id="new")]), {}, "not in the pool"),
        (lambda pool: pool.assign(second=pool["second"].shift()), {}, "needs a number"),
        (lambda pool: pool, {"name": " SCORE"}, "name of its own"),
        (lambda pool: pool, {"against": "nope"}, "no model 'nope'"),
        (lambda pool: pool, {"width": 5}, "--width"),
        (lambda pool: pool, {"metric": "f1"}, "--metric"),
        (lambda pool: pool, {"threshold": 7}, "one side"),
    ],
)
def test_a_model_that_is_refused_changes_nothing(audit, pool, change, options, message):
    before = audit.path.read_bytes()
    with pytest.raises(InputError, match=message):
        audit.add_model(**{"name": "new", "source": change(pool), "score": "second"} | options)
    assert (audit.path.read_bytes(), audit.models) == (before, ("score",))


def test_a_chain_of_five_reuses_its_labels_and_weights_add_up_to_the_pool(make_audit, pool):
    audit, labels = make_audit(metric="accuracy", width=0.25, helper="second"), []
    for column, threshold in (("score", None), ("second", 0.5), ("score", 0.4), ("unrelated", 0.5), ("reversed", 0.5)):
        if threshold:
            audit.add_model(f"{column} at {threshold}", score=column, threshold=threshold)
        label_some(audit, pool)
        status = audit.status()
        assert (status.stop_reason, status.width <= 0.25) == ("width", True)
        truth = true_gap(pool, pool[column] > (threshold or 0.5), "accuracy")
        assert status.gaps[0].bc.low - 0.03 < truth < status.gaps[0].bc.high + 0.03
        labels.append(status.labels)
    assert labels[2] < 1.6 * labels[0]
    for name in audit.models:
        weights = audit.export(model=name).groupby("group")["weight"].sum()
        assert weights.to_dict() == pytest.approx(pool["group"].value_counts().to_dict())


def test_against_labels_until_the_change_is_narrow_and_its_width_can_be_amended(audit, pool):
    audit.add_model("new", score="second", against="SCORE", width=0.2)
    for width in (0.15, 0.06):
        audit.amend("lead", width=width)
        assert audit.status().stop_reason is None
        label_some(audit, pool)
        assert width / 2 < audit.compare("score", "new").changes[0].change.width <= width
    assert (audit.plan.width, Audit.open(audit.path).status().own_model.width) == (0.2, 0.06)


def test_the_width_of_a_model_with_another_metric_can_be_amended(audit):
    audit.add_model("new", score="second", metric="fpr")
    assert audit.progress().target == 0.1
    audit.amend("lead", width=0.3)
    assert (audit.progress().target, audit.plan.width) == (0.3, 0.2)


@pytest.mark.parametrize("metric", ["accuracy", "tpr", "ppv", "selection", "equalized-odds"])
def test_with_every_label_a_comparison_is_exact(make_audit, pool, metric):
    audit = make_audit(metric=metric)
    audit.add_model("new", score="second", threshold=0.6)
    label_all(audit, pool)
    before, after = pool["score"] > 0.5, pool["second"] > 0.6
    found = audit.compare("score", "new")
    assert [change.metric for change in found.changes] == list(audit.plan.metrics)
    for change in found.changes:
        old, new = true_gap(pool, before, change.metric), true_gap(pool, after, change.metric)
        assert (change.old, change.new, change.change) == (exactly(old), exactly(new), exactly(new - old))
        assert change.smaller == (abs(new) < abs(old) - 1e-9)
    assert all(rate.change == exactly(rate.new.mean - rate.old.mean) for rate in found.rates)
    assert found.accuracy == exactly((after == pool["truth"]).mean() - (before == pool["truth"]).mean())


def test_a_pool_that_grew_keeps_the_labels_and_chances_of_unchanged_rows(make_audit, pool, tmp_path):
    earlier = make_audit(guidelines="Be kind.", metric="accuracy", width=0.25)
    changed, gone, *kept = dict.fromkeys(label_some(earlier, pool))
    new = synthetic_pool(200, seed=1).assign(id=lambda rows: "new " + rows["id"])
    grown = pd.concat([new, pool[pool["id"] != gone][new.columns]]).sample(frac=1, random_state=0)
    grown.loc[grown["id"] == changed, "text"] = "Another text altogether, in place of the first one."
    with Audit.create(tmp_path / "grown.db", grown, earlier=earlier.path) as audit:
        status, columns = audit.status(), ["label", "annotator", "labeled_at", "chance"]
        assert (status.carried, status.stop_reason) == (len(kept), None)
        assert (audit.plan, audit.guidelines) == (earlier.plan, "Be kind.")
        assert "1 have changed and 1 are gone" in status.source.notes[-1]
        then, now = (each.export().set_index("id").loc[kept, columns] for each in (earlier, audit))
        pd.testing.assert_frame_equal(then, now)
        assert audit.undo("ana") is None
        asked = label_some(audit, grown)
        assert sum(id.startswith("new") for id in asked) > len(asked) / 2
        assert audit.export()["weight"].sum() == pytest.approx(len(grown))


def test_old_labels_neither_speak_for_new_rows_nor_spend_the_budget(make_audit, pool, tmp_path):
    earlier = make_audit(metric="accuracy", width=0.05, budget=300, overlap=0)
    label_some(earlier, pool)
    new = synthetic_pool(300, seed=1).assign(id=lambda rows: "new " + rows["id"])
    new["truth"] ^= new["group"] == "b"
    grown, plan = pd.concat([pool[new.columns], new]), Plan(**earlier.plan.to_dict() | {"width": 0.3})
    truth = true_gap(grown, grown["score"] > 0.5, "accuracy")
    with Audit.create(tmp_path / "grown.db", grown, plan, earlier=earlier.path) as audit:
        before = audit.status()
        assert before.stop_reason is None
        assert len(label_some(audit, grown)) > 15
        assert all(gap.bc.low < truth < gap.bc.high for gap in (*before.gaps, *audit.status().gaps))


@pytest.mark.parametrize("options", [{"question": "Is it rude?"}, {"show": "truth"}, {"id": None}])
def test_labels_are_not_carried_to_another_question(audit, pool, tmp_path, options):
    with pytest.raises(InputError, match="without --from"):
        Audit.create(tmp_path / "new.db", pool, Plan(**audit.plan.to_dict() | options), earlier=audit.path)
    assert not (tmp_path / "new.db").exists()


@pytest.mark.parametrize("missing", [np.nan, -1])
def test_a_row_without_a_score_gets_advice_that_add_model_can_follow(audit, pool, missing):
    with pytest.raises(InputError, match="must score every row") as refusal:
        audit.add_model("new", pool.assign(second=pool["second"].mask(pool.index < 3, missing)), score="second")
    assert "--leave-out" not in str(refusal.value)


def test_models_of_different_metrics_are_compared_by_that_of_the_second(audit):
    audit.add_model("new", score="second", metric="fpr")
    assert [audit.compare(*pair).changes[0].metric for pair in (("score", "new"), ("new", "score"))] == ["fpr", "tpr"]
