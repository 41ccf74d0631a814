"""The posteriors against answers worked out another way."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from scipy import stats
from scipy.special import comb, expit
from sklearn.metrics import accuracy_score, precision_score

from labeler import Plan, estimate
from labeler.stats import curves
from labeler.stats.agreement import agreement_rate
from labeler.stats.counts import Answer
from labeler.stats.intervals import interval, joint_z
from labeler.stats.joint import Joint
from labeler.stats.paper import Bins, paper_bb, paper_bc
from labeler.stats.side import POSITIVES, Side
from tests.pools import survey_of, synthetic_pool

FAIRLEARN = {
    "accuracy": accuracy_score,
    "tpr": fairlearn.true_positive_rate,
    "fpr": fairlearn.false_positive_rate,
    "fnr": fairlearn.false_negative_rate,
    "tnr": fairlearn.true_negative_rate,
    "ppv": precision_score,
    "npv": lambda truth, predicted: precision_score(truth, predicted, pos_label=0),
}


def test_with_every_row_labeled_all_figures_equal_fairlearns():
    pool = synthetic_pool(300, groups=4)
    status = estimate(pool, Plan(score="score", group="group"), "truth")
    frame = fairlearn.MetricFrame(
        metrics=FAIRLEARN | {"selection": fairlearn.selection_rate},
        y_true=pool["truth"],
        y_pred=(pool["score"] > 0.5).astype(int),
        sensitive_features=pool["group"],
    ).by_group
    assert status.stop_reason == "exhausted"
    assert len(status.gaps + status.other_gaps) == 3 * len(FAIRLEARN)
    for gap in status.gaps + status.other_gaps:
        own, reference = frame.loc[[gap.group, "a"], gap.metric]
        assert [gap.frequentist, gap.bc.low, gap.bc.high, gap.bb.low, gap.bb.high] == pytest.approx(
            [own - reference] * 5
        )
        assert gap.ratio.mean == pytest.approx(own / reference)
        assert gap.population.low < gap.bc.mean < gap.population.high
    for group in status.groups:
        assert group.selection_rate == pytest.approx(frame.loc[group.name, "selection"])
        assert group.rates["tpr"].mean == pytest.approx(frame.loc[group.name, "tpr"])


@pytest.mark.parametrize("regime", [0, 1])
def test_one_side_of_bc_equals_a_sum_over_every_way_to_label_a_tiny_pool(regime):
    odds, size = np.array([[[-2.0, -0.5], [-1.0, -0.2]]]), np.array([[[4.0, 3.0], [3.0, 4.0]]])
    labels, positives = np.array([[2, 1], [0, 3]]), np.array([[0, 1], [0, 2]])
    stray, unknown = np.array([0.1, 0.6]), (size[0] - labels).astype(int)
    prior, firmness = curves.Prior.of(odds, size), curves.FIRMNESS[:, None, None]
    common = prior.common.reshape(len(curves.SLOPES), -1)

    def block(group, found):
        """The chance of the block's labels and of these unknown positives, under each hypothesis."""
        chance = 1.0
        for band in (0, 1):
            a, b = firmness * prior.mean[0, group, band], firmness * (1 - prior.mean[0, group, band])
            n, k = labels[group, band], positives[group, band]
            chance = chance * stats.betabinom.pmf(k, n, a, b)
            chance = chance * stats.betabinom.pmf(found[band], unknown[group, band], a + k, b + n - k)
        follows = np.einsum("t,tsl,hl->sh", curves.TEXTURES[regime], chance, prior.scatter[regime])
        return (1 - stray[group]) * follows + stray[group] * (prior.own[0] @ chance.ravel())

    ways = [{found: block(g, found) for found in product(*(range(rows + 1) for rows in unknown[g]))} for g in (0, 1)]
    totals = np.array([[sum(first), sum(second)] for first, second in product(*ways)])
    weights = [(common * ways[0][first] * ways[1][second]).sum() for first, second in product(*ways)]
    side = Side(odds, size)
    side.update(np.array([labels, positives, unknown], float)[:, None])
    fit = side.fit(np.broadcast_to(stray[:, None], (2, 1, 2, 1)))
    assert fit.mean[regime, 0, POSITIVES] == pytest.approx(np.average(totals, axis=0, weights=weights))
    covariance = fit.covariance[regime, 0, POSITIVES, :, POSITIVES]
    assert covariance == pytest.approx(np.cov(totals.T, aweights=weights, ddof=0))


