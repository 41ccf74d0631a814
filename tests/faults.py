"""Real processes that race and get killed. The tests run these small, and the benchmarks large."""

import os
import random
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing
from multiprocessing import get_context

from labeler import Audit, RowsLeased
from tests.annotators import truth_of

_PROCESSES = get_context("forkserver")
_PROCESSES.set_forkserver_preload(["labeler.audit", "labeler.export"])


def _write(path, truth, who, labels, receipts):
    """Label at full speed. A line goes to `receipts` once a label has been acknowledged."""
    with Audit.open(path) as audit, receipts.open("a", buffering=1) as file:
        for _ in range(labels):
            try:
                item = audit.next_item(who)
            except RowsLeased:
                continue
            if item is None:
                return
            audit.label(item.id, truth[item.id], who)
            file.write(f"{item.id}\t{who}\n")


def _read(path, done):
    with Audit.open(path) as audit:
        while not done.is_set():
            audit.status()
            audit.export(path.with_name("export.csv"), "all")


def _check(path, receipts):
    with closing(sqlite3.connect(path)) as db:
        integrity = db.execute("PRAGMA integrity_check").fetchone()[0]
    with Audit.open(path) as audit:
        log = audit.log()
    # A check is a second answer to a row. Only the same person's, without having been asked again, is a double.
    stored = Counter(log["id"] + "\t" + log["who"])
    unasked = Counter((log["id"] + "\t" + log["who"])[~log["what"].str.contains("asked again")])
    acknowledged = Counter(receipts.read_text().splitlines())
    return {
        "acknowledged": acknowledged.total(),
        "lost": (acknowledged - stored).total(),
        "doubled": sum(count > 1 for count in unasked.values()),
        "integrity": integrity,
    }


def race(path, pool, writers, labels):
    """Writers at full speed, beside a process that takes the status and exports, over and over."""
    receipts, done = path.with_name("receipts.txt"), _PROCESSES.Event()
    reader = _PROCESSES.Process(target=_read, args=(path, done))
    team = [
        _PROCESSES.Process(target=_write, args=(path, truth_of(pool), f"writer {n}", labels, receipts))
        for n in range(writers)
    ]
    for process in (reader, *team):
        process.start()
    for process in team:
        process.join()
    done.set()
    reader.join()
    return _check(path, receipts) | {"failed": sum(process.exitcode != 0 for process in (reader, *team))}


def kill(path, pool, kills):
    """Kill a writer at a random moment, again and again. `journals` counts the kills that fell inside a commit."""
    receipts, clock, journals = path.with_name("receipts.txt"), random.Random(0), 0
    receipts.touch()
    for _ in range(kills):
        size = receipts.stat().st_size
        writer = _PROCESSES.Process(target=_write, args=(path, truth_of(pool), "writer", len(pool), receipts))
        writer.start()
        while receipts.stat().st_size == size:
            assert writer.is_alive()
            time.sleep(0.005)
        time.sleep(clock.uniform(0, 0.05))
        os.kill(writer.pid, signal.SIGKILL)
        writer.join()
        journals += path.with_name(f"{path.name}-journal").exists()
    return _check(path, receipts) | {"journals": journals}
