"""BC, the Bayesian-calibration posterior: each group's curve from score to truth, drawn towards a common one."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import expit, logit

from labeler.stats.arrays import Bools, Floats
from labeler.stats.posteriors.logistic import Logistic, indicators
from labeler.stats.posteriors.posterior import Posterior
from labeler.stats.sample.cells import Cells
from labeler.stats.sample.counts import Counts
from labeler.stats.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class Curves:
    """The prior of the cells' log-odds. Each feature is scaled by its coefficient's standard deviation."""

    offset: Floats  # [cell]
    features: Floats  # [cell, coefficient]
    member: Floats  # [block, cell]


@lru_cache(maxsize=128)
def _layout(groups: int, sides: int, bands: int) -> tuple[Floats, Floats, Floats]:
    """Which group, side and block each cell is in."""
    block = np.arange(groups * sides * bands) // bands
    return indicators(block // sides, groups), indicators(block % sides, sides), indicators(block, groups * sides)


def prior_curves(cells: Cells, blend: int) -> Curves:
    size, odds = cells.size[blend].ravel(), cells.odds[blend].ravel()
    pivot = logit(size @ expit(odds) / size.sum())
    rise = (odds - pivot)[:, np.newaxis]
    group, side, block = _layout(*cells.size.shape[1:])
    features = [
        SETTINGS.level * np.ones_like(rise),
        SETTINGS.level * side,
        SETTINGS.level * group,
        SETTINGS.common_slope * rise,
        SETTINGS.group_slope * rise * group,
        SETTINGS.jitter * block,
    ]
    return Curves(pivot + SETTINGS.slope * rise[:, 0], np.hstack(features), block.T)


@dataclass(frozen=True, eq=False)
class Calibrated(Posterior):
    curve: Logistic

    @property
    def rate(self) -> Floats:
        """[group, side, band]: the chance that an unlabeled row is positive."""
        return self.curve.rate.reshape(self.counts.labels.shape)


def calibrated(counts: Counts, prior: Curves) -> Calibrated:
    labels, unknown = counts.labels.ravel(), prior.member * counts.sample.unknown.ravel()
    curve = Logistic.fit(prior.offset, prior.features, labels, labels * counts.observed.ravel())
    covariance = curve.with_totals(unknown)[1] + np.diag(unknown @ (curve.rate * (1 - curve.rate)))
    return Calibrated(counts, (unknown @ curve.rate).reshape(counts.rows.shape), covariance, curve)


def score_misleads(counts: Counts) -> Bools:
    """Whether a block's labels lie over three standard errors and ten points from its scores: [group]."""
    labels, score = counts.labels, expit(counts.sample.odds)
    miss = np.abs(np.vecdot(labels, counts.observed - score))
    noise = np.sqrt(np.vecdot(labels, score * (1 - score)) + 1)
    return ((miss > 3 * noise) & (miss > 0.1 * labels.sum(axis=-1))).any(axis=-1)
