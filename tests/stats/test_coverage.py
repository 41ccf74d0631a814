"""Quick, seeded checks that the interval is true where the audit stops. The benchmarks measure it closely."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from labeler import ModelPlan
from tests.benchmarks import population
from tests.benchmarks.cases import synthetic
from tests.benchmarks.misleading import KINDS, misleading_pool
from tests.benchmarks.put_off import cannot_tell_errors
from tests.benchmarks.runs import true_gap
from tests.benchmarks.teams import biased_alike, blind_spot
from tests.pools import synthetic_pool


def stops(pool, runs, metric="accuracy", **changes):
    """The last model's run, for each seed."""
    case = synthetic("", pool, metric).but(**changes)
    return [case.play(seed, least_batch=16)[1][-1] for seed in range(runs)]


def coverage(runs, scale=1):
    def scaled(gap):
        return replace(gap, low=gap.mean - scale * (gap.mean - gap.low), high=gap.mean + scale * (gap.high - gap.mean))

    return np.mean([all(scaled(gap).holds for gap in run.gaps) for run in runs])


def mean(runs, count="labels"):
    return np.mean([getattr(run, count) for run in runs])


def test_coverage_is_met_and_an_interval_25_percent_narrower_would_miss_it():
    metrics = enumerate(["accuracy", "tpr"], 10)
    runs = [run for seed, metric in metrics for kind in KINDS for run in stops(misleading_pool(kind, seed), 10, metric)]
    assert coverage(runs) >= 0.93 > coverage(runs, 0.75)


def test_the_labels_overrule_a_score_that_flags_all_of_one_group():
    """BC alone is pulled towards the other group's curve here."""
    pool = synthetic_pool(4000)
    pool["score"] = pool["score"].where(pool["group"] == "a", expit(-0.5 * logit(pool["score"].clip(0.01, 0.99)) + 1))
    assert coverage(stops(pool, 40, width=0.3)) >= 0.9


def test_the_intervals_of_many_groups_hold_together():
    assert coverage([run for seed in range(6) for run in stops(synthetic_pool(1500, 6, seed), 8, width=0.3)]) >= 0.93


def test_the_populations_interval_holds():
    case = synthetic("", synthetic_pool(20_000), "accuracy", scope="population", width=0.2)
    assert population.measure(case, 40, rows=500)["coverage"] >= 0.9


@pytest.mark.parametrize(("margin", "wrong"), [(0.005, "beyond"), (-0.005, "within")])
def test_a_verdict_near_the_tolerance_is_seldom_wrong(margin, wrong):
    pool = misleading_pool("shifted", 20).head(500)
    tolerance = abs(true_gap(synthetic("", pool, "tpr"))) + margin
    verdicts = [run.gaps[0].verdict for run in stops(pool, 25, "tpr", tolerance=tolerance)]
    assert "undecided" not in verdicts
    assert verdicts.count(wrong) <= 1


def test_a_good_helper_saves_labels_and_noise_costs_few_and_both_cover():
    pool, rng = synthetic_pool(3000), np.random.default_rng(0)
    pool = pool.assign(noise=rng.random(3000), judge=expit(rng.normal(5 * pool["truth"] - 2.5, 5**0.5)))
    none, good, noise = (stops(pool, runs, helper=helper) for helper, runs in (((), 6), ("judge", 25), ("noise", 15)))
    assert mean(good) < 0.75 * mean(none)
    assert mean(noise) < 1.1 * mean(none)
    assert coverage(good + noise) >= 0.9


def test_picking_beats_random_labels_where_a_group_is_small():
    pool = synthetic_pool(8000).assign(group=lambda pool: np.where(pool.index % 25, "a", "b"))
    assert mean(stops(pool, 2)) < mean(stops(pool, 2, strategy="random")) / 3


def test_a_second_model_costs_a_fraction_and_is_covered():
    pool, rng = synthetic_pool(4000), np.random.default_rng(0)
    pool["new"] = expit(logit(pool["score"].clip(0.01, 0.99)) + rng.normal(0.3, 1, 4000))
    first, both = stops(pool, 25, "tpr"), stops(pool, 25, "tpr", models=(ModelPlan(name="new", score="new"),))
    assert mean(both) < 1.3 * mean(first)
    assert coverage(both) >= 0.88


def test_the_interval_holds_however_the_hard_rows_fall():
    runs = stops(misleading_pool("overconfident", 3), 8, recast=cannot_tell_errors("score"))
    assert (coverage(runs), {run.stop_reason for run in runs}) == (1, {"exhausted"})


def test_checks_keep_the_interval_true_when_one_of_three_is_sloppy():
    pool, team = misleading_pool("shifted", 3), {"errors": (0.45, 0, 0), "width": 0.12}
    assert coverage(stops(pool, 40, "tpr", **team)) >= 0.9
    assert coverage(stops(pool, 12, "tpr", overlap=0, **team)) <= 0.6


def test_an_expert_corrects_a_team_that_is_biased_alike_and_sees_few_rows():
    runs = stops(synthetic_pool(4000), 12, "fpr", errors=(0, 0), expert="expert", recast=biased_alike)
    assert coverage(runs) >= 0.9
    assert mean(runs, "expert_answers") < 0.5 * mean(runs, "answers")


def test_a_good_judge_saves_labels_and_a_bad_one_costs_none_and_both_cover():
    pool = synthetic_pool(4000)
    alone, good, noise, reversed_ = (stops(pool, 6, judge=error) for error in (None, 0.05, 0.5, 0.95))
    assert mean(good, "answers") < 0.45 * mean(alone)
    assert max(mean(noise, "answers"), mean(reversed_, "answers")) < 1.15 * mean(alone)
    assert coverage(good + noise + reversed_) >= 0.88


def test_checks_find_a_blind_spot_that_the_judge_shares_with_the_model():
    assert coverage(stops(blind_spot(0.3, 0), 20, "tpr", judge="seen")) >= 0.8
