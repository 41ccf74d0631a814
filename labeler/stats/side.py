"""BC's posterior for one side of the threshold, by exact sums over the grid of curves.

Given a curve, cells are independent beta-binomials. Given a hypothesis about the common curve, blocks are independent.
So a label changes the tables of one cell and one block, and only those are worked out again.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from labeler.stats import curves
from labeler.stats.arrays import Floats
from labeler.stats.curves import LEVELS, SLOPES, Prior


@dataclass(frozen=True, eq=False)
class SideFit:
    """The posterior under each blend. Means and covariances are of the positives among a block's unknown rows."""

    log_evidence: Floats  # [blend]
    mean: Floats  # [blend, group]
    covariance: Floats  # [blend, group, group]
    rate: Floats  # [blend, group, band]: the chance that an unknown row is positive
    curve: Floats  # [blend, group, curve]: each curve's probability


class Side:
    def __init__(self, odds: Floats, size: Floats, stray: Floats) -> None:
        """From the cells' log-odds and sizes: [blend, group, band]."""
        self._prior = Prior.of(odds, size, stray)
        self._firmness = np.repeat(curves.FIRMNESS, len(SLOPES) * len(LEVELS))
        self._seen = np.full((3, *odds.shape), -1.0)
        # [blend, group, band, curve]
        self._log_likelihood, self._rate, self._variance = np.zeros((3, *odds.shape, len(self._firmness)))
        # [blend, group, curve], scaled to a largest value of 1
        self._likelihood = np.zeros((*odds.shape[:2], len(self._firmness)))
        self._log_scale = np.zeros(odds.shape[:2])
        # [blend, group, hypothesis]: a block's likelihood, and the first two moments of its unknown positives
        self._given = np.zeros((3, *odds.shape[:2], self._prior.common.shape[1]))
        self._fit: SideFit | None = None

    def fit(self, counts: Floats) -> SideFit:
        """From the cells' labels, positives and unknown rows: [3, blend, group, band]."""
        changed = np.nonzero((counts != self._seen).any(axis=0))
        if self._fit is None or len(changed[0]):
            self._seen = counts
            self._update_cells(changed)
            for group in set(changed[1].tolist()):
                self._update_block(group)
            self._fit = self._join_blocks()
        return self._fit

    def _update_cells(self, cells: tuple[np.ndarray, ...]) -> None:
        labels, positives, unknown = self._seen[:, *cells, np.newaxis]
        firmness = curves.FIRMNESS[:, np.newaxis]
        mean = self._prior.mean[cells].reshape(len(labels), len(firmness), -1)
        a, b = firmness * mean, firmness * (1 - mean)
        n, k = labels[..., np.newaxis], positives[..., np.newaxis]
        log_likelihood = _log_rising(a, k) + _log_rising(b, n - k) - _log_rising(firmness, n)
        self._log_likelihood[cells] = log_likelihood.reshape(len(labels), -1)
        self._rate[cells] = rate = ((a + k) / (firmness + n)).reshape(len(labels), -1)
        worth = self._firmness + labels
        self._variance[cells] = rate * (1 - rate) * (unknown * (worth + unknown) / (worth + 1))

    def _update_block(self, group: int) -> None:
        log_likelihood = self._log_likelihood[:, group].sum(axis=1)
        self._log_scale[:, group] = top = log_likelihood.max(axis=1)
        self._likelihood[:, group] = likelihood = np.exp(log_likelihood - top[:, np.newaxis])
        mean = (self._seen[2, :, group, np.newaxis] @ self._rate[:, group])[:, 0]
        square = mean**2 + self._variance[:, group].sum(axis=1)
        moments = np.array([likelihood, likelihood * mean, likelihood * square])
        shape = moments.shape[:2]
        follows = curves.COMMON_TEXTURES @ moments.reshape(*shape, len(curves.FIRMNESS), -1)
        follows = (follows.reshape(-1, len(LEVELS)) @ self._prior.scatter.T).reshape(*shape, -1)
        strays = np.vecdot(moments, self._prior.own)[..., np.newaxis]
        stray = self._prior.stray[:, group]
        given = (1 - stray) * follows + stray * strays
        given[1:] /= given[0]
        self._given[:, :, group] = given

    def _join_blocks(self) -> SideFit:
        likelihood, mean, square = self._given
        peak = likelihood.max(axis=2, keepdims=True)
        hypothesis = self._prior.common * (likelihood / peak).prod(axis=1) + 1e-300
        evidence = hypothesis.sum(axis=1)
        hypothesis = (hypothesis / evidence[:, np.newaxis])[:, np.newaxis]
        overall = np.vecdot(mean, hypothesis)
        covariance = (mean * hypothesis) @ mean.swapaxes(1, 2)
        np.einsum("vgg->vg", covariance)[:] = np.vecdot(square, hypothesis)
        covariance -= overall[:, :, np.newaxis] * overall[:, np.newaxis]
        curve = self._curve_weights(hypothesis / likelihood)
        rate = (self._rate @ curve[..., np.newaxis])[..., 0]
        log_evidence = np.log(evidence) + (self._log_scale + np.log(peak[..., 0])).sum(axis=1)
        return SideFit(log_evidence, overall, covariance, rate, curve)

    def _curve_weights(self, from_others: Floats) -> Floats:
        """Each block's posterior over curves, from what the other blocks say of the hypotheses."""
        shape = from_others.shape[:2]
        follows = (from_others.reshape(-1, len(self._prior.scatter)) @ self._prior.scatter).reshape(*shape, 1, -1)
        follows = (curves.COMMON_TEXTURES[:, np.newaxis] * follows).reshape(*shape, -1)
        strays = from_others.sum(axis=2, keepdims=True) * self._prior.own[:, np.newaxis]
        return self._likelihood * ((1 - self._prior.stray) * follows + self._prior.stray * strays)

    def rate_variance(self, blend: int) -> Floats:
        """The variance of each cell's rate at the last fit: [group, band]."""
        assert self._fit is not None
        rate, worth = self._rate[blend], self._firmness + self._seen[0, blend, ..., np.newaxis]
        square = rate**2 + rate * (1 - rate) / (worth + 1)
        return np.vecdot(square, self._fit.curve[blend, :, np.newaxis]) - self._fit.rate[blend] ** 2

    def log_odds_against_score(self) -> Floats:
        """The log Bayes factor of a curve of each block's own against a score that is about right: [group]."""
        likelihood = self._likelihood[0]
        return np.log(likelihood @ self._prior.own[0]) - np.log(likelihood @ self._prior.calibrated + 1e-300)


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """ln(start × (start + 1) × ...), with `steps` factors."""
    return gammaln(start + steps) - gammaln(start)
