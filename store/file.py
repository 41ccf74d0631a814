"""An audit file, opened or made."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from store import schema
from store.connection import Connection
from store.errors import Unreadable
from store.events import Events
from store.facts import Facts
from store.leases import Leases
from store.rows import Rows


class AuditFile:
    """Every change is made inside `with file.writing():`."""

    def __init__(self, path: Path) -> None:
        self._connection = connection = Connection(path)
        self.facts, self.rows = Facts(connection), Rows(connection)
        self.events, self.leases = Events(connection), Leases(connection)
        self.writing, self.close = connection.writing, connection.close

    @classmethod
    @contextmanager
    def filling(cls, empty: Path) -> Iterator["AuditFile"]:
        """Turn an empty file into an audit, in one transaction."""
        file = cls(empty)
        with file.writing():
            schema.migrate(file._connection.db)
            yield file
        file.close()

    @classmethod
    def open(cls, path: Path) -> "AuditFile":
        file = cls(path)
        try:
            file._bring_up_to_date(path)
        except BaseException:
            file.close()
            raise
        return file

    def _bring_up_to_date(self, path: Path) -> None:
        if path.is_dir() or self._connection.read("PRAGMA application_id") != [(schema.APPLICATION_ID,)]:
            raise Unreadable(f"Cannot read {path}: it is not a fairlabel audit. Make one with `fairlabel init`.")
        [(version,)] = self._connection.read("PRAGMA user_version")
        if version > len(schema.MIGRATIONS):
            raise Unreadable(f"{path} comes from a newer release of fairlabel (format {version}). Upgrade to open it.")
        if version < len(schema.MIGRATIONS):
            with self.writing():
                schema.migrate(self._connection.db)
