"""What the answers are measured against."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Standard:
    name: str = "unchecked"  # or one annotator, panel or expert
    doubts_people: bool = False  # whether a person's single answer may be wrong; a judge's always may
    judges: frozenset[int] = frozenset()  # the numbers of the annotators that are machines
