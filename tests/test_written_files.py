"""What a written file may replace, and who may read it."""

import os
import shutil
import stat

import pytest

from labeler import Audit, InputError, Plan
from tests.annotators import label_some
from tests.terminal import run


def write(audit, path, **options):
    (audit.report if path.suffix == ".html" else audit.export)(path, **options)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet", "xlsx", "html"])
def test_our_own_output_is_replaced_until_somebody_edits_it(audit, pool, tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    path.touch()
    write(audit, path)
    first = path.read_bytes()
    label_some(audit, pool, 3)
    write(audit, path)
    assert path.read_bytes() != first
    times, edited = path.stat(), path.read_bytes() + b"my notes"
    path.write_bytes(edited)
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))  # as some editors do
    with pytest.raises(InputError, match="--overwrite"):
        write(audit, path)
    assert (path.read_bytes(), len(list(tmp_path.iterdir()))) == (edited, 2)
    write(audit, path, overwrite=True)
    assert not path.read_bytes().endswith(b"my notes")


def test_a_copy_is_replaced_by_the_same_bytes(audit, tmp_path):
    audit.export(tmp_path / "out.csv")
    assert audit.export(shutil.copyfile(tmp_path / "out.csv", tmp_path / "copy.csv")).empty


def test_a_worklist_is_somebodys_work_and_the_audit_is_never_replaced(audit, tmp_path):
    audit.worklist(tmp_path / "sheet.csv", "bo")
    assert "--overwrite" in run("export", audit.path, tmp_path / "sheet.csv").stderr
    run("export", audit.path, tmp_path / "sheet.csv", "--overwrite", check=True)
    (tmp_path / "link.html").symlink_to(audit.path)
    assert "the audit or its pool" in run("report", audit.path, tmp_path / "link.html", "--overwrite").stderr


@pytest.mark.parametrize(
    ("pool_mode", "same_group", "mode"),
    [(0o600, True, 0o600), (0o440, True, 0o660), (0o640, False, 0o600), (0o644, False, 0o664), (0o604, True, 0o600)],
)
def test_no_file_has_more_readers_than_its_source(tmp_path, pool, pool_mode, same_group, mode):
    source = tmp_path / "pool.csv"
    pool.to_csv(source, index=False)
    source.chmod(pool_mode)
    if not same_group:
        if os.geteuid():
            pytest.skip("only root can give a file to another group")
        os.chown(source, -1, 54321)
    before = os.umask(0o002)
    try:
        with Audit.create(tmp_path / "a.db", source, Plan(score="score", group="group")) as audit:
            audit.export(tmp_path / "out.parquet")
            audit.worklist(tmp_path / "sheet.xlsx", "bo")
            audit.report(tmp_path / "report.html")
    finally:
        os.umask(before)
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir() if path != source] == [mode] * 4


def test_a_file_that_leaves_a_closed_folder_stays_private(tmp_path, pool):
    (tmp_path / "closed").mkdir(0o700)
    with Audit.create(tmp_path / "closed" / "a.db", pool, Plan(score="score", group="group")) as audit:
        audit.path.chmod(0o644)
        audit.export(tmp_path / "out.csv")
    assert stat.S_IMODE((tmp_path / "out.csv").stat().st_mode) == 0o600