def test_tying_the_sides_is_close_to_weighted_draws_from_the_tied_prior(monkeypatch):
    """One cell to a block, no strays and the smooth texture, so that a draw is four levels."""
    monkeypatch.setattr("labeler.stats.side.TEXTURES", np.array([curves.SMOOTH] * 2))
    rng, draws, unknown = np.random.default_rng(0), 400_000, 1000
    positives, labels = np.array([[4, 8], [9, 10]]), 16  # [group, prediction]
    shift, slip = (
        curves.SCATTER[curves.EVEN] / 2**0.5,
        (0.5 / curves.SCATTER[curves.EVEN] ** 2 + curves.SLIP**-2) ** -0.5,
    )
    offsets = rng.normal(0, shift, (draws, 2, 1)) + rng.normal(0, slip, (draws, 2, 1)) * [-0.5, 0.5]
    fits, common = [], []
    for predicted, odds in enumerate([-0.7, 0.7]):
        cells = np.full((1, 2, 1), odds), np.full((1, 2, 1), labels + unknown)
        side = Side(*cells)
        side.update(np.array([[labels] * 2, positives[:, predicted], [unknown] * 2], float)[:, None, :, None])
        fits.append(side.fit(np.zeros((2, 1, 2, 1))))
        chances = curves.Prior.of(*cells).common.reshape(len(curves.SLOPES), -1).sum(axis=0)
        common.append(rng.choice(curves.LEVELS, (draws, 1), p=chances))
    mean = expit(np.stack(common, axis=-1) + offsets)
    rate = rng.beta(curves.FIRMNESS[-1] * mean, curves.FIRMNESS[-1] * (1 - mean))
    weights = stats.binom.pmf(positives, labels, rate).prod(axis=(1, 2))
    found = rng.binomial(unknown, rate).reshape(draws, 4)

    joint = Joint.of(fits, np.full((4, 1), float(unknown)))
    expected = np.cov(found.T, aweights=weights)
    assert joint.mean[curves.EVEN, 0] == pytest.approx(np.average(found, axis=0, weights=weights), abs=10)
    assert joint.covariance[curves.EVEN, 0] == pytest.approx(expected, abs=0.1 * expected.max())
    ways = comb(labels, positives).prod()
    assert joint.log_evidence[curves.EVEN, 0] == pytest.approx(np.log(weights.mean() / ways), abs=0.1)


def test_no_labels_are_no_evidence_for_either_regime_even_at_the_grids_end():
    odds, size = np.full((1, 12, 1), -6.0), np.full((1, 12, 1), 100.0)
    side = Side(odds, size)
    side.update(np.array([0 * size, 0 * size, size]))
    joint = Joint.of([side.fit(np.full((2, 1, 12, 1), 0.05))] * 2, np.full((24, 1), 100.0))
    assert joint.log_evidence == pytest.approx(np.zeros((2, 1)), abs=1e-9)


def test_the_rows_chances_add_up_to_the_posteriors_positives():
    survey, truth = survey_of(synthetic_pool(2000))
    survey.record_all(range(80), np.where(truth[:80], Answer.YES, Answer.NO))
    assert survey.probabilities()[80:].sum() == pytest.approx(survey.standing.posterior.mean.sum(), rel=0.005)


def test_bb_in_blocks_of_one_cell_is_jeffreys_beta_binomial():
    label = [1] * 14 + [0] * 6 + [None] * 180 + [1] * 50
    pool = pd.DataFrame(
        {"group": ["b"] * 200 + ["a"] * 50 + ["a", "b"], "score": [1] * 250 + [0, 0], "label": [*label, 0, 0]}
    )
    [gap] = estimate(pool, Plan(score="score", group="group", metric="ppv", reference="a"), "label").gaps
    exact = stats.betabinom(180, 14.5, 6.5)
    expected = (14 + np.array([exact.mean(), *exact.ppf([0.025, 0.975])])) / 200 - 1
    assert [gap.bb.mean, gap.bb.low, gap.bb.high] == pytest.approx(expected, abs=0.0051)
    assert gap.frequentist == pytest.approx(14 / 20 - 1)


@pytest.fixture
def binned():
    pool = synthetic_pool(200)
    score, group, truth = pool["score"].to_numpy(), (pool["group"] == "b").to_numpy(int), pool["truth"].to_numpy() == 1
    return Bins.cut(group, 2, score > 0.5, score), score, group, truth


def test_the_papers_bb_is_beta(binned):
    bins, score, group, truth = binned
    draws = paper_bb(bins, *bins.count(np.arange(40), truth), "accuracy")[1]
    right = ((score > 0.5) == truth)[:40][group[:40] == 1]
    exact = stats.beta(2 + right.sum(), 2 + (~right).sum())
    assert np.quantile(draws, [0.025, 0.5, 0.975]) == pytest.approx(exact.ppf([0.025, 0.5, 0.975]), abs=0.006)


def test_the_papers_bc_matches_weighted_draws_from_its_prior(binned):
    bins, score, group, truth = binned
    rng, s = np.random.default_rng(0), score.clip(0.01, 0.99)
    centre, scatter = rng.normal(0, [0.4, 0.4, 2], (40_000, 1, 3)), rng.normal(0, [0.15, 0.15, 0.75], (40_000, 1, 3))
    a, b, c = (centre + scatter * rng.normal(size=(40_000, 2, 3))).transpose(2, 0, 1)[:, :, group]
    chance = 1 / (1 + np.exp(-c - np.exp(a) * np.log(s) + np.exp(b) * np.log1p(-s)))
    weights = np.where(truth[:15], chance[:, :15], 1 - chance[:, :15]).prod(axis=1)
    chance[:, :15] = truth[:15]
    expected = chance @ ((group == 1) & (score > 0.5))
    mean = np.average(expected, weights=weights)
    found = paper_bc(bins, *bins.count(np.arange(15), truth)).tp[1]
    assert found.mean() == pytest.approx(mean, rel=0.02)
    assert found.std() == pytest.approx(np.average((expected - mean) ** 2, weights=weights) ** 0.5, rel=0.1)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
def test_an_interval_of_normal_draws_reaches_the_normal_quantile(level):
    found = interval(0.1 * stats.norm.ppf((np.arange(4096) + 0.5) / 4096), joint_z(level))
    assert [found.low, found.high] == pytest.approx(stats.norm.interval(level, scale=0.1), rel=0.01)


def test_agreement_has_jeffreys_interval():
    found = agreement_rate(17, 20, 0.9)
    assert (found.mean, found.low, found.high) == pytest.approx((0.85, *stats.beta.interval(0.9, 17.5, 3.5)))
    assert agreement_rate(5, 5, 0.9).high == 1
    assert agreement_rate(0, 0, 0.9) is None
