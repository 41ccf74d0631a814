"""Each peer's way to a cell's error rate.

A method takes a cell and a number of labels, and returns a function that draws one sample and estimates from it.
"""

import random
from functools import cache
from typing import NamedTuple

import numpy as np
from glide.estimators import ASIMeanEstimator, MultiPPIMeanEstimator, StratifiedPPIMeanEstimator
from glide.samplers import ActiveSampler, StratifiedSampler, UniformSampler
from ppi_py import ppi_mean_ci
from scipy.stats import norm
from sklearn.cluster import KMeans
from ssepy import ModelPerformanceEvaluator

from tests.benchmarks.peers.gap import capped

Z = norm.ppf(0.975)


class Estimate(NamedTuple):
    mean: float
    variance: float
    labels: int


def in_pool(cell, mean, variance, labels, explained=0):
    """ppi-python and glide-py aim at an endless population. The target is this pool, so its own variance comes off.

    Strata of known size have taken off the part that they explain.
    """
    share = np.clip(mean, 0, 1)
    return Estimate(mean, max(variance - max(share * (1 - share) - explained, 0) / (len(cell) - 1), 0), labels)


def plain(cell, labels):
    """A random sample and its mean. It also stands in where a cell is too small or too even for a peer."""

    def draw(rng):
        seen = rng.choice(cell.wrong, labels, replace=False)
        return Estimate(seen.mean(), seen.var() / max(labels - 1, 1) * (1 - labels / len(cell)), labels)

    return draw


def ppi(cell, labels):
    """PPI++ on a random sample."""

    def draw(rng):
        seen = rng.choice(len(cell), labels, replace=False)
        low, high = np.ravel(ppi_mean_ci(cell.wrong[seen], cell.risk[seen], np.delete(cell.risk, seen), alpha=0.05))
        return in_pool(cell, (low + high) / 2, ((high - low) / 2 / Z) ** 2, labels)

    return draw


def strata_for(labels):
    """Up to five, each with enough labels to estimate its variance."""
    return int(np.clip(labels // 15, 1, 5))


@cache
def _clustered(cell, strata):
    survey = ModelPerformanceEvaluator(cell.risk, 1)
    survey.stratify_data(KMeans(min(strata, len(np.unique(cell.risk.round(3)))), n_init=1, random_state=0))
    return survey


def ssepy(cell, labels):
    """k-means strata, Neyman allocation and the difference estimator with a tuned weight."""
    survey = _clustered(cell, strata_for(labels))
    survey.sampler.budget = labels
    # ssepy draws from the global generators.
    random.seed(labels)
    np.random.seed(labels)
    survey.allocate_budget("neyman")

    def draw(rng):
        seen = survey.sample("ssrs")
        return Estimate(*np.ravel(survey.compute_estimate(cell.wrong[seen], "df", tune_power=True)), len(seen))

    return draw


def _glide(cell, picked, estimator, *known, center=0, explained=0):
    seen = cell.wrong[picked == 1]
    # glide-py raises where all the labels agree. The other peers answer with no variance.
    if np.ptp(seen) == 0:
        return Estimate(seen[0], 0, len(seen))
    result = estimator.estimate(np.where(picked == 1, cell.wrong - center, np.nan), *known)
    return in_pool(cell, result.mean + center, result.std**2, len(seen), explained)


def glide_active(cell, labels):
    """Rows drawn by their uncertainty, and active statistical inference."""
    # Where a chance would pass 1, the sampler runs a slow optimizer. Capping first gives it the optimum.
    uncertainties = capped(cell.spread, labels, np.full(len(cell), 1 - 1e-9))

    def draw(rng):
        chances, picked = ActiveSampler().sample(uncertainties, labels, rng.integers(2**32))
        # The estimator fits a slope and no intercept. Centering both sides gives it one.
        center = np.average(cell.wrong[picked == 1], weights=1 / chances[picked == 1])
        return _glide(cell, picked, ASIMeanEstimator(), cell.risk - cell.risk.mean(), chances, center=center)

    return draw


def glide_stratified(cell, labels):
    """Strata of equal size and stratified PPI++. Its Neyman rule reads the proxy's spread, which strata remove."""
    # A trace of noise breaks ties, because a stratum with a constant proxy is refused.
    proxy = cell.risk + np.random.default_rng(0).normal(0, 1e-6, len(cell))
    strata = proxy.argsort().argsort() * strata_for(min(labels, 5 * (len(cell) - labels))) // len(cell)

    def draw(rng):
        picked = StratifiedSampler().sample(proxy, strata, labels, "proportional", rng.integers(2**32))
        means = np.bincount(strata, picked * cell.wrong) / np.bincount(strata, picked)
        if np.isin(means, (0, 1)).all():
            return Estimate(means[strata].mean(), 0, labels)
        return _glide(cell, picked, StratifiedPPIMeanEstimator(), proxy, strata, explained=means[strata].var())

    return draw


def glide_multi(cell, labels):
    """A random sample, and PPI++ with a weight learned for each proxy."""
    proxies = cell.proxies[:, np.ptp(cell.proxies, axis=0) > 1e-6]

    def draw(rng):
        picked = UniformSampler().sample(len(cell), labels, rng.integers(2**32))
        return _glide(cell, picked, MultiPPIMeanEstimator(), proxies)

    return draw


METHODS = {
    method.__name__.replace("_", "-"): method
    for method in (plain, ppi, ssepy, glide_active, glide_stratified, glide_multi)
}
