"""What holds a stop back, and the forecast."""

import numpy as np
import pandas as pd
import pytest

from labeler.results.progress import cost_of
from labeler.stats.intervals import widths
from labeler.stats.policy.forecast import remaining
from labeler.stats.posteriors.bc import score_misleads
from tests.benchmarks.cases import synthetic
from tests.benchmarks.misleading import misleading_pool, rare_pool
from tests.pools import synthetic_pool


def at_the_stop(case, seed=0, least_batch=1):
    desk, _ = case.play(seed, least_batch)
    [standing] = desk.standings().values()
    return standing


def test_every_block_gets_a_few_labels_however_wide_the_target():
    pool = synthetic_pool(3000).assign(score=lambda pool: pool["score"].where(pool.index < 100, pool["score"] / 2))
    assert at_the_stop(synthetic("", pool, "accuracy", width=0.8)).asked.sum(axis=-1).min() >= 5


def test_confident_negatives_are_probed_until_a_few_surprises_could_not_matter():
    standing = at_the_stop(synthetic("", rare_pool(0.01, 10_000, 1), "tpr", width=0.4), least_batch=20)
    size, asked = standing.estimate.size[:, 0, 0], standing.asked[:, 0, 0]
    assert (2 * np.abs(standing.slopes[0, :, 0]) * (size - asked - 1) / (asked + 1) <= 0.2).all()


def test_a_heavy_tail_holds_back_the_stop_though_the_quantiles_are_narrow():
    """A few unasked rows are very likely negative, and any one of them would move the gap a lot."""
    pool = pd.DataFrame({"group": ["a"] * 40 + ["b"] * 40, "score": np.tile(np.repeat([0.001, 0.9], [38, 2]), 2)})
    seen = []
    case = synthetic("", pool.assign(truth=(pool["score"] > 0.5).astype(int)), "tpr", width=0.02)
    case.but(batch=1).play(0, watch=lambda desk: seen.extend(desk.standings().values()))
    deceptive = [each for each in seen if widths(each.bounds) <= 0.02 and each.open.any()]
    assert deceptive
    assert not any(each.narrow for each in deceptive)


def test_a_misleading_score_is_noticed_in_its_own_group():
    pool = synthetic_pool(3000)
    reversed_in_b = pool.assign(score=pool["score"].where(pool["group"] == "a", 1 - pool["score"]))
    for source, expected in ((pool, [False, False]), (reversed_in_b, [False, True])):
        estimate = at_the_stop(synthetic("", source, "accuracy"), least_batch=20).estimate
        assert score_misleads(estimate.by_score_alone()).tolist() == expected


def test_a_budget_goes_first_to_the_gap_of_most_people():
    pool = synthetic_pool(6000).assign(group=np.repeat(["a", "large", "small"], [3000, 2900, 100]))
    _, large, small = at_the_stop(synthetic("", pool, "accuracy", budget=100), least_batch=10).asked.sum(axis=(1, 2))
    assert large > 3 * small


@pytest.mark.parametrize(
    ("pool", "options"),
    [
        (synthetic_pool(5000), {}),
        (rare_pool(0.003, 50_000, 1), {}),
        (
            misleading_pool("noise", 1).assign(decision=lambda pool: pool["score"] > 0.5, score=0.5),
            {"prediction": "decision"},
        ),
    ],
    ids=["calibrated", "rare positives", "a constant score"],
)
def test_the_first_forecast_is_within_a_factor_of_two(pool, options):
    case = synthetic("", pool, "tpr", **options)
    forecast = remaining(list(case.loaded[1].start(0).desk.standings().values()), 0)
    assert 0.5 < forecast.labels / case.play(0, least_batch=10)[1][0].labels < 2


def test_the_forecast_knows_when_probes_are_what_costs():
    plain, rare = (
        synthetic("", pool, "tpr").loaded[1].start(0).desk
        for pool in (synthetic_pool(5000), rare_pool(0.003, 50_000, 1))
    )
    assert cost_of(plain, None, None).probes < 0.3 < 0.6 < cost_of(rare, None, None).probes
