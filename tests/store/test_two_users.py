"""The manual's recipe for a team, followed by real Unix users."""

import os
import re
import shlex
import signal
import sqlite3
import subprocess
import tempfile
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import pytest

from demo_data import DEMOS
from labeler import Audit, AuditFileError
from labeler.cli import cli
from tests.annotators import label_some

ANA, BO, STRANGER, TEAM = 61001, 61002, 61003, 61000
MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "teams.md").read_text()
RECIPE = re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)[0].replace("auditors", str(TEAM))
AUDIT = Path("team/audit.db")

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can become other users")


def as_user(user, umask, work, *arguments):
    def child():
        os.setgroups([] if user == STRANGER else [TEAM])
        os.setgid(user)
        os.setuid(user)
        os.umask(umask)
        work(*arguments)

    process = get_context("fork").Process(target=child)
    process.start()
    process.join()
    return process.exitcode


def set_up(pool):
    pool.to_csv("pool.csv", index=False)
    for line in RECIPE.splitlines():
        words = shlex.split(line)
        if words[0] == "fairlabel":
            cli.main(words[1:], standalone_mode=False)
        else:
            subprocess.run(words, check=True)


def label(pool, who):
    with Audit.open(AUDIT) as audit:
        assert len(label_some(audit, pool, 3, who)) == 3
        audit.export(f"team/{who}.csv")


def crash():
    db = sqlite3.connect(AUDIT, isolation_level=None)
    db.executescript("PRAGMA cache_size = 1; BEGIN IMMEDIATE; UPDATE rows SET c0 = 'half written'")
    os.kill(os.getpid(), signal.SIGKILL)


def is_shut_out():
    with pytest.raises(AuditFileError, match="Permission denied"):
        Audit.open(AUDIT)


@pytest.mark.parametrize("umask", [0o022, 0o077])
def test_teammates_label_even_after_a_crash_and_strangers_cannot_read(tmp_path, monkeypatch, umask):
    pool = pd.DataFrame(DEMOS["reviews"].rows())
    # Once as root, which loads every module: Python itself may be in a folder that is closed to other users.
    monkeypatch.chdir(tmp_path)
    set_up(pool)
    label(pool, "root")
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, ANA, ANA)
        Path(folder).chmod(0o755)
        monkeypatch.chdir(folder)
        assert as_user(ANA, umask, set_up, pool) == 0
        assert as_user(BO, umask, label, pool, "bo") == 0
        assert as_user(BO, umask, crash) == -signal.SIGKILL
        assert Path(f"{AUDIT}-journal").exists()
        assert as_user(ANA, umask, label, pool, "ana") == 0
        assert as_user(STRANGER, umask, is_shut_out) == 0
        with Audit.open(AUDIT) as audit:
            assert audit.progress().answers == 6
