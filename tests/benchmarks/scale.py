"""Every command, screen and call, on a small and a large input. Times are CPU time, unless they say "by the clock".

A command's memory never reads lower than this process's own, which is about 150 MB.

Name the cases to run, by default all: a number of rows of short text, or labels, models, groups, tags or annotators.
"""

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from labeler import Audit, Plan, estimate, simulate
from labeler.tui.watch_tabs import TABS
from tests.benchmarks import keys
from tests.benchmarks.cases import synthetic
from tests.mock_chat import MockChat
from tests.pools import synthetic_pool
from tests.terminal import COMMAND, Terminal
from tests.worklists import hand_out

ROWS = ["--score", "score", "--id", "id", "--show", "text", "--seed", "0"]
PLAN = [*ROWS, "--group", "group"]
MILLION = 1_000_000


def command(*arguments):
    words = list(map(str, arguments))
    process = subprocess.Popen([*COMMAND, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    said = process.stderr.read()
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0, (words, said)
    name = " ".join(Path(word).name for word in words if word not in PLAN and not word.endswith(".db"))
    print(f"  {name[:60]}: {used.ru_utime + used.ru_stime:.2f} s, {used.ru_maxrss / 1024:.0f} MB", flush=True)


@contextmanager
def timed(name):
    start = time.process_time()
    yield
    print(f"  {name}: {1000 * (time.process_time() - start):,.1f} ms", flush=True)


def call(method, *arguments, **options):
    with timed(f"{method.__qualname__}()"):
        return method(*arguments, **options)


def opening(name, shows, *arguments):
    start = time.perf_counter()
    with Terminal(*arguments) as terminal:
        terminal.wait_for(shows)
        worked = keys.cpu_seconds(terminal.process.pid)
        print(f"  {name}: {worked:.2f} s ({terminal.arrived - start:.2f} by the clock)", flush=True)
        terminal.press("\x03")
        terminal.ended()


def watch(path):
    """A tab's time runs until the process is at rest."""
    with Terminal("watch", path, size=(160, 50)) as terminal:
        terminal.wait_for("minus that of")
        times, before = [], 0
        for number, tab in enumerate(TABS, 1):
            terminal.press(str(number))
            worked = -1
            while (now := keys.cpu_seconds(terminal.process.pid)) - worked > 0.01:
                worked = now
                terminal.pause(0.3)
            times.append(f"{tab.TITLE} {now - before:.2f}")
            before = now
        print(f"  watch, in seconds: {', '.join(times)}", flush=True)
        terminal.quit()


def key_to_row(path, who="ana"):
    keys.show("  key to next row, by the clock", keys.annotate(path, Truth(path), who, 30, (0.5, 0.6)))


class Truth:
    """Of the pool beside an audit, by id."""

    def __init__(self, path):
        self._truth = np.load(path.with_name("truth.npy"))

    def __getitem__(self, id):
        return bool(self._truth[int(id.removeprefix("r"))])


def write_pool(folder, rows, groups, helpers, tags):
    pool, noise = synthetic_pool(rows), np.random.default_rng(1)
    pool["age"] = noise.integers(18, 90, rows)
    if groups:
        pool["group"] = [f"g{each}" for each in noise.integers(0, groups, rows)]
    odds = logit(pool["score"].clip(1e-4, 1 - 1e-4))
    for helper in range(helpers):
        pool[f"h{helper}"] = expit(odds + noise.normal(0, 1, rows)).round(4)
    if tags:
        pool["tags"] = [f"t{one};t{other}" for one, other in noise.integers(0, tags, (rows, 2))]
    # A slice where the score misleads, so that `explain` has a finding to measure.
    pool["truth"] ^= (pool["age"] >= 72) & (noise.random(rows) < 0.7)
    pool.to_csv(folder / "pool.csv", index=False)
    np.save(folder / "truth.npy", pool["truth"].to_numpy(bool))
    pool[["id"]].assign(score=pool["h0"]).sample(frac=1, random_state=0).to_csv(folder / "model.csv", index=False)


def start(folder, rows, *options, groups=0, helpers=1, tags=0):
    with get_context("spawn").Pool(1) as apart:  # or this process's memory would count as each command's
        apart.apply(write_pool, (folder, rows, groups, helpers, tags))
    command("init", path := folder / "audit.db", folder / "pool.csv", *(options or PLAN), "--width", "0")
    return path


def label(path, labels, people=("ana",), slips=0):
    truth, coin, times = Truth(path), np.random.default_rng(0), []
    with Audit.open(path) as audit:
        for turn in range(labels):
            who, before = people[turn % len(people)], time.process_time()
            item = audit.next_item(who)
            audit.label(item.id, truth[item.id] != (coin.random() < slips), who)
            times.append(1000 * (time.process_time() - before))
        answers = audit.progress().answers
    print(f"  next_item and label, up to answer {answers:,}: {np.median(times[-100:]):.1f} ms", flush=True)


def reading(path):
    """What every case times."""
    opening("label, the first row", "─ row ", "label", path, "--as", "ana")
    key_to_row(path)
    command("status", path)
    command("explain", path)
    command("report", path, path.with_name("report.html"))
    command("export", path, path.with_name("labeled.csv"))
    watch(path)


def every_command(path, rows):
    folder, pool = path.parent, path.with_name("pool.csv")
    command("status", path, "--all", "--json")
    command("explain", path, "--by", "age")
    command("log", path)
    for name in ("worklist.xlsx", "tasks.json"):
        command("worklist", path, folder / name, "--as", "bo", "--count", 20)
    command("import", path, folder / "worklist.xlsx")
    command("release", path, "bo")
    command("amend", path, "--budget", rows)
    command("withdraw", path, "ana")
    command("restore", path, "ana")
    for kind in ("answers", "errors"):
        command("export", path, folder / f"{kind}.csv", "--rows", kind)
    command("add-model", path, "v2", "--score", "h0")
    command("add-model", path, "v3", folder / "model.csv", "--score", "score", "--against", "score")
    command("compare", path, "score", "v3")
    if rows <= MILLION:
        for suffix in ("csv", "parquet", "jsonl", "xlsx")[: 4 if rows <= 100_000 else 2]:
            command("export", path, folder / f"all.{suffix}", "--rows", "all")
        command("estimate", pool, "--label", "truth", *PLAN)
        command("simulate", pool, "--truth", "truth", *PLAN)
        command("init", folder / "next.db", pool, "--from", path)
    with MockChat(lambda _: "yes") as server:
        command("judge", path, "--llm", "mock", "--limit", 20, "--url", server.url)


def every_call(path):
    with call(Audit.open, path) as audit:
        for method in (audit.revision, audit.progress, audit.status, audit.judge_cost, audit.log, audit.export):
            call(method)
        call(audit.cost, 0.05)
        call(audit.compare, "score", "v3")
        call(audit.explain)
        for answer in (audit.put_off, audit.cannot_tell):
            item = call(audit.next_item, "ana")
            call(audit.why, item.id, "ana")
            call(answer, item.id, "ana")
        for method in (audit.undo, audit.answers, audit.pace, audit.second_opinions_wanted, audit.release):
            call(method, "ana")
        first = audit.answers("ana")[-1]
        call(audit.label, first.item.id, not first.label, "bo")
        call(audit.disagreements)
        opening("review, the first row", "ana said", "review", path, "--as", "lead")
        call(audit.decide, first.item.id, first.label, "lead")
        call(audit.judge, lambda item: True, "function", limit=20)
        call(audit.worklist, path.with_name("worklist.csv"), "cy", 20)
        call(audit.import_labels, path.with_name("worklist.csv"))
        call(audit.amend, "lead", width=0.01)
        call(audit.withdraw, "bo", "lead")
        call(audit.restore, "bo", "lead")
        call(audit.report, path.with_name("again.html"))


def of_rows(folder, rows):
    label(path := start(folder, rows), 300)
    reading(path)
    every_command(path, rows)
    every_call(path)
    if rows <= 100_000:  # on more, these are their commands' times less the start
        pool, plan = pd.read_csv(folder / "pool.csv"), Plan(score="score", group="group", id="id", show="text", seed=0)
        with call(Audit.create, folder / "frame.db", pool, plan) as audit:
            call(audit.add_model, "v2", score="h0")
        call(estimate, pool, plan, label="truth")
        call(simulate, pool, plan, truth="truth")
        opening("demo, the first row", "─ row ", "demo")
        update_and_pick(rows, 2)
        update_and_pick(rows, 12)


def update_and_pick(rows, groups):
    """Whole audits in memory, a row at a time: the event, the fit, the stop and the pick."""
    _, unfiled, cast = synthetic("", synthetic_pool(rows, groups), "tpr").loaded
    stamps = []
    unfiled.start(0).play(cast.team(0), cast.lead(), lambda _: stamps.append(time.process_time()) or 1)
    print(f"  update and pick, {groups} groups: {1000 * np.median(np.diff(stamps)):.2f} ms")


def labels(folder):
    """20,000 labels, on 100,000 rows. Most come by worklist, since each single one waits for the disk."""
    truth = Truth(path := start(folder, 100_000))
    label(path, 200)
    with Audit.open(path) as audit:
        while (wanted := 19_800 - audit.progress().labels) > 0:
            with timed(f"a worklist of {min(wanted, 4000):,}, out and in"):
                rows = hand_out(audit, "ana", min(wanted, 4000))
                audit.import_labels(rows.assign(label=[truth[id] for id in rows["id"]]))
    label(path, 200)
    reading(path)
    command("log", path)


def models(folder):
    """10 models, on a million rows."""
    label(path := start(folder, MILLION), 150)
    for number in range(2, 11):
        command("add-model", path, f"v{number}", "--score", "h0", "--threshold", 0.25 + number / 20)
    label(path, 150)
    reading(path)
    command("compare", path, "score", "v10")


def groups(folder):
    """64 groups and 8 helpers, on 100,000 rows."""
    helpers = [word for number in range(8) for word in ("--helper", f"h{number}")]
    label(path := start(folder, 100_000, *PLAN, *helpers, groups=64, helpers=8), 200)
    reading(path)


def tags(folder):
    """64 tags, on 100,000 rows."""
    label(path := start(folder, 100_000, *ROWS, "--tags", "tags", tags=64), 200)
    reading(path)
    command("export", path, folder / "all.parquet", "--rows", "all")


def annotators(folder):
    """30 annotators who slip, with 1,500 answers on 100,000 rows."""
    path = start(folder, 100_000)
    command("amend", path, "--width", 0.03)
    label(path, 1500, ["ana", *(f"person {number}" for number in range(29))], slips=0.05)
    reading(path)
    command("status", path, "--all")


CASES = {case.__name__: case for case in (labels, models, groups, tags, annotators)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=["2000", str(MILLION), *CASES])
    parser.add_argument("--keep", metavar="FOLDER", help="Leave each case's files in a new folder there, to profile.")
    asked = parser.parse_args()
    command("--help")
    for name in asked.cases:
        print(CASES[name].__doc__ if name in CASES else f"{int(name):,} rows.", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            (folder := Path(asked.keep or scratch, name)).mkdir(parents=True)
            CASES[name](folder) if name in CASES else of_rows(folder, int(name))
