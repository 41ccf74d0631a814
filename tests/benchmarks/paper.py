"""The paper's figures, made again: `spread`, `densities`, `errors` or `poster`. Plots go to docs/images."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from labeler.labeling.paper_replay import paper_bounds
from labeler.stats.density import density
from labeler.stats.metrics import rates
from labeler.stats.posteriors.paper import Bins, paper_bb, paper_bc
from labeler.stats.sample.order import shuffled
from tests.benchmarks.cases import real
from tests.benchmarks.public import MODELS, REFERENCES, public
from tests.benchmarks.runs import each, true_gap

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
SIZES = (10, 40, 100, 200, 1000)


class Paper:
    def __init__(self, pool="compas-race", model="lr", metric="tpr"):
        self.case = case = real(pool, model, metric, min_rows=0)
        _, unfiled, cast = case.loaded
        [question] = unfiled.start(0).desk.survey.questions
        self.goal, self.truth, self.true = question.goal, cast.truth == 1, true_gap(case)
        self.score, self.group = case.pool[model].to_numpy(), question.cells.group_of()
        self.bins = Bins.cut(self.group, 2, self.score > 0.5, self.score)

    def sample(self, labels, seed):
        return shuffled(len(self.truth), seed)[:labels]

    def gap(self, positives, rows):
        return self.goal.differences(self.bins.tally(positives[:, np.newaxis], rows))[0, 0]

    def frequentist(self, rows):
        labels, positives = self.bins.count(rows, self.truth)
        return self.gap(positives, labels)

    def errors(self, labels, runs, methods):
        """The mean absolute error of each method, in points. Undefined frequentist estimates are left out."""
        budgeted = self.case.but(width=0, budget=labels, overlap=0, batch=max(labels // 10, 1))

        def estimate(method, seed):
            rows = self.sample(labels, seed)
            if method == "no labels":
                return self.gap(np.bincount(self.bins.of_row, self.score), self.bins.size)
            if method == "frequentist":
                return self.frequentist(rows)
            if method == "fairlabel":
                return budgeted.play(seed)[1][0].gaps[0].mean or 0
            return paper_bounds(self.bins, self.goal, rows, self.truth, method)[0, 0]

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
        for name, draws in (
            ("BB", paper_bb(paper.bins, *counts, "tpr")),
            ("BC", rates("tpr", paper_bc(paper.bins, *counts))),
        ):
            axes.fill_between(
                *density(100 * (draws[paper.goal.others[0]] - draws[paper.goal.reference])), alpha=0.5, label=name
            )
        axes.axvline(100 * paper.frequentist(rows), color="black", linestyle=":", label="frequentist")
        axes.axvline(100 * paper.true, color="black", label="true gap")
        axes.set(xlim=(-80, 100), yticks=[], xlabel="TPR gap, in points", title=f"20 labels, seed {seed}")
    figure.axes[0].legend(fontsize=8, loc="upper left")
    figure.savefig(IMAGES / "paper-densities.png")


def _errors(cases, runs, methods):
    def measure(case):
        paper = Paper(*case)
        sizes = [size for size in SIZES if size < len(paper.truth)]
        return pd.DataFrame(
            {"pool": case[0], "metric": case[2], "labels": size, **paper.errors(size, runs, methods)} for size in sizes
        )

    return pd.concat(each(measure, cases))


def poster(runs=300):
    methods = ("no labels", "frequentist", "paper-bb", "paper-bc", "fairlabel")
    table = _errors([("compas-race", model, "tpr") for model in ("lr", "mlp")], runs, methods)
    print(table.groupby("labels").mean(numeric_only=True).T.round(1).to_string())


def errors(runs=4):
    """The mean over pools and models, with the standard error between them."""
    cases = [(pool, model, metric) for pool in REFERENCES for model in MODELS for metric in ("accuracy", "tpr")]
    # Only pools that are large enough for every size, and models that do not put every row on one side.
    cases = [
        case for case in cases if len(rows := public(case[0])) > SIZES[-1] and 0 < (rows[case[1]] > 0.5).mean() < 1
    ]
    table, figure = (
        _errors(cases, runs, ("no labels", "paper-bb", "paper-bc", "fairlabel")),
        Figure((8, 3), layout="constrained"),
    )
    for axes, (metric, rows) in zip(figure.subplots(1, 2), table.groupby("metric"), strict=True):
        by_size = rows.drop(columns=["pool", "metric"]).groupby("labels")
        print(metric, by_size.mean().round(1).to_string(), sep="\n")
        for method, means in by_size.mean().items():
            axes.errorbar(means.index, means, by_size.sem()[method], capsize=2, marker="o", markersize=3, label=method)
        axes.set(xscale="log", xlabel="labels", ylabel="mean absolute error, in points", title=f"{metric} gap", ylim=0)
    figure.axes[0].legend()
    figure.savefig(IMAGES / "paper-errors.png")


if __name__ == "__main__":
    {run.__name__: run for run in (spread, densities, errors, poster)}[sys.argv[1]]()
