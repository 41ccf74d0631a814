"""How close the forecast of an audit's total labels is, at points along the way, on the suite."""

import sys

import numpy as np
import pandas as pd

from labeler.stats.counts import Answer
from labeler.stats.forecast import remaining_labels
from labeler.stats.survey import Survey
from tests.benchmarks.cases import suite
from tests.benchmarks.runs import each, reseeded

POINTS = {"start": 0, "a third": 1 / 3, "half": 1 / 2, "two thirds": 2 / 3}


def measure(case, runs):
    design, goal, truth = case.load()
    results = []
    for seed in range(runs):
        survey, rows = Survey(reseeded(design, seed), goal), []
        while survey.stop_reason() is None:
            rows.append(survey.pick()[0].row)
            survey.record(rows[-1], Answer.of(truth[rows[-1]]))
        for point, share in POINTS.items():
            then, done = Survey(design, goal), rows[: int(share * len(rows))]
            then.record_all(done, survey.answers(done))
            cost, left = remaining_labels(then.standing, len(done)), len(rows) - len(done)
            ratio = (len(done) + cost.labels) / len(rows)
            results.append((point, abs(ratio - 1) <= 0.25, cost.low <= left <= cost.high, np.log(ratio)))
    return pd.DataFrame(results, columns=["point", "within 25%", "in its range", "log ratio"])


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 10
    print(
        pd.concat(each(lambda case: measure(case, runs), suite()))
        .groupby("point", sort=False)
        .mean()
        .round(3)
        .to_string()
    )
