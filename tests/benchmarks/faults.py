"""16 writers at full speed beside `watch` and an export, and 200 kills."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from labeler import Audit, Plan
from tests.faults import kill, race
from tests.pools import synthetic_pool
from tests.terminal import Terminal


def fresh(folder, pool):
    path = Path(tempfile.mkdtemp(dir=folder), "audit.db")
    Audit.create(path, pool, Plan(score="score", group="group", id="id", width=0, seed=0)).close()
    return path


def main():
    pool = synthetic_pool(20_000)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as beside:
        path = fresh(folder, pool)
        with Terminal("watch", path) as watch:
            watch.wait_for("Overview")
            start, racing = time.monotonic(), beside.submit(race, path, pool, 16, 250)
            while not racing.done():
                watch.pause(0.5)
            print(f"16 writers: {racing.result()} in {time.monotonic() - start:.0f} s")
            watch.wait_for("4,000 answers")
            print("watch showed an error:", b"Cannot read" in watch.output)
        print("200 kills:", kill(fresh(folder, pool), pool, 200))


if __name__ == "__main__":
    main()
