"""What the statistics need of a plan."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.intervals import HIGH, LOW, joint_z, sequential_z
from labeler.stats.metrics import METRICS, Tally, rates

# A gap of exactly the tolerance is within it, however it was rounded.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Goal:
    metrics: tuple[str, ...]
    reference: int
    others: tuple[int, ...]  # the groups whose gaps are asked for
    together: int = 1  # the intervals that must hold at once
    level: float = 0.95
    width: float | None = None
    tolerance: float | None = None
    ratio: float | None = None  # a tolerance on the ratio of rates, below 1
    worse_only: bool = False
    yes_is: str | None = None  # good or bad, for the person
    scope: str = "pool"
    budget: int | None = None
    strategy: str = "active"

    @property
    def gaps(self) -> list[tuple[str, int]]:
        """The metric and group of each gap. Every array with an axis of gaps is in this order."""
        return [(metric, group) for metric in self.metrics for group in self.others]

    @property
    def judges(self) -> bool:
        """Whether gaps get a verdict."""
        return self.tolerance is not None or self.ratio is not None

    @property
    def has_target(self) -> bool:
        return self.judges or self.width is not None

    def z(self, spread: Floats) -> Floats:
        """How far intervals reach, for gaps with these standard deviations."""
        if self.judges:
            return sequential_z(self.level, self.together, spread)
        return np.full(np.shape(spread), joint_z(self.level, self.together))

    def pairs(self, tally: Tally) -> Floats:
        """The two rates of each gap, the group's and the reference's: [2, gap, ...]."""
        by_metric = np.array([rates(metric, tally) for metric in self.metrics])
        return by_metric[self._metric_of_gap, self.groups_of_gap]

    def differences(self, tally: Tally) -> Floats:
        own, reference = self.pairs(tally)
        return own - reference

    def compared(self, rate: Floats) -> Floats:
        """The share that a ratio is of: the rate, or the rest where the plan says that those fare better. [gap, ...]"""
        return np.where(self.flipped, 1 - rate.T, rate.T).T

    @cached_property
    def groups_of_gap(self) -> Ints:
        """[(its group, the reference), gap]"""
        return np.array([[group for _, group in self.gaps], [self.reference] * len(self.gaps)], np.intp)

    @cached_property
    def _metric_of_gap(self) -> Ints:
        return np.repeat(np.arange(len(self.metrics)), len(self.others))

    @cached_property
    def _higher_is_favorable(self) -> Bools:
        return np.array([METRICS[metric].higher_is_favorable(self.yes_is) for metric, _ in self.gaps], bool)

    @cached_property
    def flipped(self) -> Bools:
        return ~self._higher_is_favorable & (self.yes_is is not None)

    @cached_property
    def limits(self) -> Floats:
        """The least and the most that each gap, or with `ratio` each ratio, may be: [2, gap]."""
        ends = (self.ratio, 1 / self.ratio) if self.ratio else (-(self.tolerance or 0), self.tolerance or 0)
        limits = np.repeat(np.array(ends, float)[:, np.newaxis], len(self.gaps), axis=1)
        if self.worse_only:
            low_harms = self._higher_is_favorable | (self.flipped & (self.ratio is not None))
            limits[1, low_harms], limits[0, ~low_harms] = np.inf, -np.inf
        return limits

    def edges(self, reference_rate: Floats) -> Floats:
        """The limits as gaps, were the reference's rate this: [2, gap, ...]."""
        limits = self.limits.reshape(*self.limits.shape, *[1] * (reference_rate.ndim - 1))
        if self.ratio is None:
            return limits
        sign = np.where(self.flipped, -1, 1).reshape(limits.shape[1:])
        return np.sort(sign * (limits - 1) * np.fmax(self.compared(reference_rate), _ROUNDING), axis=0)

    def verdicts(self, bounds: Floats) -> list[str]:
        """From the bounds of the gaps, or with `ratio` of the ratios."""
        least, most = self.limits[0] - _ROUNDING, self.limits[1] + _ROUNDING
        within, beyond = (least <= bounds[LOW]) & (bounds[HIGH] <= most), (bounds[LOW] > most) | (bounds[HIGH] < least)
        return np.select([within, beyond], ["within", "beyond"], "undecided").tolist()
