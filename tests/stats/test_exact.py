"""Each formula against an answer worked out another way."""

from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from scipy import stats
from scipy.special import expit
from sklearn.metrics import accuracy_score, precision_score

from labeler import Plan, estimate
from labeler.stats.agreement import observed_rate, stands_out
from labeler.stats.intervals import equal_tailed, guarded, joint_z
from labeler.stats.posteriors.bb import beta_binomial
from labeler.stats.posteriors.logistic import Logistic
from labeler.stats.posteriors.paper import Bins, paper_bb, paper_bc
from labeler.stats.sample.counts import Counts, Sample
from labeler.stats.sample.order import Queues, continued, shuffled
from labeler.stats.settings import SETTINGS
from tests.pools import partly_labeled, synthetic_pool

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


def test_the_populations_interval_is_that_of_two_proportions():
    pool = synthetic_pool(3000)
    [gap] = estimate(pool, Plan(score="score", group="group", metric="accuracy"), "truth").gaps
    right = ((pool["score"] > 0.5) == pool["truth"]).groupby(pool["group"])
    assert gap.population.width == pytest.approx(2 * 1.96 * (right.var() / right.size()).sum() ** 0.5, rel=0.04)


def test_the_figure_for_random_labeling_is_that_of_a_plain_sample():
    """With a score that tells nothing, random labels are worth about their number."""
    pool = synthetic_pool(6000).assign(truth=np.random.default_rng(1).integers(2, size=6000))
    status = estimate(partly_labeled(pool, 900), Plan(score="score", group="group", metric="accuracy"), "label")
    assert status.random_labels == pytest.approx(900, rel=0.15)


def test_laplaces_approximation_is_close_to_weighted_draws_from_the_prior():
    rng = np.random.default_rng(0)
    offset, features = np.array([-1.0, 0.0, 0.8]), np.array([[0.7, 0.1], [0.7, 0.0], [0.7, -0.3]])
    labels, positives, rows = np.array([12.0, 20.0, 0.0]), np.array([5.0, 13.0, 0.0]), np.array([[100.0, 50.0, 80.0]])
    odds = offset + rng.normal(size=(400_000, 2)) @ features.T + rng.normal(0, SETTINGS.jitter, (400_000, 3))
    weights, totals = stats.binom.pmf(positives, labels, expit(odds)).prod(axis=1), expit(odds) @ rows[0]
    fit = Logistic.fit(offset, features, labels, positives)
    assert fit.odds == pytest.approx(np.average(odds, axis=0, weights=weights), abs=0.03)
    assert fit.variance == pytest.approx(np.cov(odds.T, aweights=weights).diagonal(), rel=0.05)
    assert fit.with_totals(rows)[1].item() == pytest.approx(np.cov(totals, aweights=weights).item(), rel=0.08)


def one_block(size, cell, truth, stands_for):
    shape = np.array(size).reshape(1, 1, -1)
    return Counts(Sample(shape, 0.0 * shape, np.array(cell), np.array(truth, float), np.array(stands_for, float)))


def test_unequal_chances_count_for_fewer_labels():
    counts = one_block([26], [0] * 4, [1, 0, 0, 0], [19, 1, 1, 1])
    assert (counts.labels.item(), counts.observed.item()) == pytest.approx((22**2 / 364, 19 / 22))


def test_labels_that_stand_for_few_of_a_cells_rows_count_for_less():
    assert one_block([110], [0] * 10, [0] * 10, [0.9] * 10).labels.item() == pytest.approx(1)


def test_bb_has_the_variance_of_a_stratified_sample():
    """Most labels are in a small cell, and say little of the large one."""
    size, labels, positives = np.array([10_000, 1000]), np.array([100, 900]), np.array([30, 720])
    truth = np.concatenate([np.arange(count) < yes for count, yes in zip(labels, positives, strict=True)])
    found = beta_binomial(one_block(size, np.repeat([0, 1], labels), truth, np.repeat(size / labels - 1, labels)))
    rate = positives / labels
    assert found.mean.positives.item() == pytest.approx(size @ rate, rel=0.01)
    assert found.covariance.item() == pytest.approx(
        (size * (size - labels) * rate * (1 - rate) / labels).sum(), rel=0.03
    )


