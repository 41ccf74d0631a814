"""Who labeled, how fast and how well: the part of a `Status` that comes from the events and not from the posteriors."""

from dataclasses import dataclass, field

from labeler.labeling.ledger import Amendment
from labeler.stats.intervals import Interval


@dataclass(frozen=True)
class Agreement:
    """How often two people gave the same answer to one row."""

    pairs: int = 0
    rate: Interval | None = None


@dataclass(frozen=True)
class Annotator:
    name: str
    labels: int
    live_labels: int  # given with the posteriors in view
    cannot_tell: int
    seconds_per_label: float | None
    agreement: Agreement
    withdrawn: bool


@dataclass(frozen=True)
class Team:
    annotators: tuple[Annotator, ...] = ()
    agreement: Agreement = Agreement()
    agreement_by_group: dict[str, Agreement] = field(default_factory=dict)
    disagreements: int = 0  # that wait for the lead
    put_off: int = 0  # rows that must be answered before the audit may stop
    seconds_per_label: float | None = None  # the whole team's current pace
    amendments: tuple[Amendment, ...] = ()
