"""A seeded search for the pool with the lowest coverage. Each round keeps the worst quarter, and runs them more."""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtr

from tests.benchmarks.cases import synthetic
from tests.benchmarks.misleading import KINDS, misleading_pool, rare_pool
from tests.benchmarks.runs import each

WIDTHS = {"accuracy": 0.1, "tpr": 0.2, "fpr": 0.1, "ppv": 0.2}


def candidate(seed):
    rng = np.random.default_rng(seed)
    kind, metric = rng.choice([*KINDS, "rare"]), str(rng.choice(list(WIDTHS), p=[0.3, 0.4, 0.2, 0.1]))
    pool = partial(misleading_pool, kind, seed)
    if kind == "rare":
        pool, metric = partial(rare_pool, float(rng.choice([0.005, 0.01, 0.02])), 10_000, seed), "tpr"
    width = WIDTHS[metric] * float(rng.choice([1, 1, 2]))
    return synthetic(f"{kind} {seed} width {width:g}", pool, metric, width=width)


def measure(case, seeds):
    """`risk` is the chance of a miss were the margins normal, which tells pools apart on fewer runs than misses do."""
    if not 0 < (case.frame["score"] > 0.5).mean() < 1 or case.frame["score"].min() >= 1 / 3:  # an audit refuses it
        return pd.Series({"labels": 0, "coverage": 1, "risk": 0}, name=case.name)
    runs = [case.play(seed, least_batch=2)[1][0] for seed in seeds]
    gaps = [run.gaps[0] for run in runs if run.gaps[0].truth is not None and run.gaps[0].low is not None]
    margins = np.array([[gap.low - gap.truth, gap.truth - gap.high] for gap in gaps] or [[-1, -1]]) - 1e-6
    coverage = np.mean([run.holds for run in runs])
    risk = ndtr(margins.mean(axis=0) / (margins.std(axis=0) + 1e-12)).sum()
    figures = {"labels": np.mean([run.labels for run in runs]), "coverage": coverage, "risk": (risk + 1 - coverage) / 2}
    return pd.Series(figures | {"error": np.sqrt(coverage * (1 - coverage) / len(runs))}, name=case.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first pool")
    parser.add_argument("--pools", type=int, default=256)
    parser.add_argument("--runs", type=int, nargs="+", default=[12, 40, 150, 1000], help="in each round, all fresh")
    asked = parser.parse_args()
    cases, done = [candidate(seed) for seed in range(asked.seed, asked.seed + asked.pools)], 0
    for runs in asked.runs:
        table = pd.DataFrame(each(partial(measure, seeds=range(done, done + runs)), cases))
        print(f"== {len(cases)} pools, {runs} runs each: coverage {table['coverage'].mean():.3f}", flush=True)
        worst = np.argsort(-table["risk"].to_numpy(), kind="stable")[: max(len(cases) // 4, 1)]
        if len(cases) <= 16:
            print(table.sort_values("coverage").round(3).to_string(), flush=True)
        cases, done = [cases[at] for at in worst], done + runs


if __name__ == "__main__":
    main()