@pytest.mark.parametrize("positives", [14, 0])
def test_bb_in_blocks_of_one_cell_is_jeffreys_beta_binomial(positives):
    label = [1] * positives + [0] * (20 - positives) + [None] * 180 + [1] * 50
    pool = pd.DataFrame(
        {"group": ["b"] * 200 + ["a"] * 50 + ["a", "b"], "score": [1] * 250 + [0, 0], "label": [*label, 0, 0]}
    )
    [gap] = estimate(pool, Plan(score="score", group="group", metric="ppv", reference="a"), "label").gaps
    exact = stats.betabinom(180, positives + 0.5, 20.5 - positives)
    expected = (positives + np.array([exact.mean(), *exact.ppf([0.025, 0.975])])) / 200 - 1
    assert astuple(gap.bb) == pytest.approx(expected, abs=0.0101 if positives else 0.04)
    assert gap.frequentist == pytest.approx(positives / 20 - 1)


@pytest.mark.parametrize(
    ("centre", "spread", "ends"), [(0, 0.1, (-1.71, 1.71)), (0, 5, (-2.24, 2.24)), (9, 1, (-1.71, 2.24))]
)
def test_the_score_moves_an_end_only_between_two_of_the_labels_own(centre, spread, ends):
    normal = stats.norm.ppf((np.arange(4096) + 0.5) / 4096)[np.newaxis]
    mean, *found = guarded(centre + spread * normal, normal, np.array([joint_z(0.95)]))[:, 0]
    assert (mean, *found) == pytest.approx((min(centre, 1), *ends), abs=0.02)


def test_a_cells_head_is_its_first_unasked_row():
    rng = np.random.default_rng(0)
    cell, order = rng.integers(5, size=60), shuffled(60, 0)
    queues, asked = Queues.of(order, cell, np.bincount(cell, minlength=6)), rng.permutation(60)[:45]
    flags = [[row in asked for row in order if cell[row] == each] for each in range(6)]
    assert queues.heads(asked).tolist() == [[*each, False].index(False) for each in flags]


def test_an_order_that_continues_an_audit_puts_its_rows_where_it_would_have_drawn_them():
    chance, asked = np.repeat([0.2, 0.0], 5000), np.arange(10_000) < 1000
    front = continued(chance, asked, 0)[:1900]
    assert not ((front >= 1000) & (front < 5000)).any()
    assert asked[front].mean() == pytest.approx(0.5, abs=0.04)


def test_standing_out_is_fishers_test():
    for errors in range(9):
        p = stats.fisher_exact([[errors, 40 - errors], [8 - errors, 82 + errors]], alternative="greater").pvalue
        assert stands_out(errors, 40, 8, 130) == (p < 0.01)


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
    found = paper_bc(bins, *bins.count(np.arange(15), truth)).positives[1, 1]
    assert found.mean() == pytest.approx(mean, rel=0.02)
    assert found.std() == pytest.approx(np.average((expected - mean) ** 2, weights=weights) ** 0.5, rel=0.1)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
def test_an_interval_of_normal_draws_reaches_the_normal_quantile(level):
    found = equal_tailed(0.1 * stats.norm.ppf((np.arange(4096) + 0.5) / 4096)[np.newaxis], joint_z(level))
    assert found[1:, 0] == pytest.approx(stats.norm.interval(level, scale=0.1), rel=0.01)


def test_agreement_has_jeffreys_interval():
    found = observed_rate(17, 20, 0.9)
    assert (found.mean, found.low, found.high) == pytest.approx((0.85, *stats.beta.interval(0.9, 17.5, 3.5)))
    assert observed_rate(5, 5, 0.9).high == 1
    assert observed_rate(0, 0, 0.9) is None
