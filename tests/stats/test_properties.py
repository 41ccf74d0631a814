import json
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeler import Plan, estimate, simulate
from labeler.labeling.serving import Serving
from labeler.plan import METRIC_CHOICES
from labeler.stats.sample.answers import Answers, Entry
from tests.benchmarks.cases import synthetic
from tests.pools import partly_labeled, synthetic_pool

seeds, metrics, labels = st.integers(0, 1000), st.sampled_from(METRIC_CHOICES), st.integers(0, 150)


def figures(pool, **options):
    gaps = estimate(pool, Plan(score="score", group="group", **options), "label").gaps
    return np.array([[astuple(gap.bc), astuple(gap.bb)] for gap in gaps])


@given(seeds, metrics, labels)
def test_row_order_changes_no_posterior(seed, metric, labels):
    pool = partly_labeled(synthetic_pool(200, 3, seed), labels, seed)
    assert figures(pool.sample(frac=1, random_state=seed), metric=metric) == pytest.approx(figures(pool, metric=metric))


@given(seeds, metrics, labels)
def test_swapping_the_groups_flips_the_gap(seed, metric, labels):
    pool = partly_labeled(synthetic_pool(200, 2, seed), labels, seed)
    flipped = -figures(pool, metric=metric, reference="b")[..., [0, 2, 1]]
    assert flipped == pytest.approx(figures(pool, metric=metric, reference="a"))


@given(st.lists(st.tuples(st.integers(0, 30), st.none() | st.builds(Entry, st.integers(0, 1))), max_size=40))
def test_answers_do_not_depend_on_the_order_in_which_they_came(steps):
    stepwise = Answers.none()
    for row, entry in steps:
        stepwise = stepwise.updated({row: entry})
    at_once = Answers.none().updated(dict(steps))
    assert (stepwise.rows.tolist(), stepwise.table.tolist()) == (at_once.rows.tolist(), at_once.table.tolist())


@given(seeds, st.integers(1, 250), st.sampled_from(["active", "random"]))
def test_picks_are_distinct_open_and_not_in_flight(seed, count, strategy):
    case = synthetic("", synthetic_pool(200, 3, seed), "tpr", strategy=strategy, width=0, overlap=0)
    desk = case.loaded[1].start(seed).desk
    desk.survey.record(dict.fromkeys(range(30), Entry(1)), desk.survey.standard)
    rows = [pick.row for pick in Serving(desk, "ana", held=range(30, 40)).next(count)]
    assert len(set(rows)) == min(count, 160)
    assert min(rows) >= 40


AWKWARD = {
    "no predicted positives in a group": lambda pool: pool.assign(score=pool["score"].where(pool["group"] == "a", 0.1)),
    "a constant score": lambda pool: pool.assign(score=0.5),
    "scores of exactly 0 and 1": lambda pool: pool.assign(score=pool["score"].round()),
    "all labels yes": lambda pool: pool.assign(truth=1),
    "all labels no": lambda pool: pool.assign(truth=0),
    "a group of one": lambda pool: pool.assign(group=["c", *pool["group"][1:]]),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("metric", ["accuracy", "tpr", "fpr", "ppv"])
@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("rule", [{}, {"tolerance": 0.1, "scope": "population"}])
def test_awkward_pools_end_on_a_finite_or_an_explained_answer(kind, metric, rule):
    pool = AWKWARD[kind](synthetic_pool(80))
    pool = pool.assign(decision=pool["score"] > 0.5 if kind != "a constant score" else pool.index % 2)
    plan = Plan(score="score", group="group", prediction="decision", metric=metric, seed=0, **rule)
    json.dumps(simulate(pool, plan, "truth").to_dict(), allow_nan=False)
    for labeled in (0, 20, 80):
        status = estimate(partly_labeled(pool, labeled), plan, "label")
        json.dumps(status.to_dict(), allow_nan=False)
        assert all((gap.bc is None) == (gap.undefined is not None) for gap in status.gaps + status.other_gaps)
