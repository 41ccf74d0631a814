"""Quick, seeded checks that the interval is true where the audit stops. The benchmarks measure it closely."""

from dataclasses import replace

import numpy as np
import pytest

from labeler import Plan, simulate
from labeler.stats.intervals import Interval
from labeler.stats.replay import replay, true_gaps
from tests.benchmarks.misleading import KINDS, misleading_pool
from tests.benchmarks.runs import hold, reseeded
from tests.pools import shared_pool, survey_of, synthetic_pool


def stops(pool, runs, **options):
    survey, truth = survey_of(pool, **options)
    true = true_gaps(survey.design, survey.goal, truth)
    return [(replay(reseeded(survey.design, seed), survey.goal, truth, batch=12), true) for seed in range(runs)]


def test_coverage_is_met_and_an_interval_25_percent_narrower_would_miss_it():
    ends = [
        (survey.standing.intervals[0], true)
        for kind in KINDS
        for seed, metric in enumerate(["accuracy", "tpr", "fpr"], 10)
        for survey, true in stops(misleading_pool(kind, seed), 20, metric=metric)
    ]

    def coverage(scale):
        scaled = (
            (Interval(g.mean, g.mean - scale * (g.mean - g.low), g.mean + scale * (g.high - g.mean)), true)
            for g, true in ends
        )
        return np.mean([hold([gap], true) for gap, true in scaled])

    assert coverage(1) >= 0.93 > coverage(0.75)


def test_the_intervals_of_many_groups_hold_together():
    ends = [end for seed in range(6) for end in stops(synthetic_pool(1500, 6, seed), 10, metric="accuracy", width=0.3)]
    assert np.mean([hold(survey.standing.intervals, true) for survey, true in ends]) >= 0.93


@pytest.mark.parametrize(("margin", "wrong"), [(0.005, "beyond"), (-0.005, "within")])
def test_a_verdict_near_the_tolerance_is_seldom_wrong(margin, wrong):
    pool = misleading_pool("shifted", 20).head(500)
    [(_, true)] = stops(pool, 1)
    verdicts = [survey.standing.verdicts[0] for survey, _ in stops(pool, 40, tolerance=abs(true[0]) + margin)]
    assert "undecided" not in verdicts
    assert verdicts.count(wrong) <= 2


def test_a_misleading_score_is_noticed_in_its_own_group():
    pool = synthetic_pool(3000)
    reversed_in_b = pool.assign(score=pool["score"].where(pool["group"] == "a", 1 - pool["score"]))
    for source, expected in ((pool, [False, False]), (reversed_in_b, [False, True])):
        [(survey, _)] = stops(source, 1, metric="accuracy")
        assert survey.model.score_misleads(survey.standing.counts).tolist() == expected


def test_a_good_helper_saves_labels_and_noise_costs_few():
    pool, rng = synthetic_pool(3000), np.random.default_rng(0)
    pool = pool.assign(noise=rng.random(3000), judge=1 / (1 + np.exp(-rng.normal(5 * pool["truth"] - 2.5, 5**0.5))))
    labels = {
        helper: np.mean([survey.labels for survey, _ in stops(pool, 6, metric="accuracy", helper=helper)])
        for helper in ((), "judge", "noise")
    }
    assert labels["judge"] < 0.75 * labels[()]
    assert labels["noise"] < 1.15 * labels[()]


def test_picking_beats_random_labels_on_a_public_pool():
    plan = Plan(score="lr", group="group", metric="accuracy", seed=0)
    active, random = (
        simulate(shared_pool("bank-age"), replace(plan, strategy=strategy), "truth", runs=2, batch=20)
        for strategy in ("active", "random")
    )
    assert active.mean_labels < random.mean_labels / 3
