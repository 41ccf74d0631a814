"""The paper's figures, made again: `spread`, `densities`, `errors` or `poster`. Plots go to docs/images."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from labeler.stats.density import density
from labeler.stats.metrics import METRICS, Confusion
from labeler.stats.paper import Bins, paper_bb, paper_bc
from labeler.stats.replay import ending, gaps_of, paper_intervals, replay, true_gaps
from tests.benchmarks.cases import MODELS, REFERENCES, auditable, real
from tests.benchmarks.runs import each, reseeded

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
SIZES = (10, 40, 100, 200, 1000)


class Paper:
    def __init__(self, pool="compas-race", model="lr", metric="tpr"):
        case = real(pool, model, metric)
        self.design, self.goal, self.truth = case.load()
        self.true = true_gaps(self.design, self.goal, self.truth)[0]
        self.score, self.group = case.pool[model].to_numpy(), np.unique(case.pool["group"], return_inverse=True)[1]
        self.bins = Bins.cut(self.group, 2, self.score > 0.5, self.score)

    def sample(self, labels, seed):
        return reseeded(self.design, seed).order[:labels]

    def gap(self, positives, rows):
        return gaps_of(
            Confusion(*(cell[:, 0] for cell in self.bins.confusion(positives[:, np.newaxis], rows))), self.goal
        )[0]

    def frequentist(self, rows):
        labels, positives = self.bins.count(rows, self.truth)
        return self.gap(positives, labels)

    def errors(self, labels, runs, methods):
        """Mean absolute errors, in points. Undefined frequentist estimates are left out."""

        def estimate(method, seed):
            rows = self.sample(labels, seed)
            if method == "no labels":
                return self.gap(np.bincount(self.bins.of_row, self.score), self.bins.size)
            if method == "frequentist":
                return self.frequentist(rows)
            if method == "fairlabel":
                goal = replace(self.goal, width=None, budget=labels)
                return (
                    ending(replay(reseeded(self.design, seed), goal, self.truth, max(labels // 10, 1)), "bc")
                    .intervals[0]
                    .mean
                )
            return paper_intervals(self.bins, self.goal, rows, self.truth, method)[0].mean

        return {
            method: 100 * np.nanmean([abs(estimate(method, seed) - self.true) for seed in range(runs)])
            for method in methods
        }


def spread():
    paper, sizes = Paper(), [10, 20, 40, 70, 100, 200, 400, 1000]
    gaps = 100 * np.array([[paper.frequentist(paper.sample(size, seed)) for seed in range(1000)] for size in sizes])
    low, high = np.nanquantile(gaps, [0.025, 0.975], axis=1)
    wrong = (gaps * paper.true < 0).sum(axis=1) / np.isfinite(gaps).sum(axis=1)
    print(pd.DataFrame({"2.5%": low, "97.5%": high, "wrong sign": wrong}, sizes).round(2))
    figure = Figure((8, 2.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.fill_between(sizes, low, high, alpha=0.3, label="95% of estimates")
    left.axhline(100 * paper.true, color="black", label="true gap")
    left.set(xscale="log", xlabel="random labels", ylabel="TPR gap, in points")
    left.legend()
    right.plot(sizes, 100 * wrong, "o-")
    right.set(xscale="log", xlabel="random labels", ylabel="wrong sign, % of samples")
    figure.savefig(IMAGES / "paper-spread.png")


def densities():
    paper, figure = Paper(), Figure((8, 2.6), layout="constrained")
    for seed, axes in enumerate(figure.subplots(1, 3, sharey=True)):
        rows = paper.sample(20, seed)
        counts = paper.bins.count(rows, paper.truth)
        for name, rates in (
            ("BB", paper_bb(paper.bins, *counts, "tpr")),
            ("BC", METRICS["tpr"](paper_bc(paper.bins, *counts))),
        ):
            axes.fill_between(
                *density(100 * (rates[paper.goal.others[0]] - rates[paper.goal.reference])), alpha=0.5, label=name
            )
        axes.axvline(100 * paper.frequentist(rows), color="black", linestyle=":", label="frequentist")
        axes.axvline(100 * paper.true, color="black", label="true gap")
        axes.set(xlim=(-80, 100), yticks=[], xlabel="TPR gap, in points", title=f"20 labels, seed {seed}")
    figure.axes[0].legend(fontsize=8, loc="upper left")
    figure.savefig(IMAGES / "paper-densities.png")


def _errors(cases, runs, methods):
    def measure(case):
        paper = Paper(*case)
        sizes = [size for size in SIZES if size < paper.design.rows]
        return pd.DataFrame(
            {"pool": case[0], "metric": case[2], "labels": size, **paper.errors(size, runs, methods)} for size in sizes
        )

    return pd.concat(each(measure, cases)).groupby(["metric", "pool", "labels"]).mean()


def poster():
    methods = ("no labels", "frequentist", "paper-bb", "paper-bc", "fairlabel")
    print(_errors([("compas-race", model, "tpr") for model in ("lr", "mlp")], 1000, methods).round(1).to_string())


def errors():
    cases = [(pool, model, metric) for pool in REFERENCES for model in MODELS for metric in ("accuracy", "tpr")]
    cases = [case for case in cases if auditable(*case[:2])]
    table = _errors(cases, 10, ("no labels", "paper-bb", "paper-bc", "fairlabel"))
    print("| metric | pool | no labels |", " | ".join(map(str, SIZES)), "|\n" + "|---" * (3 + len(SIZES)) + "|")
    for (metric, pool), rows in table.groupby(["metric", "pool"]):
        cells = [" / ".join(f"{error:.1f}" for error in row[1:]) for row in rows.to_numpy()]
        print(
            "|",
            " | ".join([metric, pool, f"{rows['no labels'].iloc[0]:.1f}", *cells, *[""] * (len(SIZES) - len(cells))]),
            "|",
        )


if __name__ == "__main__":
    {run.__name__: run for run in (spread, densities, errors, poster)}[sys.argv[1]]()
