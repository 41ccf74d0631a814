"""Rows and answers, as an audit hands them out."""

from collections.abc import Mapping
from dataclasses import dataclass

from labeler.printable import one_line

# True or False, or a class's name. None is cannot tell.
Label = bool | str | None


@dataclass(frozen=True)
class Item:
    """A row to label. It holds only what a blind annotator may see."""

    id: str
    fields: Mapping[str, str]  # the shown columns
    question: str
    name: str  # what a screen or a sheet calls the row
    put_off: bool = False  # someone put it off, and the audit cannot stop without it
    classes: tuple[str, ...] = ()  # to pick from; none for yes and no

    @property
    def gist(self) -> str:
        """The start of the row, harmless and on one line."""
        return one_line(" ".join(text[:200] for text in self.fields.values()) or self.name)


@dataclass(frozen=True)
class Opinion:
    """One person's answer to a row."""

    item: Item
    annotator: str
    label: Label
    note: str


@dataclass(frozen=True)
class Why:
    """Why a row was served. A blind annotator must not see this."""

    reason: str  # narrow, probe, random, check, tie, second opinion or put off
    group: str
    predicted: bool | None  # None where a positive is a right answer
    share: float  # of the uncertainty in Δ that comes from that group and prediction


@dataclass(frozen=True)
class Imported:
    new: int
    changed: int  # of the new, those that replace another answer of the same person
    cannot_tell: int  # of the new
    known: int  # of the new, those that were not drawn at random
    unchanged: int
    put_off: int  # rows of the worklist that came back without an answer
    disputed: int  # rows of the file that now have both a yes and a no, and no decision
    skipped: int  # answers to ids that are not in the pool
    column: str  # that the answers were read from
