"""The intervals as they were on the way, worked out again from the answers that count now."""

import numpy as np

from labeler.stats.arrays import Ints
from labeler.stats.design import Design
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval
from labeler.stats.survey import Survey

STEPS = 40


def trace(design: Design, goal: Goal, rows: Ints, answers: Ints) -> list[tuple[int, list[Interval | None]]]:
    """The number of labels and the plan's intervals, from no answers to all. Early steps are closer together."""
    survey = Survey(design, goal)
    ends = np.unique(np.rint(np.linspace(0, 1, STEPS + 1) ** 1.5 * len(rows)).astype(int))
    steps = {}
    for start, end in zip([0, *ends], ends, strict=False):
        survey.record_all(rows[start:end], answers[start:end])
        steps[survey.labels] = survey.standing.intervals
    return list(steps.items())
