"""The intervals as they were on the way, worked out again from the answers that count now."""

from collections.abc import Sequence

import numpy as np

from labeler.results.parts import Part
from labeler.results.status import Step
from labeler.stats.intervals import as_intervals
from labeler.stats.survey import Survey

STEPS = 40


def trace(survey: Survey, numbers: range, groupings: Sequence[Sequence[str]], answered: list[int]) -> tuple[Step, ...]:
    """`answered` is oldest first; a file's labels have no age, and go in the seeded order. Early steps are closer."""
    steps, rows = {}, np.array(answered) if answered else survey.order[np.isin(survey.order, survey.answers.rows)]
    for end in np.unique(np.rint(np.linspace(0, 1, STEPS + 1) ** 1.5 * len(rows)).astype(int)):
        then = survey.given(survey.answers.where(survey.answers.among(rows[:end])))
        parts = [Part(names, then.estimate_of(number)) for names, number in zip(groupings, numbers, strict=True)]
        gaps = (
            gap
            for metric in parts[0].goal.metrics
            for part in parts
            for gap in as_intervals(part.estimate.gaps(part.of_all_groups(metric)))
        )
        steps[int(then.answers.counts_as_labeled.sum())] = tuple(gaps)
    return tuple(Step(labels, gaps) for labels, gaps in steps.items())
