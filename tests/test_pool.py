import numpy as np
import pytest
from scipy.special import logit

from labeler import InputError, Plan, estimate
from labeler.pool.read import read_pool
from tests.pools import partly_labeled, synthetic_pool


def read(pool, **options):
    return read_pool(pool, Plan(**{"score": "score", "group": "group"} | options))


def test_the_reference_is_the_largest_group_and_in_a_tie_the_first(pool):
    assert read(pool.assign(group=["z", "z", "y", "x"] * 100)).plan.reference == "z"
    assert read(pool.assign(group=["z", "y"] * 200)).plan.reference == "y"


def test_missing_groups_are_counted_and_never_the_default_reference(pool):
    found = read(pool.assign(group=[None, "", "a", "b"] * 100))
    assert (found.groups.names, found.plan.reference) == (("(missing)", "a", "b"), "a")
    assert "200" in found.source.notes[0]


@pytest.mark.parametrize("reference", ["b & m", "B,M", "b / m"])
def test_intersections(pool, reference):
    found = read(pool.assign(sex=["f", "m"] * 200), group=["group", "sex"], reference=reference)
    assert (found.groups.names, found.plan.reference) == (("a & f", "a & m", "b & f", "b & m"), "b & m")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "c"}, "Choose from 'a', 'b'"),
        ({"group": "id"}, "400 different values"),
        ({"group": "same"}, "needs two"),
        ({"threshold": 2}, "one side: 'score' runs from 0.0"),
        ({"score": "percent"}, "--threshold, such as 50"),
        ({"prediction": "score"}, "needs a yes or a no"),
        ({"metric": "f1"}, "Choose from: accuracy"),
        ({"level": 95}, "--level"),
        ({"tolerance": 5}, "--tolerance"),
        ({"width": float("nan")}, "--width"),
        ({"budget": 1.5}, "whole number"),
    ],
)
def test_a_plan_that_does_not_fit_is_refused(pool, options, message):
    with pytest.raises(InputError, match=message):
        read(pool.assign(same="x", percent=100 * pool["score"]), **options)


def test_only_free_text_is_shown_by_default(pool):
    pool = pool.replace({"group": {"a": "north", "b": "south"}})
    leftovers = {
        "other_model": pool["score"] / 2,
        "copy": "the group is " + pool["group"],
        "segment": "in " + pool["group"] + "-land, region " + pool["id"],
        "gpt4_answer": pool["text"],
        "groundtruth": pool["text"],
        "reason_for_contact": pool["text"],
        "llm_reason": pool["text"],
        "url": "https://example.org/" + pool["id"],
        "标题": "这是第" + pool["id"] + "行的文字",
    }
    assert read(pool.assign(**leftovers)).plan.show == ("text", "reason_for_contact", "标题")
    assert "not blind" in read(pool, show=["text", "score"]).source.notes[0]


@pytest.mark.parametrize(
    ("convert", "threshold", "margin"),
    [
        (logit, 0, 1e-6),
        (lambda score: 100 * score, 50, 1e-6),
        (lambda score: np.ceil(10 * score), 5, 0.04),
        (np.round, 0.5, 0.08),
    ],
    ids=["logits", "percentages", "deciles", "decisions"],
)
def test_a_score_on_another_scale_gives_about_the_same_gap(convert, threshold, margin):
    pool = partly_labeled(synthetic_pool(2000), 400).assign(score=lambda pool: pool["score"].clip(0.001, 0.999))
    plain, scaled = (
        estimate(pool.assign(score=score), Plan(score="score", group="group", threshold=at), "label").gaps[0].bc.mean
        for score, at in ((pool["score"], 0.5), (convert(pool["score"]), threshold))
    )
    assert scaled == pytest.approx(plain, abs=margin)


def test_real_decisions_replace_the_threshold(pool):
    decided = pool.assign(decision=np.where(pool["truth"] == 1, "yes", "no"))
    status = estimate(decided, Plan(score="score", group="group", prediction="decision"), "truth")
    assert [group.rates["accuracy"].mean for group in status.groups] == [1, 1]
