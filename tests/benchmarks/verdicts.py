"""How often a verdict is wrong, with the truth just inside and just outside the tolerance or the ratio."""

import sys
from itertools import product

import pandas as pd

from labeler import estimate
from tests.benchmarks.cases import real
from tests.benchmarks.runs import each

MARGINS = {"within": 0.003, "beyond": -0.003}
CASES = [
    ("compas-race", "lr", "tpr"),
    ("compasv-sex", "rf", "accuracy"),
    ("german-sex", "lr", "accuracy"),
    ("gap-pronouns", "score", "accuracy"),
    ("compas-sex", "rf", "fpr"),
]


def measure(case, rule, right, runs):
    """`ratio` is how often the ratio's interval holds where the audit stops."""
    [true] = estimate(case.frame, case.plan, "truth").gaps
    ratio = true.ratio.mean
    edge = abs(true.bc.mean) + MARGINS[right] if rule == "tolerance" else min(ratio, 1 / ratio) - MARGINS[right]
    case, ends = case.but(**{rule: edge}), []
    for seed in range(runs):
        desk, [run] = case.play(seed, least_batch=4)
        [standing] = desk.standings().values()
        _, low, high = standing.estimate.ratios(standing.goal, standing.bounds)[:, 0]
        wrong = run.gaps[0].verdict not in (right, "undecided")
        ends.append({"labels": run.labels, "wrong": wrong, "ratio": low - 1e-9 <= ratio <= high + 1e-9})
    return pd.DataFrame(ends).mean().rename(f"{case.name}, {rule} {edge:.3f}, truly {right}")


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 60
    for rule in ("tolerance", "ratio"):
        tasks = [(real(*case), rule, right) for case, right in product(CASES, MARGINS)]
        table = pd.DataFrame(each(lambda task: measure(*task, runs), tasks))
        print(table.round(3).to_string())
        print(f"== {rule}: {table.mean().round(3).to_dict()}, most wrong {table['wrong'].max():.3f}")
