"""The cells of a pool and the seeded order of its rows. Both are fixed before the first label.

A block is the rows of one group and one prediction, and a cell is one band of a block. Bands are cut once for each
blend of the score and its helpers, so cell tables have the axes [blend, group, prediction, band].
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.special import expit, logit

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.chances import blend, blends, log_odds

BANDS = 8
# A small block gets fewer bands, so that each has about this many rows.
ROWS_PER_BAND = 10


@dataclass(frozen=True, eq=False)
class Design:
    order: Ints  # the rows, shuffled; every cell gives up its rows in this order
    cell: Ints  # [blend, row]: a flat index into [group, prediction, band]
    size: Ints  # rows in each cell; unused bands have none
    odds: Floats  # the log-odds of each cell's mean score
    blends: Floats  # [blend, predictor]

    @classmethod
    def cut(cls, group: Ints, groups: int, predicted: Bools, score: Floats, helpers: Floats, seed: int) -> "Design":
        """Cut a pool into cells. `group` holds codes below `groups`, and `helpers` is [helper, row]."""
        predictors = np.array([log_odds(np.asarray(column, float), predicted) for column in (score, *helpers)])
        weights = blends(len(predictors))
        block = (2 * group.astype(np.int16) + predicted).astype(np.int16)
        shape = (groups, 2, BANDS)
        cells, sizes, means = [], [], []
        for weight in weights:
            odds = blend(predictors, weight)
            cell = block * BANDS + _bands(odds, block)
            size = np.bincount(cell, minlength=np.prod(shape))
            total = np.bincount(cell, expit(odds), np.prod(shape))
            cells.append(cell)
            sizes.append(size.reshape(shape))
            means.append(np.where(size > 0, total / np.maximum(size, 1), 0.5).reshape(shape))
        return cls(shuffled(len(group), seed), np.array(cells), np.array(sizes), logit(np.array(means)), weights)

    @property
    def rows(self) -> int:
        return len(self.order)

    @property
    def groups(self) -> int:
        return self.size.shape[1]

    def block_of(self, row: int) -> int:
        """2 × its group + its prediction."""
        return int(self.cell[0, row]) // self.size.shape[-1]

    def to_arrays(self) -> dict[str, np.ndarray[Any, Any]]:
        return {part.name: getattr(self, part.name) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray[Any, Any]]) -> "Design":
        return cls(**{part.name: arrays[part.name] for part in fields(cls)})


def shuffled(rows: int, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(rows).astype(np.int32)


def _bands(odds: Floats, block: Ints) -> Ints:
    """Each row's band within its block. Half of the cuts follow the rows and half their doubt, √(p(1 − p))."""
    band = np.zeros(len(odds), np.int16)
    by_block = np.argsort(block, kind="stable")
    for rows in np.split(by_block, np.cumsum(np.bincount(block))[:-1]):
        if len(rows):
            values, index, ties = np.unique(odds[rows], return_inverse=True, return_counts=True)
            doubt = ties / np.cosh(values / 2)
            mass = (ties / len(rows) + doubt / doubt.sum()) / 2
            count = np.clip(len(rows) // ROWS_PER_BAND, 1, BANDS)
            cuts = ((np.cumsum(mass) - mass / 2) * count).astype(int)  # equal scores share a band
            band[rows] = np.unique(cuts, return_inverse=True)[1][index]
    return band
