"""What the events add up to: the answer that counts for each row, and what is still owed."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from labeler.errors import InputError
from labeler.plan import Plan
from labeler.printable import quoted
from labeler.stats.counts import Answer
from store import Event, Kind


@dataclass(frozen=True)
class Amendment:
    option: str
    old: float | None
    new: float | None
    labels: int  # how many there were at the time
    by: str
    at: str  # ISO 8601, UTC


@dataclass(frozen=True)
class RowState:
    opinions: dict[str, Event]  # each annotator's latest answer, in the order that they first answered
    decision: Event | None
    put_off_by: tuple[str, ...]
    drawn: bool

    @classmethod
    def of(cls, events: list[Event]) -> "RowState":
        return cls(
            opinions={event.who: event for event in events if event.kind == Kind.ANSWER},
            decision=next((event for event in reversed(events) if event.kind == Kind.DECISION), None),
            put_off_by=tuple(event.who for event in events if event.kind == Kind.LATER),
            drawn=any(event.drawn for event in events),
        )

    @property
    def labels(self) -> list[Event]:
        return [event for event in self.opinions.values() if event.label is not None]

    @property
    def counted(self) -> Event | None:
        """The lead's decision, or else the first yes or no, or else a cannot-tell."""
        return self.decision or next(iter(self.labels or self.opinions.values()), None)

    @property
    def answer(self) -> Answer:
        if (counted := self.counted) is None:
            return Answer.OPEN
        return Answer.CANNOT_TELL if counted.label is None else Answer.of(bool(counted.label), known=not self.drawn)


_UNTOUCHED = RowState.of([])


class Ledger:
    """Each event costs the same however many came before it, except a withdrawal."""

    def __init__(self, plan: Plan, in_overlap: Callable[[int], bool]) -> None:
        self.plan, self._in_overlap = plan, in_overlap
        self.events: list[Event] = []
        self.amendments: list[Amendment] = []
        self.withdrawn: set[str] = set()
        # Events about rows that have not been undone, by their number.
        self.by_annotator: dict[str, dict[int, Event]] = defaultdict(dict)
        self.by_row: dict[int, list[Event]] = defaultdict(list)
        self.labels = 0
        # These are ordered sets of rows, oldest first.
        self.answered: dict[int, None] = {}
        self.put_off: dict[int, None] = {}
        self.disputed: dict[int, None] = {}
        self.want_second: dict[str, dict[int, None]] = defaultdict(dict)  # by who answered first
        self._states: dict[int, RowState] = {}

    @property
    def last_number(self) -> int:
        return self.events[-1].number if self.events else 0

    def state(self, row: int) -> RowState:
        return self._states.get(row, _UNTOUCHED)

    def refuse_withdrawn(self, who: str) -> None:
        if who in self.withdrawn:
            raise InputError(f"The labels of {quoted(who)} are withdrawn, so new ones would not count. Ask the lead.")

    def apply(self, events: Iterable[Event]) -> list[int]:
        """Take in new events, and return the rows that they touch."""
        touched = []
        for event in events:
            self.events.append(event)
            for row in self._apply(event):
                self._settle(row)
                touched.append(row)
        return list(dict.fromkeys(touched))

    def _apply(self, event: Event) -> list[int]:
        if event.kind == Kind.AMEND:
            for option, new in json.loads(event.note).items():
                old = getattr(self.plan, option) or None
                self.amendments.append(Amendment(option, old, new or None, self.labels, event.who, event.at))
                self.plan = replace(self.plan, **{option: new})
            return []
        if event.kind in (Kind.WITHDRAW, Kind.RESTORE):
            (self.withdrawn.add if event.kind == Kind.WITHDRAW else self.withdrawn.discard)(event.note)
            return [own.row for own in self.by_annotator[event.note].values() if own.row is not None]
        assert event.row is not None
        if event.undoes is not None:
            self.by_row[event.row].remove(self.by_annotator[event.who].pop(event.undoes))
        else:
            self.by_annotator[event.who][event.number] = event
            self.by_row[event.row].append(event)
        return [event.row]

    def _settle(self, row: int) -> None:
        old = self.state(row)
        self._states[row] = new = RowState.of([event for event in self.by_row[row] if event.who not in self.withdrawn])
        counted, was = new.counted, old.counted
        self.labels += (counted is not None and counted.label is not None) - (was is not None and was.label is not None)
        self.put_off.pop(row, None)  # put off again, it goes to the back
        _keep(self.put_off, row, counted is None and bool(new.put_off_by))
        _keep(self.answered, row, counted is not None)
        _keep(self.disputed, row, new.decision is None and len({event.label for event in new.labels}) > 1)
        for who in old.opinions:
            self.want_second[who].pop(row, None)
        if len(new.opinions) == len(new.labels) == 1 and new.drawn and not new.decision and self._in_overlap(row):
            self.want_second[new.labels[0].who][row] = None


def _keep(rows: dict[int, None], row: int, member: bool) -> None:
    if member:
        rows[row] = None
    else:
        rows.pop(row, None)
