"""The seeded order of the rows. Every cell of every question hands out its rows in it, so questions share labels."""

import zlib
from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints


def shuffled(rows: int, seed: int) -> Ints:
    return np.random.default_rng(seed).permutation(rows).astype(np.int32)


def continued(chance: Floats, asked: Bools, seed: int) -> Ints:
    """An order as if an earlier audit, which asked these rows with these chances, had drawn them from its front."""
    uniform = np.random.default_rng([seed, zlib.crc32(chance.tobytes())]).random(len(chance))  # afresh in a chain
    return np.argsort(np.where(asked, uniform * chance, chance + uniform * (1 - chance))).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Queues:
    """The rows of all cells, one cell after another, and each cell's in the order."""

    rows: Ints  # [place]
    place: Ints  # [row]
    start: Ints  # [cell]
    size: Ints  # [cell]

    @classmethod
    def of(cls, order: Ints, cell: Ints, size: Ints) -> "Queues":
        rows = order[np.argsort(cell[order], kind="stable")]
        place = np.empty_like(rows)
        place[rows] = np.arange(len(rows), dtype=rows.dtype)
        return cls(rows, place, np.cumsum(size) - size, size)

    def heads(self, asked: Ints) -> Ints:
        """How many rows come before each cell's first unasked one."""
        places = np.sort(self.place[asked])
        run = places - np.arange(len(places))  # the same along a run of neighbors
        first = np.searchsorted(places, self.start)
        return np.clip(np.searchsorted(run, self.start - first, "right") - first, 0, self.size)

    def first_free(self, cell: int, taken: Ints, count: int) -> tuple[Ints, Floats]:
        """The cell's first rows that are not taken, and its reach once each is handed out."""
        ranks = self.place[taken] - self.start[cell]
        ranks = ranks[(ranks >= 0) & (ranks < self.size[cell])]
        free = np.ones(min(len(ranks) + count, self.size[cell]), bool)
        free[ranks[ranks < len(free)]] = False
        found = np.flatnonzero(free)[:count]
        return self.rows[self.start[cell] + found], (found + 1) / self.size[cell]
