"""The tables, and the steps from each format version to the next."""

import sqlite3
from collections.abc import Callable

from store import version_2
from store.connection import table

# "fair" in ASCII.
APPLICATION_ID = 0x66616972


def _version_1(db: sqlite3.Connection) -> None:
    table(db, "facts").create({"name": str, "json": str}, pk="name", not_null=["json"])
    table(db, "arrays").create({"name": str, "part": int, "npy": bytes}, pk=("name", "part"))
    table(db, "rows").create({"row": int, "id": str}, pk="row", not_null=["id"])
    table(db, "events").create(
        {
            "number": int,
            "at": str,
            "who": str,
            "kind": str,
            "row": int,
            "label": int,
            "drawn": int,
            "via": str,
            "note": str,
            "undoes": int,
        },
        pk="number",
        not_null=["at", "who", "kind", "drawn", "via", "note"],
        foreign_keys=[("row", "rows", "row")],
    )
    for change in ("UPDATE", "DELETE"):
        db.execute(
            f"CREATE TRIGGER events_no_{change.lower()} BEFORE {change} ON events "
            "BEGIN SELECT RAISE(ABORT, 'events are only ever added'); END"
        )
    table(db, "leases").create({"row": int, "who": str, "expires": float, "worklist": int}, pk=("row", "who"))


# Step i takes a file from version i to version i + 1. A released step never changes.
MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_version_1, version_2.step]


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchall()[0][0])


def migrate(db: sqlite3.Connection) -> None:
    """Call this inside a write transaction, so that two processes cannot both take a step."""
    for step in MIGRATIONS[version_of(db) :]:
        step(db)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
