"""The step from format 1 to format 2. Once released, it never changes."""

import json
import sqlite3
from typing import Any

import numpy as np
from scipy.special import xlogy

from store.facts import joined

_TABLES = """
CREATE TABLE picks (
    number INTEGER PRIMARY KEY, at TEXT, row INTEGER NOT NULL REFERENCES rows (row), who TEXT NOT NULL,
    reason TEXT NOT NULL, question INTEGER, blend INTEGER, reach REAL);
CREATE INDEX picks_row ON picks (row);
CREATE TABLE models (
    name TEXT PRIMARY KEY, score TEXT, threshold REAL, prediction TEXT, positive TEXT, metric TEXT,
    against TEXT, width REAL, source TEXT);
CREATE TABLE results (
    number INTEGER PRIMARY KEY, occasion TEXT NOT NULL, at TEXT NOT NULL, events INTEGER NOT NULL, model TEXT NOT NULL,
    release TEXT NOT NULL, method INTEGER NOT NULL, labels INTEGER NOT NULL, stop_reason TEXT);
CREATE TABLE result_gaps (
    result INTEGER NOT NULL REFERENCES results (number), group_name TEXT NOT NULL, metric TEXT NOT NULL,
    mean REAL, low REAL, high REAL, verdict TEXT);
CREATE INDEX result_gaps_result ON result_gaps (result);
ALTER TABLE events RENAME TO events_1;
CREATE TABLE events (
    number INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, kind TEXT NOT NULL,
    row INTEGER REFERENCES rows (row), label INTEGER, via TEXT NOT NULL, note TEXT NOT NULL,
    pick INTEGER REFERENCES picks (number), sample TEXT, again INTEGER NOT NULL, undoes INTEGER,
    subject TEXT, changes TEXT, prompt TEXT)"""

_EVENTS = """
INSERT INTO events (number, at, who, kind, row, label, via, note, pick, sample, again, undoes, subject, changes)
SELECT old.number, old.at, old.who, kind, old.row, label, via,
    CASE WHEN kind IN ('withdraw', 'restore', 'amend') THEN '' ELSE note END,
    CASE WHEN drawn THEN picks.number END,
    CASE WHEN drawn AND picks.number IS NULL THEN 'random' END,
    0, undoes,
    CASE WHEN kind IN ('withdraw', 'restore') THEN note END,
    CASE WHEN kind = 'amend' THEN note END
FROM events_1 AS old LEFT JOIN picks ON picks.row = old.row"""

# Format 1 kept no record of a stop. But unless it had stopped, a screen leased the next row to whoever answered last.
_PERHAPS_STOPPED = """
INSERT INTO facts SELECT 'perhaps_stopped_at', (SELECT max(number) FROM events)
FROM (SELECT who, kind FROM events WHERE kind IN ('answer', 'amend') ORDER BY number DESC LIMIT 1)
WHERE kind = 'answer' AND who NOT IN (SELECT who FROM leases WHERE NOT worklist)"""


def step(db: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    facts = {name: json.loads(text) for name, text in db.execute("SELECT name, json FROM facts").fetchall()}
    if facts:
        _picks(db, facts["plan"]["strategy"])
        db.execute(_EVENTS)
        db.execute("UPDATE arrays SET name = 'question 0 ' || name WHERE name != 'order'")
        db.execute("UPDATE facts SET name = 'groupings', json = '[' || json || ']' WHERE name = 'groups'")
        db.execute(_PERHAPS_STOPPED)
    db.execute("DROP TABLE events_1")
    for table in ("events", "picks", "models", "results", "result_gaps"):
        for change in ("UPDATE", "DELETE"):
            db.execute(
                f"CREATE TRIGGER {table}_no_{change.lower()} BEFORE {change} ON {table} "
                f"BEGIN SELECT RAISE(ABORT, '{table} are only ever added'); END"
            )


def _picks(db: sqlite3.Connection, strategy: str) -> None:
    """Format 1 only knew that a row was drawn. Its reach is the share of its cell that was, as its weights assumed."""
    served = db.execute(
        "SELECT row, who, CASE WHEN via = 'import' THEN at END FROM events_1 WHERE drawn "
        "UNION ALL SELECT row, who, NULL FROM leases"
    ).fetchall()
    first = {row: (who, imported) for row, who, imported in reversed(served)}
    if not first:
        return
    rows = np.array(sorted(first))
    order, cell, size = (_array(db, name) for name in ("order", "cell", "size"))
    size = size.reshape(len(cell), -1)
    picked = rows[~_in_random_import(rows, [first[row][1] for row in rows.tolist()], order, cell[0])]
    taken = np.array([np.bincount(each[picked], minlength=size.shape[1]) for each in cell])
    share = taken / np.maximum(size, 1)
    blend = int((xlogy(taken, share) + xlogy(size - taken, 1 - share)).sum(axis=1).argmax())  # the likeliest
    question = None if strategy == "random" else 0
    db.executemany(
        "INSERT INTO picks (row, who, reason, question, blend, reach) VALUES (?, ?, 'format 1', ?, ?, ?)",
        [(row, first[row][0], question, blend, share[blend, cell[blend, row]]) for row in picked.tolist()],
    )


def _in_random_import(rows: Any, imports: list[str | None], order: Any, cell: Any) -> Any:
    """A worklist's rows come from the front of their cells, and those of a sample that was declared random do not."""
    queue = order[np.argsort(cell[order], kind="stable")]
    rank = np.empty_like(queue)
    rank[queue] = np.arange(len(queue)) - np.searchsorted(cell[queue], cell[queue])
    far_back = rank[rows] >= 2 * np.bincount(cell[rows])[cell[rows]]
    batches = np.array([at or "" for at in imports])
    return np.isin(batches, [at for at in set(imports) if at and far_back[batches == at].mean() > 0.25])


def _array(db: sqlite3.Connection, name: str) -> Any:
    return joined(db.execute("SELECT npy FROM arrays WHERE name = ? ORDER BY part", [name]).fetchall())
