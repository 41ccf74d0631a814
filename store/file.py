"""An audit file, opened or made."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from store import schema
from store.connection import Connection
from store.errors import Unreadable, Unwritable
from store.events import Event, Events
from store.facts import Facts
from store.leases import Leases
from store.models import Models
from store.picks import Picks
from store.results import Results
from store.rows import Rows


class AuditFile:
    """Every change is made inside `with file.writing():`."""

    def __init__(self, path: Path) -> None:
        self._connection = connection = Connection(path)
        self.facts, self.rows = Facts(connection), Rows(connection)
        self.events, self.leases = Events(connection), Leases(connection)
        self.picks, self.models, self.results = Picks(connection), Models(connection), Results(connection)
        self.writing, self.close = connection.writing, connection.close
        self._source = ""  # it has the time of making, so it tells one audit from another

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
            file._source = file.facts.text("source")
        except BaseException:
            file.close()
            raise
        return file

    @staticmethod
    def journal_of(path: Path) -> Path:
        """SQLite rolls this into whichever file has the name, so no new audit may be put beside one."""
        return path.with_name(f"{path.name}-journal")

    def events_since(self, last: Event | None) -> list[Event]:
        """The events after the last that was seen, unless another audit or a backup was copied over this file."""
        self._connection.forget_pages()
        if self.facts.text("source") == self._source:
            if last is None:
                return self.events.after(0)
            found = self.events.after(last.number - 1)
            if found[:1] == [last]:
                return found[1:]
        raise Unreadable(
            f"{self._connection.name} was replaced by a backup or another audit while it was open, "
            "so it lacks answers that it had. Check that it is the right file, and open it again."
        )

    def _bring_up_to_date(self, path: Path) -> None:
        is_folder = os.path.isdir(path)  # noqa: PTH112 - unlike Path's, it does not raise in a closed folder
        if is_folder or self._connection.read("PRAGMA application_id") != [(schema.APPLICATION_ID,)]:
            raise Unreadable(f"Cannot read {path}: it is not a fairlabel audit. Make one with `fairlabel init`.")
        [(version,)] = self._connection.read("PRAGMA user_version")
        if version > len(schema.MIGRATIONS):
            raise Unreadable(f"{path} comes from a newer release of fairlabel (format {version}). Upgrade to open it.")
        if version < len(schema.MIGRATIONS):
            try:
                with self.writing():
                    schema.migrate(self._connection.db)
            except Unwritable as error:  # an archived audit is read-only, and must open all the same
                self._connection.read_from_copy(schema.migrate, error)
