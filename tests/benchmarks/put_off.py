"""Coverage when the annotator puts off 80% of the rows where the model is wrong, and 5% of the rest."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd

from labeler import Audit
from labeler.stats.replay import true_gaps
from tests.annotators import shirk
from tests.benchmarks.cases import real
from tests.benchmarks.runs import each, hold

CASES = [
    ("compas-race", "lr", "tpr"),
    ("compasv-sex", "rf", "accuracy"),
    ("german-sex", "lr", "accuracy"),
    ("gap-pronouns", "score", "accuracy"),
]


def measure(case, runs):
    true, ends = true_gaps(*case.load()), []
    pool = case.pool.assign(id=range(1, len(case.pool) + 1))
    for seed in range(runs):
        with (
            tempfile.TemporaryDirectory() as folder,
            Audit.create(Path(folder, "a.db"), pool, replace(case.plan, seed=seed)) as audit,
        ):
            shirk(audit, pool, seed)
            status = audit.status()
        ends.append({"labels": status.labels, "coverage": hold([gap.bc for gap in status.gaps], true)})
    return pd.DataFrame(ends).mean().rename(case.name)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 50
    table = pd.DataFrame(each(lambda case: measure(real(*case), runs), CASES))
    print(
        table.round(3).to_string(), f"\n== coverage {table['coverage'].mean():.3f}, worst {table['coverage'].min():.3f}"
    )
