"""From draws to credible intervals."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low
