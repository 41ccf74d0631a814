"""A whole audit of gap-pronouns by real key presses, with `watch` open and one quit, against `simulate`."""

import json
import tempfile
from pathlib import Path

import pandas as pd

from tests.annotators import truth_of
from tests.benchmarks.public import path_of, public
from tests.terminal import Terminal, run

PLAN = [
    "--score=score",
    "--group=group",
    "--reference=masculine",
    "--id=id",
    "--metric=accuracy",
    "--width=0.08",
    "--seed=1",
]


def sitting(audit, truth, watch, presses):
    with Terminal("label", audit, "--as", "synthetic") as terminal:
        row = terminal.row()
        while row is not None and (presses := presses - 1) >= 0:
            terminal.answer("y" if truth[row] else "n")
            row = terminal.row(other_than=row)
            while watch.read(0):
                pass
        assert terminal.quit() == 0


def main():
    pool = public("gap-pronouns")
    with tempfile.TemporaryDirectory() as name:
        audit, blind, out = (Path(name, file) for file in ("audit.db", "pool.csv", "labels.csv"))
        pool.drop(columns="truth").to_csv(blind, index=False)
        run("init", audit, blind, *PLAN, "--show=text", "--show=question", check=True)
        with Terminal("watch", audit) as watch:
            for presses in (100, len(pool)):
                sitting(audit, truth_of(pool), watch, presses)
            watch.wait_for("Stopped at")
            watch.pause(1)
            print(watch.text)
        run("export", audit, out, check=True)
        status, exported = json.loads(run("status", audit, "--json").stdout), pd.read_csv(out)
    [simulated] = json.loads(run("simulate", path_of("gap-pronouns"), "--truth=truth", *PLAN, "--json").stdout)["runs"]
    assert simulated["labels"] == status["labels"] == len(exported)
    assert exported["label"].tolist() == [truth_of(pool)[id] for id in exported["id"]]
    assert all(abs(simulated["gaps"][0][end] - figure) < 1e-9 for end, figure in status["gaps"][0]["bc"].items())
    print(f"== {status['labels']} labels; BC {status['gaps'][0]['bc']}; BB {status['gaps'][0]['bb']}")


if __name__ == "__main__":
    main()
