"""Who holds which row. A lease that has ended stays until its row is answered, so that a late worklist is known."""

from collections.abc import Iterable
from typing import NamedTuple

from store.connection import Connection

# An ended lease on this row, which no pool has, records that its holder has left.
_NO_ROW = -1


class Lease(NamedTuple):
    row: int
    who: str
    expires: float  # Unix time
    worklist: bool = False


class Leases:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def all(self) -> list[Lease]:
        sql = f"SELECT row, who, expires, worklist FROM leases WHERE row != {_NO_ROW}"
        return list(map(Lease._make, self._connection.read(sql)))

    def gone(self) -> set[str]:
        return {who for (who,) in self._connection.read(f"SELECT who FROM leases WHERE row = {_NO_ROW}")}

    def set_gone(self, who: str, gone: bool) -> None:
        (self.put if gone else self.drop)([Lease(_NO_ROW, who, 0)])

    def put(self, leases: Iterable[Lease]) -> None:
        self._connection.db.executemany(
            "INSERT OR REPLACE INTO leases (row, who, expires, worklist) VALUES (?, ?, ?, ?)", leases
        )

    def end(self, leases: Iterable[Lease]) -> None:
        self.put(lease._replace(expires=0) for lease in leases)

    def drop(self, leases: Iterable[Lease]) -> None:
        sql = "DELETE FROM leases WHERE row = ? AND who = ?"
        self._connection.db.executemany(sql, (lease[:2] for lease in leases))
