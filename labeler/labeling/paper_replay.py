"""An audit answered from the truth in a random order, under one of the paper's own models."""

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.goal import Goal
from labeler.stats.intervals import equal_tailed, widths
from labeler.stats.posteriors.paper import Bins, paper_bb, paper_bc


def paper_bounds(bins: Bins, goal: Goal, rows: Ints, truth: Bools, method: str) -> Floats:
    counts = bins.count(rows, truth)
    if method == "paper-bb":
        rates = np.array([paper_bb(bins, *counts, metric) for metric in goal.metrics])
        draws = (rates[:, goal.others] - rates[:, [goal.reference]]).reshape(len(goal.gaps), -1)
    else:
        draws = goal.differences(paper_bc(bins, *counts))
    return np.clip(equal_tailed(draws, goal.z(np.nan_to_num(draws).std(axis=1))), -1, 1)


def replay_paper(bins: Bins, goal: Goal, order: Ints, truth: Bools, method: str) -> tuple[int, str, Floats]:
    """Label until the paper's own intervals meet the goal. Returns the labels, the stop's reason and the bounds."""
    last = min(len(order), goal.budget or len(order))
    labels = 0 if goal.has_target else last
    while True:
        bounds = paper_bounds(bins, goal, order[:labels], truth, method)
        undecided = widths(bounds) * (np.array(goal.verdicts(bounds)) == "undecided" if goal.tolerance else 1)
        excess = undecided.max() / (goal.width or 1e-9)
        if excess <= 1:
            return labels, "width" if undecided.any() or not goal.tolerance else "verdict", bounds
        if labels == last:
            return labels, "exhausted" if last == len(order) else "budget", bounds
        # Width falls about as 1 / √labels. A fit is skipped where the target is four times that far off.
        labels = min(labels + max(1, int(labels * min(excess**2 - 1, 0.5) / 4)), last)
