"""A posterior over each block's positives, and draws from it. Every estimator ends here."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri

from labeler.stats.arrays import Floats
from labeler.stats.metrics import Tally
from labeler.stats.sample.counts import Counts

DRAWS = 4096
# The normal scores at which a Beta quantile is worked out; draws between them are interpolated.
_KNOTS = np.linspace(-4, 4, 17)
# Jeffreys' prior: half a positive and half a negative.
JEFFREYS = 0.5


@dataclass(frozen=True, eq=False)
class Posterior:
    counts: Counts
    unlabeled: Floats  # [group, side]: the mean of the positives among the unlabeled rows
    sampling: Floats  # [block, block]: their covariance, were every answer right

    @cached_property
    def covariance(self) -> Floats:
        return self.sampling if self.counts.doubt is None else self.sampling + self.counts.doubt.covariance

    @cached_property
    def mean(self) -> Tally:
        positives = self.counts.labeled_positives + self.unlabeled
        return Tally(positives, self.counts.rows - positives)

    def draws(self, scope: str) -> Tally:
        """[group, side, draw], for the `pool` or the `population`."""
        return self._pool if scope == "pool" else self._population

    @cached_property
    def _pool(self) -> Tally:
        """Each block's share of positives among its unsure rows is Beta, and blocks are joined by a normal copula."""
        counts, (unsure, answered) = self.counts, self.counts.unsure
        spread = np.sqrt(np.maximum(np.diag(self.covariance), 1e-12))[:, np.newaxis]
        correlation = self.covariance / (spread * spread.T)
        np.fill_diagonal(correlation, 1 + 1e-6)
        normal = np.linalg.cholesky(correlation) @ fixed_normals(len(spread))
        rows = unsure.reshape(-1, 1)
        some = np.maximum(rows, 1)
        knots = rows * beta_quantile(
            (self.unlabeled + answered).reshape(-1, 1) / some, (spread / some) ** 2, ndtr(_KNOTS)
        )
        found = np.rint(_along_knots(knots, normal)).reshape(*unsure.shape, DRAWS)
        positives = np.round(counts.labeled_positives - answered, 6)[..., np.newaxis] + found
        return Tally(positives, counts.rows[..., np.newaxis] - positives)

    @cached_property
    def _population(self) -> Tally:
        """Given the pool's counts, the population's are Dirichlet: independent gammas, by Wilson and Hilferty."""
        shape = np.array(self._pool) + JEFFREYS
        normal = fixed_normals(2 * self.unlabeled.size, seed=1).reshape(shape.shape)
        root = np.maximum(1 - 1 / (9 * shape) + normal / (3 * np.sqrt(shape)), 0.2)
        # A block that has no rows in the pool gets none, so that what the pool leaves undefined is not guessed.
        return Tally(*(shape * root * root * root * (self.counts.rows > 0)[..., np.newaxis]))


def _along_knots(values: Floats, normal: Floats) -> Floats:
    """Interpolate each line of `values` at that line's normal scores."""
    at = (np.clip(normal, _KNOTS[0], _KNOTS[-1] - 1e-9) - _KNOTS[0]) / (_KNOTS[1] - _KNOTS[0])
    at += len(_KNOTS) * np.arange(len(values))[:, np.newaxis]
    below, flat = at.astype(np.intp), values.ravel()
    return flat.take(below) + (at - below) * np.diff(flat).take(below)


def beta_quantile(mean: Floats, variance: Floats, probability: Floats | float) -> Floats:
    """Quantiles of the Beta distribution with this mean and variance."""
    mean = np.clip(mean, 1e-9, 1 - 1e-9)
    worth = np.clip(mean * (1 - mean) / np.maximum(variance, 1e-18) - 1, 1e-2, 1e9)
    return betaincinv(mean * worth, (1 - mean) * worth, probability)


@cache
def fixed_normals(count: int, seed: int = 0) -> Floats:
    """The same stratified, exactly uncorrelated normal numbers in every process, so that noise cannot stop an audit."""
    shuffle = np.random.RandomState(seed)  # its stream never changes between numpy releases
    strata = ndtri((np.arange(DRAWS) + 0.5) / DRAWS)
    normal = np.array([shuffle.permutation(strata) for _ in range(count)])
    return np.linalg.solve(np.linalg.cholesky(normal @ normal.T / DRAWS), normal)
