"""`version-1.db` is synthetic, and must never be made again: every release has to open this very file."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

import pytest

from labeler import Audit, NotSaved
from store import schema
from tests.store.test_faults import NOBODY
from tests.store.test_file import sql


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("version-1.db"), tmp_path))


def test_it_opens_whole(path):
    with Audit.open(path) as audit:
        status, log = audit.status(), audit.log()
        assert set(log["kind"]) == {"answer", "later", "decision", "undo", "withdraw", "restore", "amend"}
        assert (len(log), status.rows, status.labels, status.known, status.cannot_tell) == (37, 60, 18, 2, 1)
        assert (status.plan.budget, status.team.put_off, audit.guidelines) == (50, 1, "Synthetic rows.")
        assert [person.name for person in status.team.annotators if person.withdrawn] == ["third"]
        assert audit.export(rows="all")["text"][7] == "This is the text of synthetic row number 7."


def test_it_can_be_finished_and_take_another_model(path):
    with Audit.open(path) as audit:
        rows = audit.export(rows="all").set_index("id")
        while (item := audit.next_item("fourth")) is not None:
            audit.label(item.id, int(rows["truth"][item.id]), "fourth")
        assert audit.status().signed[-1].stop_reason == audit.status().stop_reason
        audit.add_model("strict", score="score", threshold=0.7)
        assert audit.compare("score", "strict").changes[0].change is not None


def _read_only(path):
    Audit.open(shutil.copy(path, path.with_name("copy.db"))).status()  # loads everything while it can still be read
    path.chmod(0o444)
    path.parent.chmod(0o755)
    if os.geteuid() == 0:  # root may write anything
        os.seteuid(NOBODY)
    with Audit.open(path) as audit:
        with pytest.raises(NotSaved, match="read-only"):
            audit.next_item("fourth")
        assert audit.status().labels == 18


def test_a_read_only_file_is_read_and_left_alone(path):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        archived = Path(shutil.copy(path, folder))
        process = get_context("fork").Process(target=_read_only, args=[archived])
        process.start()
        process.join()
        assert (process.exitcode, archived.read_bytes()) == (0, path.read_bytes())


def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    before = path.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, lambda db: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        Audit.open(path)
    assert path.read_bytes() == before


def test_two_processes_migrate_it_once(path):
    code = "import pathlib, store; print(flush=True); store.AuditFile.open(pathlib.Path(input())).close()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": Path(__file__).parents[2]}
    with (
        subprocess.Popen([sys.executable, "-c", code], **pipes) as first,
        subprocess.Popen([sys.executable, "-c", code], **pipes) as second,
    ):
        for process in (first, second):
            process.stdout.readline()
        for process in (first, second):
            print(path, file=process.stdin, flush=True)
    assert (first.returncode, second.returncode) == (0, 0)
    assert sql(path, "SELECT count(*) FROM events") == [(37,)]
    assert sql(path, "SELECT count(*) - count(DISTINCT row) FROM picks") == [(0,)]
    assert sql(path, "PRAGMA foreign_key_check") == []


@pytest.mark.parametrize(
    ("lease", "stop_reason"),
    [("'other', 0, 0", "width"), ("'last', 0, 1", "width"), ("'last', 0, 0", None)],
    ids=["another's screen", "a worklist", "their own screen"],
)
def test_near_its_target_it_had_stopped_unless_the_last_to_answer_got_another_row(path, lease, stop_reason):
    add = "INSERT INTO events (at, who, kind, row, label, drawn, via, note) SELECT '2026-01-01T00:00:00Z', 'last', "
    sql(
        path,
        add + "'decision', row, row % 2, 1, 'blind', '' FROM rows WHERE row < 40 OR row IN (SELECT row FROM events)",
    )
    with Audit.open(shutil.copy(path, path.with_name("copy.db"))) as copy:
        changes = json.dumps({"width": 0.98 * copy.status().width, "budget": None})
    sql(path, add + f"'amend', NULL, NULL, 0, 'blind', '{changes}'")
    sql(path, add + "'answer', 0, 0, 1, 'blind', ''")
    sql(path, f"INSERT INTO leases VALUES (59, {lease})")
    with Audit.open(path) as audit:
        assert audit.status().stop_reason == stop_reason
