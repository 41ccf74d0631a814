"""A gap between two groups, as a function of the error rates in their cells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# No row is taken as surer than this, or an overconfident score would leave its rows unsampled.
LEAST_RISK = 0.03
# A normal interval means little on fewer labels.
LEAST_LABELS = 10


@dataclass(frozen=True, eq=False)
class Cell:
    """One group's rows with one prediction."""

    group: int  # 0 for the reference
    predicted: object
    wrong: np.ndarray  # 1 where the prediction is wrong
    risk: np.ndarray  # the chance of that, from all that is known without labels
    proxies: np.ndarray  # (rows, sources): the same from each source alone

    def __len__(self):
        return len(self.wrong)

    @property
    def spread(self):
        return np.sqrt(self.risk * (1 - self.risk))


def cells_of(group, predicted, wrong, risk, proxies):
    risk = LEAST_RISK + (1 - 2 * LEAST_RISK) * risk
    return [
        Cell(side, value, wrong[rows].astype(float), risk[rows], proxies[rows])
        for side in (0, 1)
        for value in np.unique(predicted)
        if (rows := (group == side) & (predicted == value)).any()
    ]


def capped(weights, total, limits):
    """Shares of the total in proportion to the weights, but none over its limit."""
    full = np.zeros(len(weights), bool)
    while not full.all():
        shares = np.where(full, limits, weights * (total - limits[full].sum()) / weights[~full].sum())
        if (shares <= limits).all():
            return shares
        full |= shares > limits
    return limits


@dataclass(frozen=True)
class Gap:
    name: str
    cells: list[Cell]
    metric: str
    width: float  # the target

    @cached_property
    def sizes(self):
        return np.array([len(cell) for cell in self.cells])

    @cached_property
    def groups(self):
        return np.array([cell.group for cell in self.cells])

    @cached_property
    def true_errors(self):
        return np.array([cell.wrong.mean() for cell in self.cells])

    def at(self, errors):
        """The gap at these error rates, and its slope in each."""
        groups, sizes = self.groups, self.sizes
        # What a right row and a wrong row add to the rate's denominator. Right rows alone make its numerator.
        if self.metric == "tpr":
            right = np.array([float(cell.predicted) for cell in self.cells])
            wrong = 1 - right
        else:
            right = wrong = np.ones(len(sizes))
        parts = np.bincount(groups, sizes * (1 - errors) * right)
        wholes = np.maximum(parts + np.bincount(groups, sizes * errors * wrong), 1e-9)
        rates = parts / wholes
        slopes = -sizes * (right * (1 - rates[groups]) + wrong * rates[groups]) / wholes[groups]
        return rates[1] - rates[0], np.where(groups == 1, slopes, -slopes)

    def variance(self, shares):
        """Of the gap's estimate, from a random sample of this size in each cell."""
        errors = self.true_errors
        return self.at(errors)[1] ** 2 @ (errors * (1 - errors) * (1 / shares - 1 / self.sizes))

    def allot(self, labels):
        """Labels for each cell, by the best of three rules: Neyman's on the scores, equal groups, or equal cells."""
        _, slopes = self.at(np.array([cell.risk.mean() for cell in self.cells]))
        neyman = np.abs(slopes) * [cell.spread.mean() for cell in self.cells]
        by_group = self.sizes / np.bincount(self.groups, self.sizes)[self.groups]
        rules = (np.maximum(neyman, 1e-9), by_group, np.ones(len(self.cells)))
        splits = [capped(weights, labels, self.sizes).round() for weights in rules]
        return min((split.clip(LEAST_LABELS, self.sizes).astype(int) for split in splits), key=self.variance)
