"""Files that meet an audit under its own name: journals, backups and other audits."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from labeler import Audit, AuditFileError, InputError, Plan
from store.connection import Connection, uri_of
from tests.annotators import label_some


def test_no_audit_is_made_beside_a_leftover_journal(tmp_path, pool):
    journal = tmp_path / "new.db-journal"
    journal.write_bytes(b"pages of an earlier audit")
    with pytest.raises(InputError, match=r"new\.db-journal is left from an earlier audit"):
        Audit.create(tmp_path / "new.db", pool, Plan(score="score", group="group"))
    assert list(tmp_path.iterdir()) == [journal]


@pytest.mark.parametrize("others_go_on", [0, 1, 5])
def test_a_backup_copied_over_an_open_audit_is_noticed(audit, pool, tmp_path, others_go_on):
    label_some(audit, pool, 3)
    backup = shutil.copy(audit.path, tmp_path / "backup.db")
    label_some(audit, pool, 1)
    shutil.copyfile(backup, audit.path)
    with Audit.open(audit.path) as other:
        label_some(other, pool, others_go_on, "bo")
    before = audit.path.read_bytes()
    for use in (audit.status, lambda: audit.next_item("ana"), lambda: audit.label("r1", True, "ana")):
        with pytest.raises(AuditFileError, match="replaced by a backup"):
            use()
    assert audit.path.read_bytes() == before
    assert Audit.open(audit.path).progress().answers == 3 + others_go_on


def test_another_audit_with_as_many_changes_takes_no_answer(make_audit, pool):
    audit, other = make_audit(), make_audit(pool[::-1])
    item, _ = audit.next_item("ana"), other.next_item("ana")
    shutil.copyfile(other.path, audit.path)
    with pytest.raises(AuditFileError, match="another audit"):
        audit.label(item.id, True, "ana")
    assert audit.path.read_bytes() == other.path.read_bytes()


def test_a_commit_flushes_the_drive(audit):
    with closing(Connection(audit.path)) as connection:
        assert (connection.read("PRAGMA fullfsync"), connection.read("PRAGMA synchronous")) == ([(1,)], [(3,)])


def test_a_windows_share_has_no_authority(audit):
    assert uri_of(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"
    assert uri_of(PureWindowsPath(r"C:\audits\a.db")) == "file:///C:/audits/a.db"
    with closing(sqlite3.connect(uri_of(PurePosixPath(f"/{audit.path}")), uri=True)) as db:
        assert db.execute("SELECT count(*) FROM rows").fetchall() == [(400,)]
