"""BC's prior: a grid of calibration curves for each side of the threshold, and how much each is believed.

A curve gives a cell the mean rate floor + (1 − 2 × floor) × expit(level + slope × (the cell's log-odds − pivot)).
The cell's own rate is Beta around that mean, worth `firmness` labels. A texture is a firmness with a floor, and curve
tables have the axes [texture, slope, level].
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from labeler.stats.arrays import Floats
from labeler.stats.design import ROWS_PER_BAND

_INNER, _OUTER = np.linspace(-3, 3, 31), np.linspace(3.3, 6.9, 10)
LEVELS = np.concatenate([-_OUTER[::-1], _INNER, _OUTER])
SLOPES = np.array([-0.8, 0.0, 0.25, 0.5, 0.75, 1.0, 1.3])
# The textures: jagged; wrong in 10% of rows whatever the score; wrong in 3.5%; and smooth.
FIRMNESS = np.array([4.0, 30.0, 60.0, 200.0])
FLOOR = np.array([0.002, 0.1, 0.035, 0.002])


@dataclass(frozen=True)
class Belief:
    """Weights on the slopes, and a normal level: its mean is `trust` × slope × pivot."""

    weight: float
    slopes: tuple[float, ...]
    trust: float
    spread: float

    def table(self, pivot: Floats) -> Floats:
        """[blend, slope, level]"""
        centre = self.trust * pivot[:, np.newaxis] * SLOPES
        return self.weight * np.array(self.slopes)[:, np.newaxis] * _normal(centre, self.spread)


# The curve that the groups have in common.
CALIBRATED = Belief(0.5, (0, 0, 0, 0, 0.2, 0.65, 0.15), trust=1, spread=0.3)
DAMPED = Belief(0.35, (0, 0, 0.3, 0.3, 0.2, 0.15, 0.05), trust=1, spread=0.9)
ANYTHING = Belief(0.15, (0.2, 0.4, 0.15, 0.1, 0.05, 0.05, 0.05), trust=0, spread=2.0)
COMMON = (CALIBRATED, DAMPED, ANYTHING)
# A block that follows it has its slope, a texture of its own, and a level that lies off by one of these standard
# deviations. They cap what the score can be worth: any smaller, and a small real gap hides behind the prior.
COMMON_TEXTURES = np.array([0.05, 0.1, 0.25, 0.6])
SCATTER = np.array([0.35, 0.8])

# A block that strays shares nothing with the others.
OWN = (Belief(0.5, DAMPED.slopes, trust=1, spread=1.2), Belief(0.5, ANYTHING.slopes, trust=0, spread=2.0))
OWN_TEXTURES = np.array([0.3, 0.2, 0.25, 0.25])
# The chance that a block strays, and the same when its scores look suspect.
STRAY, SUSPECT_STRAY = 0.1, 0.9
# Over this range of the log ratio of boldness, a group's scores go from ordinary to suspect.
UNLIKE = (0.12, 0.35)


def _normal(centre: Floats, spread: float | Floats) -> Floats:
    """A normal distribution on the grid of levels, along a new last axis."""
    centre = np.clip(centre, LEVELS[0], LEVELS[-1])
    mass = np.exp(-0.5 * ((LEVELS - centre[..., np.newaxis]) / spread) ** 2) * np.gradient(LEVELS)
    return mass / mass.sum(axis=-1, keepdims=True)


def stray_chances(odds: Floats, size: Floats) -> Floats:
    """The prior chance that each block has a curve of its own: [blend, group, prediction, 1].

    Two things that need no labels raise it: a score that is one value in the whole block, and a group whose scores
    are bolder than the others' on both sides of the threshold, or more timid on both.
    """
    rows, total = size.sum(axis=-1), (size * np.abs(odds)).sum(axis=-1)
    other_rows, other_total = rows.sum(axis=1, keepdims=True) - rows, total.sum(axis=1, keepdims=True) - total
    with np.errstate(all="ignore"):
        boldness = np.nan_to_num(np.log(total / rows * other_rows / other_total))
    unlike = np.interp(np.maximum(boldness.min(axis=-1), -boldness.max(axis=-1)), UNLIKE, (0, 1))
    flat = (size[..., 0] >= 2 * ROWS_PER_BAND) & (size[..., 1] == 0)
    return STRAY + (SUSPECT_STRAY - STRAY) * np.maximum(unlike[..., np.newaxis], flat)[..., np.newaxis]


@dataclass(frozen=True, eq=False)
class Prior:
    """The prior for one side of the threshold. A hypothesis is a common slope, scatter and level."""

    mean: Floats  # [blend, group, band, texture, slope, level]: each curve's mean rate in each cell
    common: Floats  # [blend, hypothesis]
    scatter: Floats  # [scatter × common level, level]: a following block's level
    own: Floats  # [blend, curve]: a stray block's curve
    stray: Floats  # [blend, group, 1]
    calibrated: Floats  # [curve]: the curve of a score that is about right

    @classmethod
    def of(cls, odds: Floats, size: Floats, stray: Floats) -> "Prior":
        """From the cells' log-odds and sizes: [blend, group, band]."""
        # The pivot is where labels tell most, so that the level and the slope are learnt nearly apart.
        doubt = size / np.maximum(size.sum(axis=2, keepdims=True), 1) / np.cosh(odds / 2) ** 2
        pivot = (doubt * odds).sum(axis=(1, 2)) / np.maximum(doubt.sum(axis=(1, 2)), 1e-300)
        offset = (odds - pivot[:, np.newaxis, np.newaxis])[..., np.newaxis] * SLOPES
        floor = FLOOR[:, np.newaxis, np.newaxis]
        mean = floor + (1 - 2 * floor) * expit(offset[..., np.newaxis, :, np.newaxis] + LEVELS)
        evenly = np.full(len(SCATTER), 1 / len(SCATTER))
        common = np.einsum("vsl,j->vsjl", sum(belief.table(pivot) for belief in COMMON), evenly)
        own = np.einsum("vsl,t->vtsl", sum(belief.table(pivot) for belief in OWN), OWN_TEXTURES)
        calibrated = np.multiply.outer(COMMON_TEXTURES, CALIBRATED.table(pivot)[0] / CALIBRATED.weight)
        scatter = np.concatenate([_normal(LEVELS, spread) for spread in SCATTER])
        return cls(mean, common.reshape(len(odds), -1), scatter, own.reshape(len(odds), -1), stray, calibrated.ravel())
