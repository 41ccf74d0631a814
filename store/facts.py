"""What never changes once it is written, other than the rows: named JSON values and arrays."""

import io
import json
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from store.connection import Connection, table

# Well under SQLite's limit for one value.
_PART_BYTES = 2**24


class Facts:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add_values(self, values: Mapping[str, Any]) -> None:
        records = ({"name": name, "json": json.dumps(value)} for name, value in values.items())
        table(self._connection.db, "facts").insert_all(records)

    def add_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        for name, array in arrays.items():
            npy = io.BytesIO()
            np.save(npy, array, allow_pickle=False)
            whole = npy.getbuffer()
            parts = enumerate(whole[start : start + _PART_BYTES] for start in range(0, len(whole), _PART_BYTES))
            sql = "INSERT INTO arrays (name, part, npy) VALUES (?, ?, ?)"
            self._connection.db.executemany(sql, ((name, *part) for part in parts))

    def values(self) -> dict[str, Any]:
        return {name: json.loads(text) for name, text in self._connection.read("SELECT name, json FROM facts")}

    def text(self, name: str) -> str:
        [(text,)] = self._connection.read("SELECT json FROM facts WHERE name = ?", [name])
        return str(text)

    def array(self, name: str) -> NDArray[Any] | None:
        parts = self._connection.read("SELECT npy FROM arrays WHERE name = ? ORDER BY part", [name])
        return joined(parts) if parts else None


def joined(parts: Iterable[tuple[bytes]]) -> NDArray[Any]:
    return np.load(io.BytesIO(b"".join(npy for (npy,) in parts)), allow_pickle=False)
