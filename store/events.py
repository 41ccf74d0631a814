"""The trail: everything that anyone did, in order. Events are added and never changed."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from store.connection import Connection
from store.picks import DRAW_COLUMNS, Draw


class Kind(StrEnum):
    ANSWER = "answer"
    LATER = "later"
    DECISION = "decision"
    UNDO = "undo"
    WITHDRAW = "withdraw"
    RESTORE = "restore"
    AMEND = "amend"
    MODEL = "model"
    JUDGE = "judge"


class Event(NamedTuple):
    who: str
    kind: str
    row: int | None = None
    label: int | None = None  # of an answer or a decision: 1, 0 or a class's number; None is cannot tell
    via: str = "blind"  # blind, live (with the posteriors in view), import or judge
    note: str = ""
    draw: Draw | None = None  # the pick that drew the row
    sample: str | None = None  # for a row that no pick drew: random, as its importer declared, or carried
    again: bool = False  # a blind repeat, which stands beside this person's earlier answer and does not replace it
    undoes: int | None = None
    subject: str | None = None  # whom or what it is about: an annotator, a model, or a judge's language model
    changes: dict[str, Any] | None = None  # of an amendment: the options and their new values
    prompt: str | None = None  # of a judge
    at: str = ""  # ISO 8601, UTC; set when the event is stored, unless it was carried from an earlier audit
    number: int = 0

    @property
    def about(self) -> int:
        """The row of an event that has one."""
        assert self.row is not None
        return self.row

    @property
    def drawn(self) -> bool:
        """Whether the row was drawn at random."""
        return self.draw is not None or self.sample is not None


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


_READ = f"""
SELECT events.who, kind, events.row, label, via, note, sample, again, undoes, subject, changes, prompt, events.at,
    events.number, {DRAW_COLUMNS}
FROM events LEFT JOIN picks ON picks.number = pick WHERE events.number > ? ORDER BY events.number"""
_ADD = """
INSERT INTO events (who, kind, row, label, via, note, pick, sample, again, undoes, subject, changes, prompt, at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""


class Events:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def after(self, number: int) -> list[Event]:
        return [_event(*found) for found in self._connection.read(_READ, [number])]

    def add(self, events: Iterable[Event]) -> None:
        now = timestamp()
        self._connection.db.executemany(_ADD, [_values(event, now) for event in events])


def _event(*found: Any) -> Event:
    who, kind, row, label, via, note, sample, again, undoes, subject, changes, prompt, at, number, *draw = found
    drawn = None if draw[0] is None else Draw(*draw)
    amended = changes and json.loads(changes)
    return Event(
        who, kind, row, label, via, note, drawn, sample, bool(again), undoes, subject, amended, prompt, at, number
    )


def _values(event: Event, now: str) -> tuple[Any, ...]:
    said = (event.who, event.kind, event.row, event.label, event.via, event.note)
    how = (event.draw and event.draw.pick, event.sample, event.again, event.undoes)
    return (*said, *how, event.subject, event.changes and json.dumps(event.changes), event.prompt, event.at or now)
