"""BC's posterior for one side of the threshold, by exact sums over the grid of curves.

Given a curve, cells are independent beta-binomials. Given a hypothesis about the common curve, blocks are independent.
So a label changes the tables of one cell and one block, and only those are worked out again.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from labeler.stats import curves
from labeler.stats.arrays import Floats
from labeler.stats.curves import LEVELS, SLOPES, TEXTURES, Prior

# A block has two unknowns: the positives among its unknown rows, and its level's offset from the common one.
POSITIVES, OFFSET = 0, 1
# These index a table [power of the positives, power of the offset] for their first moments, and for their second.
_FIRST = np.eye(2, dtype=int)
_SECOND = _FIRST[:, :, np.newaxis] + _FIRST[:, np.newaxis]


@dataclass(frozen=True, eq=False)
class SideFit:
    """The posterior under each regime and blend, which are every array's first two axes."""

    log_evidence: Floats
    mean: Floats  # [unknown, group]
    covariance: Floats  # [unknown, group, unknown, group]
    curve: Floats  # [group, curve]: each curve's probability
    scatter: Floats  # an offset's variance before any label


class Side:
    def __init__(self, odds: Floats, size: Floats) -> None:
        """From the cells' log-odds and sizes: [blend, group, band]."""
        self._prior = prior = Prior.of(odds, size)
        self._firmness = np.repeat(curves.FIRMNESS, len(SLOPES) * len(LEVELS))
        offset, powers = LEVELS - (prior.scatter @ LEVELS)[..., np.newaxis], np.arange(3).reshape(3, 1, 1, 1)
        # [power, regime, level, common level]
        self._offsets = (prior.scatter * offset**powers).swapaxes(2, 3).copy()
        self._seen = np.full((3, *odds.shape), -1.0)
        # [blend, group, band, curve]
        self._log_likelihood, self._rate, self._variance = np.zeros((3, *odds.shape, len(self._firmness)))
        # [blend, group, curve], scaled to a largest value of 1
        self._likelihood = np.zeros((*odds.shape[:2], len(self._firmness)))
        self._log_scale = np.zeros(odds.shape[:2])
        # A block's likelihood times its moments, if it follows and if it strays:
        # [power of the positives, power of the offset, regime, blend, group, hypothesis]
        self._follows = np.zeros((3, 3, len(TEXTURES), *odds.shape[:2], prior.common.shape[1]))
        self._strays = np.zeros((*self._follows.shape[:-1], 1))
        # The offsets' prior moments, which a stray keeps. The grid's ends cut their variance: [power, regime, blend]
        common_level = prior.common.reshape(len(odds), -1, len(LEVELS)).sum(axis=1)
        self._prior_offsets = self._offsets.sum(axis=2) @ common_level.T

    def update(self, counts: Floats) -> None:
        """Take the cells' labels, positives and unknown rows: [3, blend, group, band]."""
        changed = np.nonzero((counts != self._seen).any(axis=0))
        self._seen = counts
        if len(changed[0]):
            self._update_cells(changed)
        for group in set(changed[1].tolist()):
            self._update_block(group)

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
        by_regime = (TEXTURES @ moments.reshape(3, len(top), len(curves.FIRMNESS), -1)).swapaxes(1, 2)
        follows = by_regime.reshape(3, 1, len(TEXTURES), -1, len(LEVELS)) @ self._offsets
        self._follows[..., group, :] = follows.reshape(3, 3, len(TEXTURES), len(top), -1)
        strays = np.vecdot(moments, self._prior.own)
        self._strays[..., group, 0] = strays[:, np.newaxis, np.newaxis] * self._prior_offsets

    def fit(self, stray: Floats) -> SideFit:
        """Join the blocks, given the prior chance that each strays: [regime, blend, group, 1]."""
        keeps, strays = 1 - stray, stray * self._strays
        likelihood = keeps * self._follows[0, 0] + strays[0, 0]
        peak = likelihood.max(axis=-1, keepdims=True)
        hypothesis = self._prior.common * (likelihood / peak).prod(axis=2) + 1e-300
        evidence = hypothesis.sum(axis=-1)
        hypothesis = (hypothesis / evidence[..., np.newaxis])[:, :, np.newaxis]
        from_others = hypothesis / likelihood
        if_follows, if_strays = keeps * from_others, from_others.sum(axis=-1)

        moments = np.vecdot(self._follows, if_follows) + strays[..., 0] * if_strays
        # Given a hypothesis, blocks are independent, so their means' products do for all but a block with itself.
        given = np.concatenate((keeps * self._follows[*_FIRST] + strays[*_FIRST]) / likelihood, axis=2)
        square = ((given * hypothesis) @ given.swapaxes(2, 3)).reshape(*evidence.shape, 2, -1, 2, stray.shape[2])
        np.einsum("rvagbg->abrvg", square)[:] = moments[*_SECOND]
        mean = moments[*_FIRST].transpose(1, 2, 0, 3)
        covariance = square - mean[..., np.newaxis, np.newaxis] * mean[:, :, np.newaxis, np.newaxis]
        log_evidence = np.log(evidence) + (self._log_scale + np.log(peak[..., 0])).sum(axis=-1)
        curve = self._curves(if_follows, stray * if_strays[..., np.newaxis])
        return SideFit(log_evidence, mean, covariance, curve, self._prior_offsets[2])

    def _curves(self, if_follows: Floats, if_strays: Floats) -> Floats:
        """Each block's posterior over curves, from what the other blocks say of the hypotheses."""
        shape = if_follows.shape[:3]
        follows = (if_follows.reshape(len(TEXTURES), -1, len(LEVELS)) @ self._prior.scatter).reshape(*shape, 1, -1)
        follows = (TEXTURES.reshape(len(TEXTURES), 1, 1, -1, 1) * follows).reshape(*shape, -1)
        return self._likelihood * (follows + if_strays * self._prior.own[:, np.newaxis])

    def rates(self, curve: Floats) -> Floats:
        """The mean of each cell's rate, [blend, group, band], from the curves' probabilities: [blend, group, curve]."""
        return (self._rate @ curve[..., np.newaxis])[..., 0]

    def rate_variance(self, curve: Floats, blend: int) -> Floats:
        """The variance of each cell's rate under one blend: [group, band]."""
        rate, worth = self._rate[blend], self._firmness + self._seen[0, blend, ..., np.newaxis]
        square = rate**2 + rate * (1 - rate) / (worth + 1)
        return np.vecdot(square, curve[blend, :, np.newaxis]) - self.rates(curve)[blend] ** 2

    def log_odds_against_score(self) -> Floats:
        """The log Bayes factor of a curve of each block's own against a score that is about right: [blend, group]."""
        own = np.vecdot(self._likelihood, self._prior.own[:, np.newaxis])
        calibrated = np.vecdot(self._likelihood, self._prior.calibrated[:, np.newaxis])
        return np.log(own) - np.log(calibrated + 1e-300)


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """ln(start × (start + 1) × ...), with `steps` factors."""
    return gammaln(start + steps) - gammaln(start)
