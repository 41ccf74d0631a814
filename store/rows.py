"""The pool's rows, as text. They never change. Column i of the pool is `c{i}`, so no user's name gets into SQL."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from store.connection import Connection, table

# Rows are read this many at a time, since a read keeps writers waiting.
_BATCH, _PART = 2000, 20_000


class Rows:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def fill(self, columns: int, rows: Iterable[Sequence[Any]]) -> None:
        """Each row is its number from 0, its id and its cells."""
        db = self._connection.db
        for column in range(columns):
            db.execute(f"ALTER TABLE rows ADD COLUMN c{column} TEXT")
        db.executemany(f"INSERT INTO rows VALUES ({', '.join('?' * (columns + 2))})", rows)
        table(db, "rows").create_index(["id"], unique=True)

    def read(self, rows: Sequence[int], columns: Iterable[int] = ()) -> Iterator[tuple[Any, ...]]:
        """The id and these cells of each row, in the order asked for."""
        selected = ", ".join(["rows.id", *(f"c{column}" for column in columns)])
        return self._batches(f"SELECT {selected} FROM json_each(?) JOIN rows ON row = value ORDER BY key", rows)

    def scan(self, columns: Iterable[int]) -> Iterator[list[tuple[Any, ...]]]:
        """Every row, a part at a time. Each part is its ids, and then each of these columns."""
        selected, start = ", ".join(["id", *(f"c{column}" for column in columns)]), 0
        while found := self._connection.read(
            f"SELECT {selected} FROM rows WHERE row >= ? ORDER BY row LIMIT ?", [start, _PART]
        ):
            yield list(zip(*found, strict=True))
            start += _PART

    def columns(self, columns: Sequence[int]) -> Iterator[list[list[str | None]]]:
        """These columns of every row, a part at a time. Each comes as one JSON array, which is quicker than by row."""
        return self._arrays([f"c{column}" for column in columns])

    def ids(self) -> Iterator[list[str]]:
        """Every row's, a part at a time."""
        return (ids for (ids,) in self._arrays(["id"]))

    def _arrays(self, names: Sequence[str]) -> Iterator[list[list[Any]]]:
        selected = ", ".join(f"json_group_array({name})" for name in names)
        [(last,)] = self._connection.read("SELECT max(row) FROM rows")
        for start in range(0, last + 1, _PART):
            [found] = self._connection.read(
                f"SELECT {selected} FROM (SELECT * FROM rows WHERE row >= ? AND row < ? ORDER BY row)",
                [start, start + _PART],
            )
            yield list(map(json.loads, found))

    def find(self, ids: Sequence[str]) -> dict[str, int]:
        """The row of each id that is in the pool."""
        return dict(self._batches("SELECT rows.id, row FROM json_each(?) CROSS JOIN rows ON rows.id = value", ids))

    def _batches(self, sql: str, keys: Sequence[Any]) -> Iterator[Any]:
        for start in range(0, len(keys), _BATCH):
            yield from self._connection.read(sql, [json.dumps(list(keys[start : start + _BATCH]))])
