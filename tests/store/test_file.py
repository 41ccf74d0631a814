import os
import shutil
import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from labeler import Audit, AuditFileError, InputError, NotSaved, Plan
from store import schema
from tests.annotators import label_some

PLAN = Plan(score="score", group="group")


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize("content", [b"", b"id,score\n1,0.5\n" * 50, None])
def test_a_file_that_is_no_audit_is_refused_by_name_and_left_alone(tmp_path, content):
    path = tmp_path / "other.db"
    sql(path, "CREATE TABLE t (x)") if content is None else path.write_bytes(content)
    before = path.read_bytes()
    with pytest.raises(AuditFileError, match=r"other\.db.*not a fairlabel audit"):
        Audit.open(path)
    assert path.read_bytes() == before


def test_opening_a_missing_file_makes_none(tmp_path):
    with pytest.raises(AuditFileError, match="no such file"):
        Audit.open(tmp_path / "typo.db")
    assert not list(tmp_path.iterdir())


def test_a_truncated_file_is_called_damaged(audit):
    os.truncate(audit.path, 9000)
    with pytest.raises(AuditFileError, match="damaged"):
        Audit.open(audit.path)


def test_a_newer_format_is_refused(audit):
    sql(audit.path, "PRAGMA user_version = 99")
    with pytest.raises(AuditFileError, match=r"audit\.db comes from a newer release"):
        Audit.open(audit.path)


def test_an_older_format_is_migrated_once_and_whole(audit, pool, monkeypatch):
    label_some(audit, pool, 5)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, lambda db: db.execute("CREATE TABLE added (x)")])
    assert Audit.open(audit.path).status().labels == Audit.open(audit.path).status().labels == 5
    assert sql(audit.path, "PRAGMA user_version") == [(len(schema.MIGRATIONS),)]


def test_creating_never_overwrites(audit, pool):
    before = audit.path.read_bytes()
    with pytest.raises(InputError, match="already exists"):
        Audit.create(audit.path, pool, PLAN)
    assert audit.path.read_bytes() == before


def test_a_missing_folder_is_named(tmp_path, pool):
    with pytest.raises(NotSaved, match="nowhere"):
        Audit.create(tmp_path / "nowhere" / "audit.db", pool, PLAN)


@pytest.mark.parametrize("name", ["a b#c?d%20é.db", ":memory:", "file:x?mode=memory"])
def test_it_opens_after_a_move_under_any_spelling_without_the_pool(tmp_path, pool, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    pool.to_csv("pool.csv", index=False)
    with Audit.create("first.db", "pool.csv", Plan(score="score", group="group", id="id")) as audit:
        label_some(audit, pool, 3)
    Path("pool.csv").unlink()
    Path("sub").mkdir()
    shutil.move("first.db", name)
    Path("sub/link.db").symlink_to(tmp_path / name)
    for spelling in (name, f"sub/../{name}", tmp_path / name, "sub/link.db"):
        assert len(Audit.open(spelling).export()) == 3


@pytest.mark.parametrize(("umask", "mode"), [(0o077, 0o600), (0o002, 0o664)])
def test_permissions_follow_the_umask(make_audit, umask, mode):
    before = os.umask(umask)
    try:
        assert stat.S_IMODE(make_audit().path.stat().st_mode) == mode
    finally:
        os.umask(before)


@pytest.mark.parametrize("statement", ["DELETE FROM events", "UPDATE events SET label = 0"])
def test_events_cannot_be_erased(audit, pool, statement):
    label_some(audit, pool, 1)
    with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
        sql(audit.path, statement)
