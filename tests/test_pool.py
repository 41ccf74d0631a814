import numpy as np
import pandas as pd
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
    assert (found.groupings[0].names, found.plan.reference) == (("(missing)", "a", "b"), "a")
    assert "200" in found.source.notes[0]


@pytest.mark.parametrize("reference", ["b & m", "B,M", "b / m"])
def test_intersections(pool, reference):
    found = read(pool.assign(sex=["f", "m"] * 200), group=["group", "sex"], reference=reference)
    assert (found.groupings[0].names, found.plan.reference) == (("a & f", "a & m", "b & f", "b & m"), "b & m")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "c"}, "Choose from 'a', 'b'"),
        ({"group": "id"}, "400 different values"),
        ({"group": "same"}, "needs two"),
        ({"threshold": 2}, "one side: 'score' runs from 0.0"),
        ({"score": "percent"}, "--threshold 50"),
        ({"prediction": "score"}, "needs a yes or a no"),
        ({"metric": "f1"}, "Choose from: accuracy"),
        ({"level": 95}, "--level"),
        ({"tolerance": 5}, "--tolerance"),
        ({"tolerance": 0.8}, "not a ratio"),
        ({"min_rows": -1}, "--min-rows"),
        ({"bands": "group"}, "age=25,50"),
        ({"bands": "score=0.5"}, "no --group"),
        ({"group": "percent", "bands": "percent=50,25"}, "rising numbers"),
        ({"leave_out": "group"}, "--leave-out takes"),
        ({"leave_out": "group=c"}, "matches no row"),
        ({"leave_out": "same=x"}, "leaves no row"),
        ({"width": float("nan")}, "--width"),
        ({"budget": 1.5}, "whole number"),
    ],
)
def test_a_plan_that_does_not_fit_is_refused(pool, options, message):
    with pytest.raises(InputError, match=message):
        read(pool.assign(same="x", percent=100 * pool["score"]), **options)


@pytest.mark.parametrize("unknown", ["Race Not Available", "UNKNOWN", "Prefer not to say", "N/A", "?", "not_reported"])
def test_an_unknown_category_is_never_the_default_reference(pool, unknown):
    pool = pool.assign(group=[unknown] * 200 + ["White"] * 120 + ["Black"] * 80, sex=["f", "m"] * 200)
    assert read(pool).plan.reference == "White"
    assert read(pool, group=["sex", "group"]).plan.reference == "f & White"
    assert read(pool, reference=unknown).plan.reference == unknown


def test_a_code_is_one_group_with_or_without_its_point(pool):
    found = read(pool.assign(group=["1", "1", "1.0", "2", "2.00"] * 80), reference="2.0")
    assert (found.groupings[0].names, found.plan.reference) == (("1", "2"), "2")


def test_a_quantity_needs_bands_and_a_value_at_a_cut_goes_above_it(pool):
    pool = pool.assign(age=[*range(20, 59), None] * 10)
    with pytest.raises(InputError, match="--bands"):
        read(pool, group="age")
    groups = read(pool, group="age", bands="Age=25,50,90").groupings[0]
    sizes = dict(zip(groups.names, np.bincount(groups.codes), strict=True))
    assert sizes == {"under 25": 50, "25 to under 50": 250, "50 to under 90": 90, "(missing)": 10}
    assert len(read(pool, group="age", bands="age=each").groupings[0].names) == 40


def test_a_column_for_each_group_names_it(pool):
    pool = pool.assign(x=[1, 0, 0, 0] * 100, y=[False, True, True, False] * 100, z=[1, 1, 0, 0] * 100)
    groups = read(pool, group=["x", "y"]).groupings[0]
    assert [groups.names[code] for code in groups.codes[:4]] == ["x", "y", "y", "(none of these)"]
    assert "x & a" in read(pool, group=["x", "group", "y"]).groupings[0].names
    assert read(pool, group=["x", "z"]).groupings[0].names == ("0 & 0", "0 & 1", "1 & 1")


def test_rows_left_out_are_counted_and_the_rest_keep_their_numbers(pool):
    pool = pool.assign(score=["", "", *pool["score"][2:]], split=["train", "test", "Train ", *["test"] * 397])
    found = read(pool, leave_out=["split=train", "score="])
    assert (found.source.left_out, list(found.ids)[:2], len(found.model.score)) == (3, ["4", "5"], 397)
    assert found.source.notes[0] == "Rows left out, where 'split' is 'train': 2."


def test_several_columns_of_text_need_show_but_only_where_people_label(pool):
    pool = pool.assign(charge=pool["text"])
    with pytest.raises(InputError, match=r"'text', 'charge'.*\n.*--show"):
        read(pool)
    assert read(pool, show="charge").plan.show == ("charge",)
    assert estimate(pool, Plan(score="score", group="group"), "truth").labels == 400


@pytest.mark.parametrize("storage", ["pyarrow", "python"])
def test_the_one_column_of_text_is_shown_whatever_its_name(pool, storage):
    pool = pool.assign(text="https://example.org/" + pool["id"], answer="这是第" + pool["id"] + "行的文字")
    with pd.option_context("mode.string_storage", storage):
        assert read(pool.astype(object)).plan.show == ("answer",)


GIVEAWAYS = {
    "the score": lambda row: f"Case {row.id}, 1 prior, was rated (score {row.score:.3f})",
    "a percentage": lambda row: f"Case {row.id} has a risk of {row.score:.0%}",
    "the decision": lambda row: f"Case {row.id} was {'flagged' if row.score > 0.5 else 'cleared'}",
    "the group": lambda row: f"Case {row.id} is in {row.group}-land",
    "the group in other words": lambda row: f"Case {row.id} is {'male' if row.group == 'a' else 'female'}",
}


@pytest.mark.parametrize("giveaway", GIVEAWAYS)
def test_text_that_gives_the_model_or_the_group_away_is_not_shown(pool, giveaway):
    pool = pool.assign(summary=[GIVEAWAYS[giveaway](row) for row in pool.itertuples()])
    assert read(pool).plan.show == ("text",)
    with pytest.raises(InputError, match="'summary' gives away"):
        read(pool.drop(columns="text"))


def test_showing_the_score_on_purpose_is_noted(pool):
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
