"""The cells of a question, which are fixed before its first label.

A block is the rows of one group and one side, and a cell is one band of a block. Bands are cut once for each blend of
the score and its helpers, so cell tables have the axes [blend, group, side, band].
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.sample.blends import blends
from labeler.stats.settings import SETTINGS

# Bands are cut on a histogram of the log-odds with this many steps, which needs no sort.
_STEPS = 2048


@dataclass(frozen=True, eq=False)
class Cells:
    cell: Ints  # [blend, row]: a flat index into [group, side, band]
    size: Ints  # rows in each cell; unused bands have none
    odds: Floats  # the log-odds of each cell's mean score
    blends: Floats  # [blend, predictor]

    @classmethod
    def cut(cls, group: Ints, groups: int, side: Ints | Bools, predictors: Sequence[Floats], sides: int = 2) -> "Cells":
        """`group` holds codes below `groups`. The predictors are log-odds, the model's own first."""
        chances, weights = [expit(odds) for odds in predictors], blends(len(predictors))
        block, shape = sides * group.astype(np.int32) + side, (groups, sides, SETTINGS.bands)
        cells, sizes, means = [], [], []
        for blend in weights:
            chance = np.sum([weight * each for weight, each in zip(blend, chances, strict=True) if weight], axis=0)
            cell = block * SETTINGS.bands + _bands(logit(chance), block, groups * sides)
            size, total = (np.bincount(cell, each, np.prod(shape)).reshape(shape) for each in (None, chance))
            cells.append(cell.astype(np.int16 if size.size < 2**15 else np.int32))
            sizes.append(size)
            means.append(np.where(size > 0, total / np.maximum(size, 1), 0.5))
        return cls(np.array(cells), np.array(sizes), logit(np.array(means)), weights)

    @property
    def rows(self) -> int:
        return self.cell.shape[1]

    def group_of(self, rows: Ints | int | slice = slice(None)) -> Ints:
        return self.cell[0, rows] // self.size[0, 0].size

    def side_of(self, rows: Ints | int | slice = slice(None)) -> Ints:
        return self.cell[0, rows] // self.size.shape[-1] % self.size.shape[-2]

    def odds_of(self, blend: int) -> Floats:
        """Each row's log-odds, as coarse as its cell."""
        return self.odds[blend].ravel()[self.cell[blend]]


def _bands(odds: Floats, block: Ints, blocks: int) -> Ints:
    """Each row's band within its block. Half of the cuts follow the rows and half their doubt, √(p(1 − p))."""
    low, span = float(odds.min()), max(float(np.ptp(odds)), 1e-9)
    step = block * _STEPS + ((odds - low) * ((_STEPS - 1) / span)).astype(np.int32)
    rows = np.bincount(step, minlength=blocks * _STEPS).reshape(blocks, _STEPS)
    doubt = rows / np.cosh(np.linspace(low, low + span, _STEPS) / 2)
    mass = sum(each / np.maximum(each.sum(axis=1, keepdims=True), 1e-300) for each in (rows, doubt)) / 2
    count = np.clip(rows.sum(axis=1, keepdims=True) // SETTINGS.rows_per_band, 1, SETTINGS.bands)
    band = np.minimum(((np.cumsum(mass, axis=1) - mass / 2) * count).astype(np.int32), count - 1)
    return band.ravel()[step]  # equal scores share a step, and so a band
