"""From draws to credible intervals. An interval's reach is given as z, the normal score of its upper end.

Many intervals at once are an array of *bounds*, [(mean, low, high), interval], which is NaN where one is undefined.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from labeler.stats.arrays import Floats
from labeler.stats.settings import SETTINGS

MEAN, LOW, HIGH = range(3)
# Past this z too few draws are left in a tail, so the interval there is stretched about its median.
_FARTHEST_QUANTILE = 2.6


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low


def as_intervals(bounds: Floats) -> list[Interval | None]:
    return [Interval(*each.tolist()) if np.isfinite(each).all() else None for each in bounds.T]


def joint_z(level: float, gaps: int = 1) -> float:
    """The z at which this many intervals all hold with probability `level` (Šidák)."""
    return float(ndtri((1 + level ** (1 / gaps)) / 2))


def sequential_z(level: float, gaps: int, spread: Floats) -> Floats:
    """The z that an estimate crosses on either side, at any label, with probability under 1 − level.

    This is Robbins' normal-mixture boundary, for a posterior with standard deviation `spread`.
    """
    typical = SETTINGS.typical_gap
    gain = (typical / np.clip(spread, typical / 100, typical / 2)) ** 2
    miss = 1 - level ** (1 / gaps)
    squared = (1 + 1 / gain) * (np.log1p(gain) - 2 * np.log(miss))
    return np.maximum(np.sqrt(squared), joint_z(level, gaps))


def with_tails(z: Floats, factor: float) -> Floats:
    """The z of an interval whose tails are this many times as large."""
    return -ndtri(np.minimum(factor * ndtr(-z), 0.49))


def equal_tailed(draws: Floats, z: Floats | float) -> Floats:
    """The bounds of the draws that are defined: [interval, draw]. Leading axes of z come after the bounds' first."""
    ordered = np.sort(draws, axis=1)  # NaN goes last
    defined = ~np.isnan(ordered)
    count, each = defined.sum(axis=1), np.arange(len(draws))
    reached = np.minimum(z, _FARTHEST_QUANTILE)
    tail = (ndtr(-reached) * count).astype(int)
    low, high = ordered[each, tail], ordered[each, count - 1 - tail]
    median = (ordered[each, count // 2] + ordered[each, (count - 1) // 2]) / 2
    mean = np.clip(ordered.sum(axis=1, where=defined) / np.maximum(count, 1), ordered[:, 0], ordered[each, count - 1])
    stretch = z / reached - 1
    return np.array(np.broadcast_arrays(mean, low - stretch * (median - low), high + stretch * (high - median)))


def guarded(by_score: Floats, by_labels: Floats, z: Floats) -> Floats:
    """From BC's draws and BB's. Each end stays between two of BB's, so the score never overrules the labels."""
    reaches = np.array([np.ones_like(z), with_tails(z, SETTINGS.guard), with_tails(z, SETTINGS.leash)])
    bc, (near, inner, outer) = equal_tailed(by_score, z), equal_tailed(by_labels, reaches).swapaxes(0, 1)
    least, most = np.array([near[LOW], outer[LOW], inner[HIGH]]), np.array([near[HIGH], inner[LOW], outer[HIGH]])
    bounds = np.where(np.isnan(least), bc, np.clip(bc, least, most))
    bounds[MEAN] = np.clip(bounds[MEAN], bounds[LOW], bounds[HIGH])
    return bounds


def hull(bounds: Floats, *others: Floats) -> Floats:
    """The first bounds, widened to hold the others."""
    low, high = np.fmin.reduce([each[LOW] for each in (bounds, *others)]), bounds[HIGH]
    high = np.fmax.reduce([high, *(each[HIGH] for each in others)])
    return np.where(np.isnan(bounds[MEAN]), np.nan, [bounds[MEAN], low, high])


def widths(bounds: Floats) -> Floats:
    """0 where an interval is undefined."""
    return np.fmax(bounds[HIGH] - bounds[LOW], 0)
