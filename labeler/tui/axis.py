"""An axis on character cells, whose ticks are round numbers and a whole number of cells apart."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from labeler.stats.arrays import Floats

# Even ticks leave some cells unused. The closest ticks win that use this share of them.
_FULL_ENOUGH = 0.85


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    cells: int
    step: float  # from one tick to the next, in the data's unit
    spacing: int  # the same, in cells
    zero: int  # the cell whose middle is 0; it may lie off the axis

    @classmethod
    def fit(cls, low: float, high: float, cells: int, least_spacing: int) -> Self:
        """An axis that holds `low` to `high`."""
        span = high - low
        power = 10.0 ** math.floor(math.log10(span))
        steps = [power * factor for factor in (0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10)]
        spacings = {step: math.floor((cells - 1) * step / span) for step in steps}
        roomy = [step for step in steps if spacings[step] >= least_spacing] or steps[-1:]
        usable = [step for step in roomy if step <= span / 2] or roomy[:1]  # two ticks at least, where they fit
        step = max(usable, key=lambda step: min(spacings[step] / step * span / cells, _FULL_ENOUGH))
        scale = spacings[step] / step
        indent = math.floor((cells - 1 - span * scale) / 2) if low else 0  # half of the unused cells
        return cls(low, high, cells, step, spacings[step], indent - math.floor(low * scale + 0.5))

    def place(self, values: ArrayLike) -> Floats:
        """In cells from the axis's start: cell k reaches from k to k + 1."""
        return np.asarray(values, float) / self.step * self.spacing + self.zero + 0.5

    def cell(self, value: float) -> int:
        return min(max(math.floor(self.place(value)), 0), self.cells - 1)

    @property
    def ticks(self) -> dict[int, str]:
        """Each tick's label, by its cell."""
        counts = range(math.ceil(self.low / self.step), math.floor(self.high / self.step) + 1)
        return {self.zero + count * self.spacing: f"{count * self.step:,.10g}".replace("-", "−") for count in counts}

    def labels(self, indent: int) -> str:
        """The line under a level axis that starts `indent` cells in. A label that does not fit is left out."""
        line = ""
        for cell, label in self.ticks.items():
            start = indent + cell - len(label) // 2
            if start >= (len(line) + 1 if line else 0) and start + len(label) <= indent + self.cells:
                line = line.ljust(start) + label
        return line
