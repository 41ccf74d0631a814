"""What is put to the labels: a model's cells, some groups, a metric and a target."""

from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Floats, Ints
from labeler.stats.goal import Goal
from labeler.stats.sample.cells import Cells


@dataclass(frozen=True, eq=False)
class Question:
    cells: Cells
    goal: Goal
    yes: int | Ints = 1  # the label that is a positive, for all rows or for each
    no: Ints | None = None  # where two models of several classes are compared: the old one's class for each row

    def truth(self, rows: Ints, labels: Ints) -> Floats:
        """1 for a positive and 0 for a negative. Where two models differ and both are wrong, it is a half."""
        yes = self.yes if isinstance(self.yes, int) else self.yes[rows]
        if self.no is None:
            return (labels == yes).astype(float)
        return np.where(labels == yes, 1, (labels != self.no[rows]) * (yes != self.no[rows]) / 2)
