"""How often a verdict is wrong, with the true gap just inside and just outside the tolerance."""

import sys
from dataclasses import replace

import pandas as pd

from labeler.stats.replay import replay, true_gaps
from tests.benchmarks.cases import real
from tests.benchmarks.runs import each, reseeded

MARGIN = 0.003
CASES = [
    ("compas-race", "lr", "tpr"),
    ("compasv-sex", "rf", "accuracy"),
    ("german-sex", "lr", "accuracy"),
    ("gap-pronouns", "score", "accuracy"),
    ("compas-sex", "rf", "fpr"),
]


def measure(case, right, runs):
    design, goal, truth = case.load()
    size = abs(true_gaps(design, goal, truth)[0])
    goal = replace(goal, width=None, tolerance=size + (MARGIN if right == "within" else -MARGIN))
    surveys = (replay(reseeded(design, seed), goal, truth) for seed in range(runs))
    ends = [
        {"labels": survey.labels, "wrong": survey.standing.verdicts[0] not in (right, "undecided")}
        for survey in surveys
    ]
    return pd.DataFrame(ends).mean().rename(f"{case.name}, gap {size:.3f}, truly {right}")


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 60
    table = pd.DataFrame(
        each(
            lambda task: measure(*task, runs),
            [(real(*case), right) for case in CASES for right in ("within", "beyond")],
        )
    )
    print(table.round(3).to_string(), f"\n== wrong {table['wrong'].mean():.3f}, worst {table['wrong'].max():.3f}")
