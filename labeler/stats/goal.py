"""What the statistics need of a plan."""

from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Floats
from labeler.stats.intervals import Interval, joint_z, sequential_z


@dataclass(frozen=True)
class Goal:
    metrics: tuple[str, ...]
    groups: int
    reference: int
    level: float = 0.95
    width: float | None = None
    tolerance: float | None = None
    scope: str = "pool"
    budget: int | None = None
    strategy: str = "active"

    @property
    def others(self) -> list[int]:
        return [group for group in range(self.groups) if group != self.reference]

    @property
    def gaps(self) -> list[tuple[str, int]]:
        """The metric and group of each gap. Every array with an axis of gaps is in this order."""
        return [(metric, group) for metric in self.metrics for group in self.others]

    def z(self, spread: Floats) -> Floats:
        """How far intervals reach, for gaps with these standard deviations."""
        if self.tolerance is None:
            return np.full(np.shape(spread), joint_z(self.level, len(self.gaps)))
        return sequential_z(self.level, len(self.gaps), spread)

    def verdict(self, gap: Interval) -> str:
        assert self.tolerance is not None
        edge = self.tolerance + 1e-12  # a gap of exactly the tolerance is within it, however it was rounded
        if -edge <= gap.low and gap.high <= edge:
            return "within"
        return "beyond" if gap.low > edge or gap.high < -edge else "undecided"
