"""Who holds which row. A lease that has ended stays until its row is answered, so that a late worklist is known."""

from collections.abc import Iterable
from typing import NamedTuple

from store.connection import Connection


class Lease(NamedTuple):
    row: int
    who: str
    expires: float  # Unix time
    worklist: bool = False


class Leases:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def all(self) -> list[Lease]:
        return list(map(Lease._make, self._connection.read("SELECT row, who, expires, worklist FROM leases")))

    def put(self, leases: Iterable[Lease]) -> None:
        self._connection.db.executemany(
            "INSERT OR REPLACE INTO leases (row, who, expires, worklist) VALUES (?, ?, ?, ?)", leases
        )

    def end(self, leases: Iterable[Lease]) -> None:
        self.put(lease._replace(expires=0) for lease in leases)

    def drop(self, leases: Iterable[Lease]) -> None:
        sql = "DELETE FROM leases WHERE row = ? AND who = ?"
        self._connection.db.executemany(sql, (lease[:2] for lease in leases))
