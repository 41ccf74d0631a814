"""The gaps to first order in each block's positives, which is what picks, checks and forecasts use."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from labeler.stats.arrays import Bools, Floats
from labeler.stats.goal import Goal
from labeler.stats.metrics import Tally
from labeler.stats.posteriors.posterior import JEFFREYS

_STEP = 1e-4
# A smaller slope is the rounding of one that is zero.
_FLAT = 1e-10


@dataclass(frozen=True, eq=False)
class Linear:
    """An undefined gap has zeros throughout. With a tally of several cases, each array gains a last axis for them."""

    defined: Bools  # [gap]
    centre: Floats  # [gap]
    reference_rate: Floats  # [gap]
    slope: Floats  # [(its group, the reference), gap, side]: ∂Δ / ∂positives
    sampling_variance: Floats  # [gap]: of the pool's gap around the population's

    @classmethod
    def of(cls, tally: Tally, goal: Goal) -> "Linear":
        counts = np.array(tally)  # [truth, group, side, ...]
        sides, cases = counts.shape[2], counts.shape[3:]
        nudged = counts[:, :, :, np.newaxis] + _nudges(sides).reshape(2, 1, sides, -1, *[1] * len(cases))
        pairs = goal.pairs(Tally(*nudged))  # [(group, reference), gap, nudge, ...]
        defined = np.isfinite(pairs[0, :, 0] - pairs[1, :, 0])
        pairs = np.where(defined[:, np.newaxis], pairs, 0)
        gradient = ((pairs[:, :, 1:] - pairs[:, :, :1]) / _STEP).reshape(2, len(defined), 2, sides, *cases)
        slope = gradient[:, :, 0] - gradient[:, :, 1]
        slope = np.where(np.abs(slope) > _FLAT, slope, 0)
        slope[1] *= -1
        counted = counts.swapaxes(0, 1)[goal.groups_of_gap] + JEFFREYS
        variance = (counted * gradient**2).sum(axis=(0, 2, 3))
        return cls(defined, pairs[0, :, 0] - pairs[1, :, 0], pairs[1, :, 0], slope, variance)

    def slopes(self, goal: Goal, groups: int) -> Floats:
        """∂Δ / ∂positives for every block: [gap, group, side]."""
        slope = np.zeros((len(self.centre), groups, self.slope.shape[2]))
        slope[np.arange(len(slope)), goal.groups_of_gap] = self.slope
        return slope


@cache
def _nudges(sides: int) -> Floats:
    """[truth, side, nudge]: none, and then one for each truth and side."""
    return _STEP * np.eye(2 * sides + 1)[1:].reshape(2, sides, -1)


def variances(slopes: Floats, covariance: Floats) -> Floats:
    """[gap]"""
    flat = slopes.reshape(len(slopes), -1)
    return np.maximum(np.vecdot(flat @ covariance, flat), 0)
