"""Labels and coverage at the stop, for a family of cases."""

import argparse
import ast
import re
import time

import numpy as np
import pandas as pd

from labeler.stats.settings import SETTINGS
from tests.benchmarks import cases
from tests.benchmarks.runs import each, geometric_mean
from tests.benchmarks.teams import teams

FAMILIES = cases.FAMILIES | {"teams": teams}
COUNTS = ("labels", "answers", "expert", "judge", "fresh")


def measure(case, runs, first_seed=0, least_batch=1):
    """With several models, `new` is the labels that each later one added, and `fresh` an audit of the last alone."""
    results = []
    for seed in range(first_seed, first_seed + runs):
        *before, run = case.play(seed, least_batch)[1]
        figures = {"labels": run.labels, "coverage": run.holds, "answers": run.answers}
        figures |= {"expert": run.expert_answers, "judge": run.judge_answers}
        if before:
            figures["new"] = (run.labels - before[0].labels) / len(before)
        results.append(figures)
    row = pd.DataFrame(results).mean()
    row["error"] = np.sqrt(row["coverage"] * (1 - row["coverage"]) / runs)  # the coverage's standard error
    if "new" in row:
        last = case.models[-1]
        alone = case.but(models=(), score=last.score, threshold=last.threshold)
        row["fresh"] = np.mean([alone.play(seed, least_batch)[1][0].labels for seed in range(min(runs, 4))])
    return row.rename(case.name)


def summary(table):
    counts = [f"{name} {geometric_mean(table[name]):.0f}" for name in COUNTS if name in table and table[name].any()]
    if "new" in table:
        counts.append(f"new/fresh {(table['new'] / table['fresh']).mean():.3f}")
    error = np.sqrt((table["error"] ** 2).sum()) / len(table)
    coverage = f"coverage {table['coverage'].mean():.3f} ± {error:.3f}, lowest {table['coverage'].min():.3f}"
    return f"{len(table)} cases, {', '.join(counts)}, {coverage}"


def set_settings(changes):
    """Only a benchmark may do this. The workers inherit it."""
    for name, value in changes.items():
        object.__setattr__(SETTINGS, name, type(getattr(SETTINGS, name))(value))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    parser.add_argument("--only", default="", help="a pattern for the names of the cases, or of their part")
    parser.add_argument("--least-batch", type=int, default=1, help="more is quicker, and costs a few labels")
    parser.add_argument("--set", type=ast.literal_eval, default={}, help="other settings, as a dict")
    parser.add_argument("--brief", action="store_true", help="leave out each case's figures")
    parser.add_argument("--csv", help="also write each case's figures here")
    asked = parser.parse_args()
    set_settings(asked.set)
    families, tables = FAMILIES[asked.family](), []
    for name, listed in families.items() if isinstance(families, dict) else [(asked.family, families)]:
        start, chosen = time.monotonic(), [case for case in listed if re.search(asked.only, f"{name}: {case.name}")]
        if chosen:
            table = pd.DataFrame(each(lambda case: measure(case, asked.runs, asked.seed, asked.least_batch), chosen))
            if not asked.brief:
                print(table.loc[:, table.any()].round(3).to_string())
            print(f"== {name}: {summary(table)} ({time.monotonic() - start:.0f} s)", flush=True)
            tables.append(table.assign(part=name))
    if asked.csv:
        pd.concat(tables).to_csv(asked.csv, index_label="case")


if __name__ == "__main__":
    main()
