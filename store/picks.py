"""Every row that was handed out: to whom, when and why."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from store.connection import Connection

DRAW_COLUMNS = "picks.number, picks.question, picks.blend, picks.reach"


class Draw(NamedTuple):
    """How a row came into the sample."""

    pick: int
    question: int | None  # None for a row that was next in a plain random order
    blend: int
    reach: float  # the share of its cell that had been handed out, with this row


class Handout(NamedTuple):
    row: int
    who: str
    reason: str
    question: int | None = None  # these three are None where the row had been drawn before
    blend: int | None = None
    reach: float | None = None


class Picks:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, handouts: Iterable[Handout], at: str) -> None:
        sql = "INSERT INTO picks (row, who, reason, question, blend, reach, at) VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._connection.db.executemany(sql, [(*each, at) for each in handouts])

    def draws(self, rows: Sequence[int]) -> dict[int, Draw]:
        """The pick that first drew each of these rows, if one did."""
        found = self._connection.read(
            f"SELECT picks.row, {DRAW_COLUMNS} FROM json_each(?) CROSS JOIN picks ON picks.row = value "
            "WHERE reach IS NOT NULL ORDER BY picks.number DESC",
            [json.dumps(list(rows))],
        )
        return {row: Draw(*draw) for row, *draw in found}

    def reason(self, row: int, who: str) -> str | None:
        """Why this person last got this row."""
        sql = "SELECT reason FROM picks WHERE row = ? AND who = ? ORDER BY number DESC LIMIT 1"
        return next((reason for (reason,) in self._connection.read(sql, [row, who])), None)
