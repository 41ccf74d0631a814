"""Coverage of the population's gap, with each run's pool drawn from a large real one."""

import sys
from dataclasses import replace

import pandas as pd

from tests.benchmarks.cases import real
from tests.benchmarks.runs import each, true_gap

POOL_ROWS = 2000
CASES = [
    (pool, model, metric, width)
    for pool, model in (("adult-sex", "lr"), ("adult-race", "rf"), ("compas-race", "lr"))
    for metric, width in (("accuracy", 0.12), ("tpr", 0.3))
]


def measure(population, runs, rows=POOL_ROWS):
    truth, ends = true_gap(population), []
    for seed in range(runs):
        [run] = population.but(pool=population.frame.sample(rows, replace=True, random_state=seed)).play(seed, 3)[1]
        ends.append({"labels": run.labels, "coverage": replace(run.gaps[0], truth=truth).holds})
    return pd.DataFrame(ends).mean().rename(population.name)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    table = pd.DataFrame(each(lambda case: measure(real(*case[:3], width=case[3], scope="population"), runs), CASES))
    print(
        table.round(3).to_string(), f"\n== coverage {table['coverage'].mean():.3f}, worst {table['coverage'].min():.3f}"
    )
