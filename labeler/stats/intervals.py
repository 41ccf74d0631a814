"""From draws to credible intervals. An interval's reach is given as z, the normal score of its upper end."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from labeler.stats.arrays import Floats

# Past this z too few draws are left in a tail, so the interval there is stretched about its median.
FARTHEST_QUANTILE = 2.6
# The spread of gaps for which the allowance for repeated checks costs least.
TYPICAL_GAP = 0.1


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


def joint_z(level: float, gaps: int = 1) -> float:
    """The z at which this many intervals all hold with probability `level` (Šidák)."""
    return float(ndtri((1 + level ** (1 / gaps)) / 2))


def sequential_z(level: float, gaps: int, spread: Floats) -> Floats:
    """The z that an estimate crosses on either side, at any label, with probability under 1 − level.

    This is Robbins' normal-mixture boundary, for a posterior with standard deviation `spread`.
    """
    gain = (TYPICAL_GAP / np.clip(spread, TYPICAL_GAP / 100, TYPICAL_GAP / 2)) ** 2
    miss = 1 - level ** (1 / gaps)
    squared = (1 + 1 / gain) * (np.log1p(gain) - 2 * np.log(miss))
    return np.maximum(np.sqrt(squared), joint_z(level, gaps))


def interval(draws: Floats, z: float, bounds: tuple[float, float] = (-1, 1)) -> Interval | None:
    """The equal-tailed interval of the draws that are defined, or None if none is."""
    ordered = np.sort(draws[np.isfinite(draws)])
    if not len(ordered):
        return None
    reached = min(z, FARTHEST_QUANTILE)
    tail = int(ndtr(-reached) * len(ordered))
    low, median, high = ordered[[tail, len(ordered) // 2, -1 - tail]].tolist()
    stretch = float(z / reached - 1)
    mean = float(np.clip(ordered.mean(), ordered[0], ordered[-1]))
    return Interval(
        mean, max(low - stretch * (median - low), bounds[0]), min(high + stretch * (high - median), bounds[1])
    )
