"""A posterior over each block's positives, and draws of the confusion matrices from it. BB and BC both end here."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import betaincinv, ndtr, ndtri

from labeler.stats.arrays import Floats
from labeler.stats.counts import Answer, Counts
from labeler.stats.metrics import Confusion

DRAWS = 4096
# The normal scores at which a Beta quantile is worked out; draws between them are interpolated.
_KNOTS = np.linspace(-4, 4, 21)
# Jeffreys' prior on the population's shares of a confusion matrix.
POPULATION_PRIOR = 0.5


@dataclass(frozen=True, eq=False)
class Posterior:
    """Arrays are [group, prediction]; the covariance is between the flattened blocks."""

    counts: Counts
    mean: Floats  # of the positives among the unknown rows
    covariance: Floats

    @cached_property
    def rows(self) -> Floats:
        return self.counts.by_block()

    @cached_property
    def known_positives(self) -> Floats:
        return self.counts.by_block(Answer.YES, Answer.KNOWN_YES)

    def draws(self, scope: str) -> Confusion:
        """Draws of every group's confusion matrix, [group, draw], for the `pool` or the `population`."""
        return self._pool if scope == "pool" else self._population

    @cached_property
    def _pool(self) -> Confusion:
        """Each block's share of positives is Beta with the posterior's moments, joined by a normal copula."""
        unknown = self.counts.by_block(Answer.OPEN, Answer.CANNOT_TELL).reshape(-1, 1)
        spread = np.sqrt(np.maximum(np.diag(self.covariance), 1e-12))[:, np.newaxis]
        correlation = self.covariance / (spread * spread.T)
        np.fill_diagonal(correlation, 1 + 1e-6)
        normal = np.linalg.cholesky(correlation) @ fixed_normals(len(unknown))
        some = np.maximum(unknown, 1)
        knots = unknown * beta_quantile(self.mean.reshape(-1, 1) / some, (spread / some) ** 2, ndtr(_KNOTS))
        found = np.rint([np.interp(z, _KNOTS, values) for z, values in zip(normal, knots, strict=True)])
        positives = self.known_positives[..., np.newaxis] + found.reshape(-1, 2, DRAWS)
        return Confusion.of(positives, self.rows[..., np.newaxis])

    @cached_property
    def _population(self) -> Confusion:
        """Given the pool's matrix, the population's is Dirichlet: independent gammas, by Wilson and Hilferty's cube."""
        shape = np.array(self._pool) + POPULATION_PRIOR
        normal = fixed_normals(4 * len(self.rows), seed=1).reshape(shape.shape)
        root = np.maximum(1 - 1 / (9 * shape) + normal / (3 * np.sqrt(shape)), 0.01)
        return Confusion(*(shape * root * root * root))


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
