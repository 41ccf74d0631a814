"""From a key press to the next row on a real terminal, on bank-age; and what `watch` costs."""

import random
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from labeler import Audit, Plan
from tests.annotators import label_some, truth_of
from tests.benchmarks.cases import public
from tests.terminal import Terminal

PLAN = Plan(score="lr", group="group", id="id", show=["mlp", "rf"], width=0, seed=0)


def annotate(path, truth, who, presses, pauses, options=(), size=(80, 24), together=None):
    clock, waits = random.Random(who), []
    with Terminal("label", path, "--as", who, *options, size=size) as terminal:
        row = terminal.row()
        if together:
            together.wait()
        for _ in range(presses):
            terminal.pause(clock.uniform(*pauses))
            pressed = time.perf_counter()
            terminal.press("y" if truth[row] else "n")
            row = terminal.row(other_than=row)
            waits.append(terminal.arrived - pressed)
        if together:
            together.wait()
    return waits


def show(name, waits):
    print(
        f"{name}: median {1000 * np.median(waits):.0f} ms, 95th percentile {1000 * np.quantile(waits, 0.95):.0f} ms",
        flush=True,
    )


def cpu_seconds(pid):
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rsplit(")")[-1].split()[11:13])) / 100


def watch(audit, pool):
    label_some(audit, pool, 5000 - audit.progress().labels)
    start = time.perf_counter()
    with Terminal("watch", audit.path, size=(160, 50)) as terminal:
        terminal.wait_for("Width of the interval")
        print(f"watch opens on 5,000 labels in {terminal.arrived - start:.2f} s")
        terminal.pause(2)
        before = cpu_seconds(terminal.process.pid)
        terminal.pause(15)
        print(f"watch, idle: {(cpu_seconds(terminal.process.pid) - before) / 15:.1%} of a core")
        delays = []
        for labels in range(5001, 5011):
            terminal.pause(random.random())
            label_some(audit, pool, 1)
            start = time.perf_counter()
            terminal.wait_for(f"{labels:,} labels")
            delays.append(terminal.arrived - start)
        print(f"watch shows a new label within {max(delays):.2f} s")


def main():
    pool, processes = public("bank-age"), get_context("spawn")
    truth = truth_of(pool)
    with tempfile.TemporaryDirectory() as folder, Audit.create(Path(folder, "audit.db"), pool, PLAN) as audit:
        for options, size in (((), (80, 24)), (["--live"], (80, 24)), (["--live"], (160, 50))):
            show(
                f"label {' '.join(options)} at {size}",
                annotate(audit.path, truth, "one", 80, (0.3, 0.6), options, size),
            )
        with processes.Manager() as manager, processes.Pool(8) as team:
            together = manager.Barrier(8)
            tasks = [(audit.path, truth, f"person {n}", 25, (1, 3), (), (80, 24), together) for n in range(8)]
            show("8 people, 1 to 3 s a row", np.concatenate(team.starmap(annotate, tasks)))
        watch(audit, pool)


if __name__ == "__main__":
    main()
