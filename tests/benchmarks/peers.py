"""ppi-python and ssepy on the suite. They need numpy < 2, so this runs alone, in an environment of its own.

Each gets its best case: the least fixed sample, with equal labels in both groups, whose interval is as narrow as the
target on average. That size is found with the truth in hand, which an audit does not have.
"""

import random
import sys
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pandas as pd
from ppi_py import ppi_mean_ci
from sklearn.cluster import KMeans
from ssepy import ModelPerformanceEvaluator

SHARED = Path(__file__).resolve().parents[3] / "shared"
Z = 1.959964


class Group:
    """A rate is part ÷ whole. Both peers estimate a mean, so a ratio is linearized about its estimate."""

    def __init__(self, score, truth, metric):
        flagged = score > 0.5
        if metric == "accuracy":
            self.actual = np.column_stack([truth == flagged, np.ones(len(score))]) * 1.0
            self.expected = np.column_stack([np.maximum(score, 1 - score), np.ones(len(score))])
        else:
            self.actual = np.column_stack([truth * flagged, truth]) * 1.0
            self.expected = np.column_stack([score * flagged, score])
        self.rate = self.actual[:, 0].sum() / self.actual[:, 1].sum()
        # Five strata on the confidence. For the TPR they must also tell the two predictions apart.
        guide = np.maximum(score, 1 - score) if metric == "accuracy" else score
        self.survey = ModelPerformanceEvaluator(guide, 1)
        self.survey.stratify_data(KMeans(min(5, len(set(guide))), n_init=3, random_state=0))

    def ratio(self, mean):
        """The estimate and its variance, from a function that gives both for the mean of any mix of the columns."""
        rate = mean([1, 0])[0] / max(whole := mean([0, 1])[0], 1e-9)
        return rate, mean([1, -rate])[1] / max(whole, 1e-9) ** 2

    def ppi(self, labels):
        seen = np.zeros(len(self.actual), bool)
        seen[random.sample(range(len(seen)), labels)] = True

        def mean(mix):
            actual, expected = self.actual @ mix, self.expected @ mix
            if np.ptp(expected) == 0:
                return actual[seen].mean(), actual[seen].var() / labels
            low, high = np.ravel(ppi_mean_ci(actual[seen], expected[seen], expected[~seen], alpha=0.05))
            # The target is this pool's rate, so the finite-pool correction is granted.
            return (low + high) / 2, ((high - low) / 2 / Z) ** 2 * (1 - seen.mean())

        return self.ratio(mean)

    def ssepy(self, labels):
        self.survey.sampler.budget = labels
        self.survey.allocate_budget("neyman")
        seen = self.survey.sample("ssrs")
        return self.ratio(lambda mix: np.nan_to_num(np.ravel(self.survey.compute_estimate(self.actual[seen] @ mix))))


def trial(groups, peer, each, runs):
    """Labels, mean width and coverage with up to `each` labels in a group."""
    random.seed(0)
    np.random.seed(0)
    sizes = [min(each, len(group.actual)) for group in groups]
    ends = np.array(
        [
            [
                (group.rate, 0) if size == len(group.actual) else getattr(group, peer)(size)
                for group, size in zip(groups, sizes, strict=True)
            ]
            for _ in range(runs)
        ]
    )
    reach = Z * np.sqrt(ends[:, :, 1].sum(axis=1))
    miss = np.abs(ends[:, 1, 0] - ends[:, 0, 0] - (groups[1].rate - groups[0].rate))
    return sum(sizes), 2 * reach.mean(), np.mean(miss <= reach + 1e-9)


def measure(case):
    pool = pd.read_csv(SHARED / "pools" / f"{case['pool']}.csv")
    parts = (part for _, part in pool.groupby(pool["group"] != case["reference"]))
    groups = [Group(part[case["score"]].to_numpy(), part["truth"].to_numpy(), case["metric"]) for part in parts]
    figures = {}
    for peer in ("ppi", "ssepy"):
        low, high = 20, max(len(group.actual) for group in groups)
        while high > 1.03 * low + 1:
            middle = round((low * high) ** 0.5)
            low, high = (low, middle) if trial(groups, peer, middle, 25)[1] <= case["width"] else (middle, high)
        figures[f"{peer}_labels"], _, figures[f"{peer}_coverage"] = trial(groups, peer, high, 200)
    return pd.Series(figures, name=f"{case['pool']} {case['score']} {case['metric']}")


if __name__ == "__main__":
    with Pool() as workers:
        table = pd.DataFrame(workers.map(measure, pd.read_csv(SHARED / "suite.csv").to_dict("records"), 1))
    print(table.round(3).to_string())
    for peer in ("ppi", "ssepy"):
        labels, coverage = np.exp(np.log(table[f"{peer}_labels"]).mean()), table[f"{peer}_coverage"]
        print(f"== {peer}: labels {labels:.0f}, coverage {coverage.mean():.3f}, worst {coverage.min():.2f}")
    if sys.argv[1:]:
        table.to_csv(sys.argv[1], index_label="case")
