"""Audits of a pool whose truth is known, to see what a plan costs and whether its intervals hold."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from statistics import fmean
from typing import Any

from scipy.special import expit

from labeler.display.json_values import plain
from labeler.errors import InputError
from labeler.plan import METHODS, Plan
from labeler.pool.goal import goal_of
from labeler.pool.read import read_pool
from labeler.results.summary import finite
from labeler.stats.arrays import Bools
from labeler.stats.chances import log_odds
from labeler.stats.design import Design, shuffled
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval
from labeler.stats.paper import Bins
from labeler.stats.replay import Ending, ending, replay, replay_paper, true_gaps
from labeler.tables.read import Tabular


@dataclass(frozen=True)
class RunGap:
    group: str
    metric: str
    mean: float | None
    low: float | None
    high: float | None
    truth: float | None  # the pool's own gap
    verdict: str | None

    @property
    def holds(self) -> bool:
        if self.truth is None or self.low is None or self.high is None:
            return self.truth is None
        return self.low - 1e-9 <= self.truth <= self.high + 1e-9


@dataclass(frozen=True)
class Run:
    seed: int
    labels: int
    stop_reason: str
    gaps: tuple[RunGap, ...]


@dataclass(frozen=True)
class Simulation:
    plan: Plan
    method: str
    rows: int
    runs: tuple[Run, ...]

    @property
    def mean_labels(self) -> float:
        return fmean(run.labels for run in self.runs)

    @property
    def coverage(self) -> float:
        """The share of runs in which every interval holds the pool's true gap."""
        return fmean(all(gap.holds for gap in run.gaps) for run in self.runs)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `simulate --json`."""
        return {"mean_labels": self.mean_labels, "coverage": self.coverage, **plain(self)}


@dataclass(frozen=True, eq=False)
class _Runner:
    design: Design
    goal: Goal
    truth: Bools
    method: str
    batch: int
    bins: Bins | None  # for the paper's methods

    def __call__(self, seed: int) -> Ending:
        order = shuffled(self.design.rows, seed)
        if self.bins is not None:
            return replay_paper(self.bins, self.goal, order, self.truth, self.method)
        return ending(replay(replace(self.design, order=order), self.goal, self.truth, self.batch), self.method)

    def each(self, seeds: range, jobs: int) -> Iterator[Ending]:
        if jobs == 1:
            yield from map(self, seeds)
            return
        workers = ProcessPoolExecutor(jobs, get_context("spawn"))
        try:
            yield from workers.map(self, seeds, chunksize=max(len(seeds) // (25 * jobs), 1))
        finally:
            workers.shutdown(cancel_futures=True)


def _figures(gap: Interval | None) -> tuple[float | None, float | None, float | None]:
    return (None, None, None) if gap is None else (gap.mean, gap.low, gap.high)


def simulate(
    pool: Tabular,
    plan: Plan,
    truth: str,
    *,
    runs: int = 1,
    method: str = "bc",
    batch: int = 1,
    encoding: str | None = None,
    jobs: int = 1,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Simulation:
    """Run audits that are answered from the column `truth`. Run i has the plan's seed + i."""
    if method not in METHODS:
        raise InputError(f"--method cannot be {method!r}. Choose from: {', '.join(METHODS)}.")
    if min(runs, batch, jobs) < 1:
        raise InputError("--runs, --batch and --jobs are at least 1.")
    read = read_pool(pool, plan, encoding, labels=truth)
    answers = read.labels(truth, "--truth", blanks=False) == 1
    design, goal, names = read.design(), goal_of(read.plan, read.groups.names), read.groups.names
    bins = None
    if method.startswith("paper"):
        bins = Bins.cut(read.groups.codes, len(names), read.predicted, expit(log_odds(read.score, read.predicted)))
    truths = [finite(gap) for gap in true_gaps(design, goal, answers)]
    assert read.plan.seed is not None
    seeds, done = range(read.plan.seed, read.plan.seed + runs), []
    endings = _Runner(design, goal, answers, method, batch, bins).each(seeds, min(jobs, runs))
    for seed, end in zip(seeds, endings, strict=True):
        gaps = tuple(
            RunGap(names[group], metric, *_figures(gap), true, verdict)
            for (metric, group), gap, true, verdict in zip(goal.gaps, end.intervals, truths, end.verdicts, strict=True)
        )
        done.append(Run(seed, end.labels, end.stop_reason, gaps))
        on_progress(len(done) / runs)
    return Simulation(read.plan, method, design.rows, tuple(done))
