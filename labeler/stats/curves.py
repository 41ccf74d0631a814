"""BC's prior: a grid of calibration curves for each side of the threshold, and how much each is believed.

A curve gives a cell the mean rate floor + (1 − 2 × floor) × expit(level + slope × (the cell's log-odds − pivot)).
The cell's own rate is Beta around that mean, worth `firmness` labels. A texture is a firmness with a floor, and curve
tables have the axes [texture, slope, level].
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from labeler.stats.arrays import Floats

_INNER, _OUTER = np.linspace(-3, 3, 31), np.linspace(3.3, 6.9, 10)
LEVELS = np.concatenate([-_OUTER[::-1], _INNER, _OUTER])
SLOPES = np.array([-0.8, 0.0, 0.25, 0.5, 0.75, 1.0, 1.3])
# The textures: jagged; wrong in 13% of rows whatever the score; wrong in 5%; and smooth.
FIRMNESS = np.array([4.0, 30.0, 60.0, 200.0])
FLOOR = np.array([0.002, 0.13, 0.05, 0.002])
SMOOTH = np.array([0.0, 0.0, 0.0, 1.0])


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
# A block that strays shares nothing with the others.
OWN = (replace(DAMPED, weight=0.5, spread=1.2), replace(ANYTHING, weight=0.5))
OWN_TEXTURES = np.array([0.3, 0.2, 0.25, 0.25])

# Two regimes compete. In the even one a group's score is off by nearly the same shift on both sides of the threshold,
# and in the uneven one each side is off on its own. The arrays below are by regime.
EVEN = 0
UNEVEN_CHANCE = 0.45
# In the even regime, the standard deviation of the difference between a group's two offsets.
SLIP = 0.2
# A block that follows the common curve has its slope, a texture of its own, and a level that lies off by an offset
# with this standard deviation. It caps what the score can be worth: any smaller, and a real gap hides behind the prior.
SCATTER = np.array([1.4, 0.65])
TEXTURES = np.array([[0.01, 0.04, 0.2, 0.75], [0.05, 0.1, 0.25, 0.6]])
# The chance that a block strays, and the same when its scores are suspect.
STRAY, SUSPECT_STRAY = np.array([0.005, 0.05]), 0.9


def _normal(centre: Floats, spread: float | Floats) -> Floats:
    """A normal distribution on the grid of levels, along a new last axis."""
    centre = np.clip(centre, LEVELS[0], LEVELS[-1])
    mass = np.exp(-0.5 * ((LEVELS - centre[..., np.newaxis]) / spread) ** 2) * np.gradient(LEVELS)
    return mass / mass.sum(axis=-1, keepdims=True)


def regime_chances(blends: Floats) -> Floats:
    """[regime, blend]. Averaging evens predictors out, so a blend of several is less likely to be uneven."""
    uneven = UNEVEN_CHANCE / np.sqrt((blends > 0).sum(axis=1))
    return np.array([1 - uneven, uneven])


def stray_chances(suspicion: Floats) -> Floats:
    """The prior chance that each block has a curve of its own: [regime, blend, group, 1], from [blend, group]."""
    least = STRAY[:, np.newaxis, np.newaxis, np.newaxis]
    return least + (SUSPECT_STRAY - least) * suspicion[..., np.newaxis]


@dataclass(frozen=True, eq=False)
class Prior:
    """The prior for one side of the threshold. A hypothesis is a common slope and level."""

    mean: Floats  # [blend, group, band, texture, slope, level]: each curve's mean rate in each cell
    common: Floats  # [blend, hypothesis]
    scatter: Floats  # [regime, common level, level]: a following block's level
    own: Floats  # [blend, curve]: a stray block's curve
    calibrated: Floats  # [blend, curve]: the curve of a score that is about right

    @classmethod
    def of(cls, odds: Floats, size: Floats) -> "Prior":
        """From the cells' log-odds and sizes: [blend, group, band]."""
        # The pivot is where labels tell most, so that the level and the slope are learnt nearly apart.
        doubt = size / np.maximum(size.sum(axis=2, keepdims=True), 1) / np.cosh(odds / 2) ** 2
        pivot = (doubt * odds).sum(axis=(1, 2)) / np.maximum(doubt.sum(axis=(1, 2)), 1e-300)
        rise = (odds - pivot[:, np.newaxis, np.newaxis])[..., np.newaxis] * SLOPES
        floor = FLOOR[:, np.newaxis, np.newaxis]
        mean = floor + (1 - 2 * floor) * expit(rise[..., np.newaxis, :, np.newaxis] + LEVELS)

        def curves(textures: Floats, table: Floats) -> Floats:
            return np.einsum("vsl,t->vtsl", table, textures).reshape(len(odds), -1)

        return cls(
            mean,
            common=np.sum([belief.table(pivot) for belief in COMMON], axis=0).reshape(len(odds), -1),
            scatter=np.array([_normal(LEVELS, spread) for spread in SCATTER]),
            own=curves(OWN_TEXTURES, np.sum([belief.table(pivot) for belief in OWN], axis=0)),
            calibrated=curves(SMOOTH, CALIBRATED.table(pivot) / CALIBRATED.weight),
        )
