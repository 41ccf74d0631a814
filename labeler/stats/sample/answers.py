"""The answered rows, with how each was drawn and how well it is established. They know nothing of any model."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints

# In place of a label or an answer: cannot tell.
NONE = -1


class Basis(IntEnum):
    """What a row's label rests on."""

    ANSWER = 0  # one person's answer
    JUDGE = 1  # a judge's answer alone
    SETTLED = 2  # the standard
    TIED = 3  # answers that disagree, so it has no label yet
    UNTOLD = 4  # nobody could tell


class Drawn(IntEnum):
    """How a row came to be asked. A pick has the number of its question instead."""

    KNOWN = -1  # by somebody's choice, so it speaks for no other row
    RANDOM = -2  # in a plain random sample
    CARRIED = -3  # by an earlier audit


class Entry(NamedTuple):
    label: int
    basis: int = Basis.SETTLED
    first: int = NONE  # the first answer
    by: int = NONE  # the number of whoever gave it; NONE if it needed no check
    drawn: int = Drawn.KNOWN
    blend: int = 0  # of the cell that it was picked from
    reach: float = 0.0  # the share of that cell that had been handed out, with this row


@dataclass(frozen=True, eq=False)
class Answers:
    """Sorted by row, so that no figure depends on the order in which they came."""

    rows: Ints
    table: Floats  # [field of an entry, answered row]

    @classmethod
    def none(cls) -> "Answers":
        return cls(np.zeros(0, np.intp), np.zeros((len(Entry._fields), 0)))

    @classmethod
    def random_sample(cls, rows: Ints, labels: Ints) -> "Answers":
        """`rows` is sorted."""
        table = np.repeat(np.array(Entry(0, drawn=Drawn.RANDOM))[:, np.newaxis], len(rows), axis=1)
        table[:2] = labels, np.where(labels == NONE, Basis.UNTOLD, Basis.SETTLED)
        return cls(rows, table)

    def updated(self, entries: Mapping[int, Entry | None]) -> "Answers":
        """With these rows set, or with None taken out."""
        new = {row: entry for row, entry in entries.items() if entry is not None}
        kept = self.where(~self.among(np.fromiter(entries, np.intp)))
        rows = np.concatenate([kept.rows, np.fromiter(new, np.intp)])
        table = np.concatenate([kept.table, np.array([*new.values()], float).reshape(-1, len(self.table)).T], axis=1)
        order = np.argsort(rows, kind="stable")
        return Answers(rows[order], table.take(order, axis=1))

    def among(self, rows: Ints) -> Bools:
        """Which of the answered rows are among these."""
        at = np.searchsorted(self.rows, rows)
        inside = at < len(self.rows)
        found = np.zeros(len(self.rows), bool)
        found[at[inside][self.rows[at[inside]] == rows[inside]]] = True
        return found

    def where(self, chosen: Bools) -> "Answers":
        return self if chosen.all() else Answers(self.rows[chosen], self.table[:, chosen])

    @cached_property
    def _whole_numbers(self) -> Ints:
        return self.table[:-1].astype(np.intp)

    label = property(lambda self: self._whole_numbers[0])
    basis = property(lambda self: self._whole_numbers[1])
    first = property(lambda self: self._whole_numbers[2])
    by = property(lambda self: self._whole_numbers[3])
    drawn = property(lambda self: self._whole_numbers[4])
    blend = property(lambda self: self._whole_numbers[5])
    reach = property(lambda self: self.table[6])

    @cached_property
    def labeled(self) -> Bools:
        return self.label != NONE

    @cached_property
    def counts_as_labeled(self) -> Bools:
        """A tie has no label yet, but it is paid for."""
        return self.labeled | (self.basis == Basis.TIED)
