import os
import resource
import shutil
import signal
import tempfile
from multiprocessing import get_context
from pathlib import Path

import pytest

from labeler import Audit, NotSaved
from tests.annotators import label_some
from tests.faults import kill, race
from tests.pools import synthetic_pool

NOBODY = 65534


def test_writers_beside_a_reader_lose_and_double_nothing(make_audit):
    pool = synthetic_pool(1000)
    found = race(make_audit(pool, width=0).path, pool, writers=6, labels=30)
    assert found == {"acknowledged": 180, "lost": 0, "doubled": 0, "integrity": "ok", "failed": 0}


def test_kills_lose_no_acknowledged_label(make_audit):
    pool = synthetic_pool(3000)
    found = kill(make_audit(pool, width=0).path, pool, kills=12)
    assert found["acknowledged"] >= 12
    assert (found["lost"], found["doubled"], found["integrity"]) == (0, 0, "ok")


def _full_disk(path, id):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    audit, limits = Audit.open(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    _fails_until_fixed(audit, id, "disk is full", lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limits))


def _read_only(path, id):
    Audit.open(path).status()  # loads everything while it can still be read
    if os.geteuid() == 0:  # root may write anything
        for each in (path, path.parent):
            os.chown(each, NOBODY, NOBODY)
        os.seteuid(NOBODY)
    path.chmod(0o444)
    _fails_until_fixed(Audit.open(path), id, "read-only", lambda: path.chmod(0o644))


def _fails_until_fixed(audit, id, cause, fix):
    with pytest.raises(NotSaved, match=f"Not saved.*{cause}"):
        audit.label(id, True, "ana")
    assert audit.progress().labels == 3
    fix()
    audit.label(id, True, "ana")


@pytest.mark.parametrize("fault", [_full_disk, _read_only])
def test_a_failed_write_says_so_and_works_once_fixed(audit, pool, fault):
    label_some(audit, pool, 3)
    id = audit.next_item("ana").id
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        path = Path(shutil.copy(audit.path, folder))
        process = get_context("fork").Process(target=fault, args=(path, id))
        process.start()
        process.join()
        assert process.exitcode == 0
        assert Audit.open(path).progress().labels == 4


def test_a_file_moved_while_open_takes_no_label_in_silence(audit):
    item, moved = audit.next_item("ana"), audit.path.rename(audit.path.with_name("moved.db"))
    with pytest.raises(NotSaved, match="moved"):
        audit.label(item.id, True, "ana")
    moved.rename(audit.path)
    audit.label(item.id, True, "ana")
    assert Audit.open(audit.path).progress().labels == 1
