"""What is fixed when the audit is made, other than the rows: named JSON values and arrays."""

import io
import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from store.connection import Connection

# Well under SQLite's limit for one value.
_PART_BYTES = 2**24


class Facts:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def fill(self, values: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
        db = self._connection.db
        db.table("facts").insert_all({"name": name, "json": json.dumps(value)} for name, value in values.items())
        for name, array in arrays.items():
            npy = io.BytesIO()
            np.save(npy, array, allow_pickle=False)
            npy.seek(0)
            while part := npy.read(_PART_BYTES):
                db.table("arrays").insert({"name": name, "part": (npy.tell() - 1) // _PART_BYTES, "npy": part})

    def values(self) -> dict[str, Any]:
        return {name: json.loads(text) for name, text in self._connection.read("SELECT name, json FROM facts")}

    def text(self, name: str) -> str:
        [(text,)] = self._connection.read("SELECT json FROM facts WHERE name = ?", [name])
        return str(text)

    def arrays(self) -> dict[str, NDArray[Any]]:
        parts: dict[str, list[bytes]] = {}
        for name, part in self._connection.read("SELECT name, part FROM arrays ORDER BY name, part"):
            [(npy,)] = self._connection.read("SELECT npy FROM arrays WHERE name = ? AND part = ?", [name, part])
            parts.setdefault(name, []).append(npy)
        return {name: np.load(io.BytesIO(b"".join(npy)), allow_pickle=False) for name, npy in parts.items()}
