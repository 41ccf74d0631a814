"""Who labeled, how fast and how well: the part of a `Status` that is about the annotators."""

from dataclasses import dataclass, field

from labeler.labeling.ledger import Amendment
from labeler.stats.intervals import Interval


@dataclass(frozen=True)
class Agreement:
    """How often two people gave the same answer to one row."""

    pairs: int = 0
    rate: Interval | None = None


@dataclass(frozen=True)
class Errors:
    """How often some answers part from the standard."""

    checked: int = 0
    wrong: int = 0
    unresolved: int = 0  # contradicted, and tied or upheld only by their author; if more than `wrong`, there is no rate
    rate: Interval | None = None  # of all those answers: checks favor the doubtful ones, and this allows for that
    stands_out: bool = False  # as worse than the other annotators, or the other groups


@dataclass(frozen=True)
class Annotator:
    name: str
    role: str  # annotator, expert or judge
    labels: int
    live_labels: int  # given with the posteriors in view
    cannot_tell: int
    seconds_per_label: float | None
    agreement: Agreement
    errors: Errors
    errors_by_group: dict[str, Errors]
    withdrawn: bool


@dataclass(frozen=True)
class Judge:
    name: str
    llm: str  # the language model, or the function
    prompt: str | None
    at: str  # ISO 8601, UTC


@dataclass(frozen=True)
class Team:
    annotators: tuple[Annotator, ...] = ()
    judges: tuple[Judge, ...] = ()
    agreement: Agreement = Agreement()
    agreement_by_group: dict[str, Agreement] = field(default_factory=dict)
    errors_by_group: dict[str, Errors] = field(default_factory=dict)
    disagreements: int = 0  # rows on which people differ, and that neither the lead nor an expert has decided
    ties: int = 0  # those of them that have no majority, and so no label
    asked_twice: int = 0  # rows that were checked by the very person who first answered them
    put_off: int = 0  # rows that must be answered before the audit may stop
    seconds_per_label: float | None = None  # the whole team's current pace
    amendments: tuple[Amendment, ...] = ()
