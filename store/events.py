"""The trail: everything that anyone did, in order. Events are added and never changed."""

from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from store.connection import Connection


class Kind(StrEnum):
    ANSWER = "answer"
    LATER = "later"
    DECISION = "decision"
    UNDO = "undo"
    WITHDRAW = "withdraw"
    RESTORE = "restore"
    AMEND = "amend"


class Event(NamedTuple):
    who: str
    kind: str
    row: int | None = None
    label: int | None = None  # of an answer or a decision: 1, 0, or None for cannot tell
    drawn: bool = False  # the row was drawn at random
    via: str = "blind"  # blind, live (with the posteriors in view) or import
    note: str = ""  # free text; for withdraw and restore the annotator; for amend, JSON
    undoes: int | None = None
    at: str = ""  # ISO 8601, UTC; set when the event is stored, like its number
    number: int = 0


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Events:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def after(self, number: int) -> list[Event]:
        found = self._connection.read(
            f"SELECT {', '.join(Event._fields)} FROM events WHERE number > ? ORDER BY number", [number]
        )
        return list(map(Event._make, found))

    def add(self, events: Iterable[Event]) -> None:
        columns, at = Event._fields[:-1], timestamp()
        self._connection.db.conn.executemany(
            f"INSERT INTO events ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
            (event._replace(at=at)[:-1] for event in events),
        )
