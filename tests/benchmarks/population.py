"""Coverage of the population's gap, with each run's pool drawn from a large real one."""

import sys
from dataclasses import replace

import pandas as pd

from labeler.stats.replay import replay, true_gaps
from tests.benchmarks.cases import real
from tests.benchmarks.runs import each, hold

POOL_ROWS = 2000
CASES = [
    (pool, model, metric, width)
    for pool, model in (("adult-sex", "lr"), ("adult-race", "rf"), ("compas-race", "lr"))
    for metric, width in (("accuracy", 0.12), ("tpr", 0.3))
]


def measure(population, runs):
    true, ends = true_gaps(*population.load()), []
    for seed in range(runs):
        survey = replay(
            *replace(population, pool=population.pool.sample(POOL_ROWS, replace=True, random_state=seed)).load()
        )
        ends.append({"labels": survey.labels, "coverage": hold(survey.standing.intervals, true)})
    return pd.DataFrame(ends).mean().rename(population.name)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    table = pd.DataFrame(each(lambda case: measure(real(*case[:3], width=case[3], scope="population"), runs), CASES))
    print(
        table.round(3).to_string(), f"\n== coverage {table['coverage'].mean():.3f}, worst {table['coverage'].min():.3f}"
    )
