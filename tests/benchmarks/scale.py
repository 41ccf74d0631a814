"""Every command and call on pools of the given sizes, by default 2,000 and a million rows of short text."""

import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from labeler import Audit
from tests.benchmarks.cases import synthetic
from tests.pools import synthetic_pool
from tests.terminal import COMMAND, Terminal

PLAN = ["--score", "score", "--group", "group", "--id", "id", "--seed", "0"]


def command(*arguments):
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, arguments
    name = " ".join(Path(word).name for word in map(str, arguments) if word not in PLAN and not word.endswith(".db"))
    print(f"  {name}: {time.perf_counter() - start:.2f} s, {used.ru_maxrss / 1024:.0f} MB", flush=True)


def milliseconds(call, times=1):
    waits = []
    for _ in range(times):
        start = time.perf_counter()
        call()
        waits.append(time.perf_counter() - start)
    return 1000 * np.array(waits)


def write_pool(rows, path):
    synthetic_pool(rows).to_csv(path, index=False)


def measure(rows, folder):
    pool, path, coin = folder / "pool.csv", folder / "audit.db", np.random.default_rng(0)
    with get_context("spawn").Pool(1) as apart:  # or this process's memory would count as each command's
        apart.apply(write_pool, (rows, pool))
    print(f"{rows:,} rows")
    command("init", path, pool, *PLAN, "--width", "0")
    start = time.perf_counter()
    with Terminal("label", path) as terminal:
        terminal.row()
        print(f"  label, the first row: {terminal.arrived - start:.2f} s")
    with Audit.open(path) as audit:
        waits = milliseconds(
            lambda: audit.label(audit.next_item("ana").id, coin.random() < 0.5, "ana"),
            20_100 if rows == 100_000 else 300,
        )
        early, late = np.median(waits[100:300]), np.median(waits[-200:])
        print(f"  next_item and label: {early:.2f} ms at the 200th, {late:.2f} ms at the {len(waits) - 100:,}th")
        for call in (audit.status, audit.progress, audit.export, audit.log, lambda: audit.undo("ana")):
            print(f"  Audit.{call.__name__.replace('<lambda>', 'undo')}: {np.median(milliseconds(call, 3)):.0f} ms")
    command("status", path)
    command("log", path)
    command("report", path, folder / "report.html")
    command("export", path, folder / "labeled.csv")
    command("worklist", path, folder / "worklist.xlsx")
    command("import", path, folder / "worklist.xlsx")
    command("amend", path, "--budget", rows)
    if rows <= 1_000_000:
        for suffix in ("csv", "parquet", "jsonl", "xlsx")[: 4 if rows <= 100_000 else 2]:
            command("export", path, folder / f"all.{suffix}", "--rows", "all")
        command("estimate", pool, "--label", "truth", *PLAN)
        command("simulate", pool, "--truth", "truth", *PLAN)


def update_and_pick(rows, groups):
    """Whole audits in memory, a row at a time: the event, the fit, the stop and the pick."""
    _, unfiled, cast = synthetic("", synthetic_pool(rows, groups), "tpr").loaded
    times = []
    for seed in range(5):
        stamps = []
        unfiled.start(seed).play(cast.team(seed), cast.lead(), lambda _, at=stamps: at.append(time.perf_counter()) or 1)
        times += list(1000 * np.diff(stamps))
    print(
        f"update and pick, {groups} groups, {rows:,} rows: "
        f"median {np.median(times):.2f} ms, mean {np.mean(times):.2f} ms"
    )


if __name__ == "__main__":
    command("--help")
    for rows in map(int, sys.argv[1:] or (2000, 100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            measure(rows, Path(folder))
    for rows, groups in ((2000, 2), (1_000_000, 2), (20_000, 12)):
        update_and_pick(rows, groups)
