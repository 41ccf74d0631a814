"""Labels and coverage at the stop, for a family of cases."""

import argparse
import re
import runpy
import time

import numpy as np
import pandas as pd

from labeler.stats import frequentist
from labeler.stats.replay import ending, gaps_of, replay, true_gaps
from tests.benchmarks.cases import FAMILIES
from tests.benchmarks.runs import each, geometric_mean, hold, reseeded
from tests.pools import SHARED


def measure(case, runs, first_seed=0):
    design, goal, truth = case.load()
    true, results = true_gaps(design, goal, truth), []
    for seed in range(first_seed, first_seed + runs):
        survey = replay(reseeded(design, seed), goal, truth, case.batch)
        counts, bc, bb = survey.standing.counts, ending(survey, "bc").intervals, ending(survey, "bb").intervals
        weighted = gaps_of(frequentist.confusion(counts, survey.standing.posterior.blend), goal)
        results.append(
            {
                "labels": survey.labels,
                "coverage": hold(bc, true),
                "bb_coverage": hold(bb, true),
                "error": abs(bc[0].mean - true[0]) if bc[0] else np.nan,
                "bb_error": abs(bb[0].mean - true[0]) if bb[0] else np.nan,
                "frequentist_bias": weighted[0] - true[0],
                "misleads": survey.model.score_misleads(counts).any(),
            }
        )
    return pd.DataFrame(results).mean().rename(case.name)


def sketch(case, runs):
    """The baseline that is kept beside the public pools."""
    pool, plan = case.pool, case.plan
    group = (pool["group"] != (plan.reference or pool["group"].mode()[0])).to_numpy(int)
    score_case = runpy.run_path(str(SHARED / "method" / "sketch.py"))["score_case"]
    figures = score_case(
        pool[plan.score].to_numpy(), group, pool["truth"].to_numpy(), plan.metric, plan.target_width, runs
    )
    return pd.Series(figures, ["labels", "coverage", "error"], name=case.name)


def summary(table):
    means = table.mean().to_dict() | {
        "labels": geometric_mean(table["labels"]),
        "worst_coverage": table["coverage"].min(),
    }
    if "frequentist_bias" in table:
        means["frequentist_bias"] = table["frequentist_bias"].abs().mean()
    return ", ".join(f"{name} {value:.4g}" for name, value in means.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first run")
    parser.add_argument("--only", default="", help="a pattern for the cases' names")
    parser.add_argument("--sketch", action="store_true", help="run the baseline instead")
    parser.add_argument("--csv", help="also write each case's figures here")
    asked = parser.parse_args()
    families = FAMILIES[asked.family]()
    for name, cases in families.items() if isinstance(families, dict) else [(asked.family, families)]:
        start, chosen = time.monotonic(), [case for case in cases if re.search(asked.only, case.name)]
        table = pd.DataFrame(
            each(
                lambda case: sketch(case, asked.runs) if asked.sketch else measure(case, asked.runs, asked.seed), chosen
            )
        )
        print(
            table.round(3).to_string(),
            f"\n== {name}: {summary(table)} ({time.monotonic() - start:.0f} s)\n",
            flush=True,
        )
        if asked.csv:
            table.to_csv(asked.csv, index_label="case")


if __name__ == "__main__":
    main()
