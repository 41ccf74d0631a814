"""From a key press to the next row on a real terminal, and what `watch` costs.

Name the cases to run: plain, models, checks or pictures. By default, all.
"""

import random
import sys
import tempfile
import time
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from demo_data import DEMOS
from labeler import Audit, Plan
from tests.annotators import label_some, truth_of
from tests.benchmarks.cases import public
from tests.terminal import Terminal

PLAN = Plan(score="lr", group="group", id="id", show=["mlp", "rf"], width=0, seed=0)


def annotate(path, truth, who, presses, pauses, options=(), size=(80, 24), together=None, slips=0):
    clock, waits = random.Random(who), []
    with Terminal("label", path, "--as", who, *options, size=size) as terminal:
        row = terminal.row()
        if together:
            together.wait()
        for _ in range(presses):
            terminal.pause(clock.uniform(*pauses))
            worked, pressed = cpu_seconds(terminal.process.pid), time.perf_counter()
            terminal.press("y" if truth[row] != (clock.random() < slips) else "n")
            row = terminal.row(other_than=row)
            waits.append((terminal.arrived - pressed, cpu_seconds(terminal.process.pid) - worked))
        if together:
            together.wait()
        terminal.quit()
    return waits


def show(name, waits):
    """On a busy computer the CPU time says more. It may include some work from after the row was drawn."""
    (median, cpu_median), (high, cpu_high) = 1000 * np.quantile(waits, (0.5, 0.95), axis=0)
    cpu = f"CPU {cpu_median:.0f} and {cpu_high:.0f} ms"
    print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms; {cpu}", flush=True)


def cpu_seconds(pid):
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def watch(audit, pool):
    label_some(audit, pool, 5000 - audit.status().answers)
    start = time.perf_counter()
    with Terminal("watch", audit.path, size=(160, 50)) as terminal:
        terminal.wait_for("Width of the interval")
        print(f"watch opens on 5,000 answers in {terminal.arrived - start:.2f} s")
        terminal.pause(2)
        before = cpu_seconds(terminal.process.pid)
        terminal.pause(15)
        print(f"watch, idle: {(cpu_seconds(terminal.process.pid) - before) / 15:.1%} of a core")
        delays = []
        for answers in range(5001, 5011):
            terminal.pause(random.random())
            label_some(audit, pool, 1)
            start = time.perf_counter()
            terminal.wait_for(f"{answers:,} answers")
            delays.append(terminal.arrived - start)
        print(f"watch shows a new label within {max(delays):.2f} s")


def team(audit, truth, people, presses, pauses, slips=0):
    processes = get_context("spawn")
    with processes.Manager() as manager, processes.Pool(people) as members:
        together = manager.Barrier(people)
        tasks = [
            (audit.path, truth, f"person {n}", presses, pauses, (), (80, 24), together, slips) for n in range(people)
        ]
        return np.concatenate(members.starmap(annotate, tasks))


def models(folder):
    pool, noise = public("bank-age"), np.random.default_rng(0)
    with Audit.create(Path(folder, "audit.db"), pool, PLAN) as audit:
        for version in range(2, 6):
            label_some(audit, pool, 25, "one")
            scores = (pool["lr"].astype(float) + noise.normal(0, 0.05, len(pool))).clip(0, 1)
            audit.add_model(f"v{version}", pool[["id"]].assign(score=scores), score="score")
        show("5 models (must 30 ms, aim 15)", annotate(audit.path, truth_of(pool), "one", 40, (0.3, 0.4)))


def checks(folder):
    pool = public("bank-age")
    with Audit.create(Path(folder, "audit.db"), pool, replace(PLAN, width=0.05)) as audit:
        for turn in range(60):
            label_some(audit, pool, 3, f"person {turn % 3}", flip=turn % 20 == 0)
        waits = team(audit, truth_of(pool), 3, 20, (0.5, 1), slips=0.05)
        show(f"3 people who slip, with {audit.status().checked} rows checked", waits)


def pictures(folder):
    """As large and as grainy as a small photograph, so that no two cells of the terminal are alike."""
    demo, noise = DEMOS["signs"], np.random.default_rng(0)
    pool = pd.DataFrame(demo.rows())
    pool["picture"] = [f"{row % 20}.jpg" for row in range(len(pool))]
    for name in pool["picture"].unique():
        grain = Image.fromarray(noise.integers(0, 256, (48, 64, 3), np.uint8))
        grain.resize((1024, 768)).save(Path(folder, name))
    with Audit.create(Path(folder, "audit.db"), pool, Plan(**demo.plan, pictures=folder, width=0, seed=0)) as audit:
        for size in ((80, 24), (160, 50)):
            waits = annotate(audit.path, truth_of(pool), "one", 25, (0.3, 0.4), size=size)
            show(f"a picture at {size} (must 100 ms, aim 50)", waits)


def plain(folder):
    pool = public("bank-age")
    truth = truth_of(pool)
    with Audit.create(Path(folder, "audit.db"), pool, PLAN) as audit:
        for options, size in (((), (80, 24)), (["--live"], (80, 24)), (["--live"], (160, 50))):
            show(
                f"label {' '.join(options)} at {size}",
                annotate(audit.path, truth, "one", 80, (0.3, 0.6), options, size),
            )
        show("8 people, 1 to 3 s a row", team(audit, truth, 8, 25, (1, 3)))
        watch(audit, pool)


CASES = {"plain": plain, "models": models, "checks": checks, "pictures": pictures}

if __name__ == "__main__":
    for case in sys.argv[1:] or CASES:
        with tempfile.TemporaryDirectory() as folder:
            CASES[case](folder)
