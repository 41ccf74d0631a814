"""Reads and write transactions, with SQLite's errors put into words."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from store.errors import Unreadable, Unwritable

if TYPE_CHECKING:
    from sqlite_utils.db import Table

# Writers hold the lock for milliseconds, so only a process that is stuck makes another wait this long.
BUSY_SECONDS = 60.0
_NOT_WRITABLE = "the file or its folder is read-only or closed to you, or was moved. Make both writable, then try again"
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space, then try again",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Free some space, then try again",
    sqlite3.SQLITE_READONLY: _NOT_WRITABLE,
    sqlite3.SQLITE_CANTOPEN: _NOT_WRITABLE,
    sqlite3.SQLITE_BUSY: "another program has held the file for a minute. Close it, then try again",
    sqlite3.SQLITE_CORRUPT: "the file is damaged. Restore it from a copy",
    sqlite3.SQLITE_NOTADB: "it is not a fairlabel audit. Make one with `fairlabel init`",
}


class Connection:
    def __init__(self, path: Path) -> None:
        self.name, self._path = path, path.resolve()
        self._db: sqlite3.Connection | None = None
        self._inode: int | None = None
        self._opened_read_only = False
        self._only_a_copy: Unwritable | None = None

    @property
    def db(self) -> sqlite3.Connection:
        if self._db is None:
            inode = self._path.stat().st_ino
            if self._inode not in (None, inode):
                raise Unreadable(f"{self.name} was replaced by another file while it was open. Open it again.")
            uri = f"{uri_of(self._path)}?mode=rw"
            db = sqlite3.connect(uri, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
            # With the rollback journal a commit is the journal's deletion, which only EXTRA syncs.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")  # on macOS a plain sync stops at the drive's cache
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA recursive_triggers = ON")  # or a REPLACE could delete an event
            self._db, self._inode = db, inode
            self._opened_read_only = not os.access(
                self._path, os.W_OK, effective_ids=os.access in os.supports_effective_ids
            )
        return self._db

    def read(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """All rows at once: a half-read query would keep every writer waiting."""
        try:
            return self.db.execute(sql, parameters).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise Unreadable(f"Cannot read {self.name}: {_cause(error)}.") from error

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, on disk when the block ends. It takes the lock first, so what it reads stays true."""
        if self._only_a_copy is not None:
            raise Unwritable(f"{self._only_a_copy} Open the audit again first.")
        if self._opened_read_only:  # SQLite would not notice that this has been put right
            self.close()
        try:
            self.db.execute("BEGIN IMMEDIATE")
            yield
            self.db.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            self.close()  # this rolls back
            raise Unwritable(f"Not saved to {self.name}: {_cause(error)}.") from error
        except BaseException:
            self.close()
            raise

    def read_from_copy(self, change: Callable[[sqlite3.Connection], None], why: Unwritable) -> None:
        """From now on read a private copy, with this change made to it, and refuse to write."""
        copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        try:
            self.db.backup(copy)
            change(copy)
        except sqlite3.Error as error:
            raise Unreadable(f"Cannot read {self.name}: {_cause(error)}.") from error
        self.close()
        self._db, self._only_a_copy = copy, why

    def forget_pages(self) -> None:
        """SQLite trusts its cache while a counter in the file is unchanged, and another file may have that count."""
        self.read("PRAGMA shrink_memory")

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None


def table(db: sqlite3.Connection, name: str) -> "Table":
    """sqlite-utils loads pandas, which takes half of a command's start, so only what makes tables asks for it."""
    from sqlite_utils import Database

    return Database(db, execute_plugins=False).table(name)


def uri_of(path: PurePath) -> str:
    """Unlike `as_uri`, it keeps a Windows share's server in the path, since SQLite refuses any authority."""
    return "file:///" + quote(os.fsencode(path.as_posix().removeprefix("/")), safe="/:")


def _cause(error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file. Check the path, or make an audit with `fairlabel init`"
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))
