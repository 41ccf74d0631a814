"""What the labels say about each cell. Every posterior is a function of these counts alone."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from labeler.stats.arrays import Floats, Ints


class Answer(IntEnum):
    """What counts for a row. A known label was not drawn at random, so it speaks for no other row."""

    OPEN = 0
    NO = 1
    YES = 2
    CANNOT_TELL = 3
    KNOWN_NO = 4
    KNOWN_YES = 5

    @classmethod
    def of(cls, label: bool, known: bool = False) -> "Answer":
        if known:
            return cls.KNOWN_YES if label else cls.KNOWN_NO
        return cls.YES if label else cls.NO


@dataclass(frozen=True, eq=False)
class Counts:
    """The rows of each cell by their answer."""

    table: Floats  # [answer, blend, group, prediction, band]

    @property
    def labels(self) -> Floats:
        """Labels of rows that were drawn at random."""
        return self.table[Answer.NO] + self.table[Answer.YES]

    @property
    def positives(self) -> Floats:
        """The positives among those."""
        return self.table[Answer.YES]

    @property
    def open(self) -> Floats:
        """Rows that can still be asked."""
        return self.table[Answer.OPEN]

    @property
    def unknown(self) -> Floats:
        return self.table[Answer.OPEN] + self.table[Answer.CANNOT_TELL]

    def by_block(self, *answers: Answer) -> Floats:
        """Rows with one of these answers, or all rows: [group, prediction]."""
        return self.table[list(answers) or slice(None), 0].sum(axis=(0, -1))

    def with_cannot_tell_as(self, positive: Ints) -> "Counts":
        """The counts had every cannot-tell row been answered, as 1 or 0 by block: [group, prediction]."""
        table = self.table.copy()
        table[Answer.YES] += table[Answer.CANNOT_TELL] * positive[:, :, np.newaxis]
        table[Answer.NO] += table[Answer.CANNOT_TELL] * (1 - positive[:, :, np.newaxis])
        table[Answer.CANNOT_TELL] = 0
        return Counts(table)
