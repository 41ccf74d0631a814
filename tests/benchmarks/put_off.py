"""Coverage when the hard rows go unanswered: 80% of the model's errors are put off, or 60% are marked cannot tell."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from labeler import Audit
from tests.annotators import shirk
from tests.benchmarks.cases import real
from tests.benchmarks.runs import each, true_gap

CASES = [
    ("compas-race", "lr", "tpr"),
    ("compasv-sex", "rf", "accuracy"),
    ("german-sex", "lr", "accuracy"),
    ("bank-age", "nb", "accuracy"),
]


def put_off(case, seed):
    pool = case.frame.assign(id=range(1, len(case.frame) + 1))
    plan = replace(case.plan, seed=seed)
    with tempfile.TemporaryDirectory() as folder, Audit.create(Path(folder, "a.db"), pool, plan) as audit:
        shirk(audit, pool, seed)
        status = audit.status()
    return status.labels, status.gaps[0].bc.low - 1e-9 <= true_gap(case) <= status.gaps[0].bc.high + 1e-9


def cannot_tell_errors(score):
    """A way to recast a team."""

    def recast(pool, seed, team):
        wrong = ((pool[score] > 0.5) != (pool["truth"] == 1)).to_numpy()
        hard, [player] = wrong & (np.random.default_rng(seed).random(len(pool)) < 0.6), team
        return [replace(player, answer=lambda row: None if hard[row] else player.answer(row))]

    return recast


def cannot_tell(case, seed):
    [run] = case.but(recast=cannot_tell_errors(case.plan.score)).play(seed, least_batch=4)[1]
    return run.labels, run.holds


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 30
    for way in (put_off, cannot_tell):
        ends = each(lambda case, way=way: np.mean([way(real(*case), seed) for seed in range(runs)], axis=0), CASES)
        table = pd.DataFrame(ends, [" ".join(case) for case in CASES], ["labels", "coverage"])
        print(table.round(3).to_string(), f"\n== {way.__name__}: coverage {table['coverage'].mean():.3f}")
