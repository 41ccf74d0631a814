"""An audit answered from the truth, under each method."""

from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.bb import beta_binomial
from labeler.stats.counts import Answer
from labeler.stats.design import Design
from labeler.stats.gaps import gap_intervals, planned_intervals
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval
from labeler.stats.metrics import METRICS, Confusion
from labeler.stats.paper import Bins, paper_bb, paper_bc
from labeler.stats.survey import Survey


@dataclass(frozen=True)
class Ending:
    labels: int
    stop_reason: str
    intervals: list[Interval | None]
    verdicts: list[str | None]


def true_gaps(design: Design, goal: Goal, truth: Bools) -> Floats:
    """The pool's own gaps; NaN where one is undefined."""
    size = design.size[0]
    positives = np.bincount(design.cell[0], truth, size.size).reshape(size.shape)
    confusion = Confusion.of(positives.sum(axis=-1) * 1.0, size.sum(axis=-1) * 1.0)
    return gaps_of(confusion, goal)


def gaps_of(confusion: Confusion, goal: Goal) -> Floats:
    rates = np.array([METRICS[metric](confusion) for metric in goal.metrics])
    return (rates[:, goal.others] - rates[:, [goal.reference]]).ravel()


def replay(design: Design, goal: Goal, truth: Bools, batch: int = 1) -> Survey:
    """The survey at its stop, with rows picked `batch` at a time."""
    survey = Survey(design, goal)
    while survey.stop_reason() is None:
        room = batch if goal.budget is None else min(batch, goal.budget - survey.labels)
        rows = [pick.row for pick in survey.pick(room)]
        survey.record_all(rows, np.where(truth[rows], Answer.YES, Answer.NO))
    return survey


def ending(survey: Survey, method: str) -> Ending:
    """The figures of `bc` or `bb` at the stop. Verdicts are BC's, as in an audit."""
    standing, stop_reason = survey.standing, survey.stop_reason()
    assert stop_reason is not None
    posterior = standing.posterior if method == "bc" else beta_binomial(standing.counts, standing.posterior.blend)
    return Ending(survey.labels, stop_reason, planned_intervals(posterior, survey.goal), standing.verdicts)


def paper_intervals(bins: Bins, goal: Goal, rows: Ints, truth: Bools, method: str) -> list[Interval | None]:
    counts = bins.count(rows, truth)
    if method == "paper-bb":
        rates = [paper_bb(bins, *counts, metric) for metric in goal.metrics]
    else:
        confusion = paper_bc(bins, *counts)
        rates = [METRICS[metric](confusion) for metric in goal.metrics]
    return [gap for draws in rates for gap in gap_intervals(draws, goal)]


def replay_paper(bins: Bins, goal: Goal, order: Ints, truth: Bools, method: str) -> Ending:
    """Label in this random order until the paper's own intervals meet the goal."""
    last = min(len(order), goal.budget or len(order))
    labels = last if goal.width is None and goal.tolerance is None else 0
    while True:
        intervals = paper_intervals(bins, goal, order[:labels], truth, method)
        verdicts = [goal.verdict(gap) if gap and goal.tolerance else None for gap in intervals]
        undecided = [
            gap for gap, verdict in zip(intervals, verdicts, strict=True) if gap and verdict in (None, "undecided")
        ]
        excess = max((gap.width for gap in undecided), default=0) / (goal.width or 1e-9)
        if excess <= 1:
            return Ending(labels, "width" if undecided or not goal.tolerance else "verdict", intervals, verdicts)
        if labels == last:
            return Ending(labels, "exhausted" if last == len(order) else "budget", intervals, verdicts)
        # Width falls about as 1 / √labels. A fit is skipped where the target is four times that far off.
        labels = min(labels + max(1, int(labels * min(excess**2 - 1, 0.5) / 4)), last)
