"""The same model, cut at other thresholds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from labeler.stats.arrays import Floats
from labeler.stats.posteriors.estimate import Estimate
from labeler.stats.question import Question
from labeler.stats.sample.cells import Cells
from labeler.stats.sample.odds import log_odds
from labeler.stats.survey import Survey

_STEPS = 5  # on each side of the model's own decisions
_REACH = 0.8  # the share of a side's rows that its furthest step moves


def round_between(low: float, high: float) -> float:
    """A number with few digits, from `low` up to but not including `high`."""
    middle = (low + high) / 2
    return next((near + 0.0 for digits in range(-15, 18) if low <= (near := round(middle, digits)) < high), low)


def thresholds_to_try(score: Floats, share_no: float) -> list[float]:
    """Round numbers that move equal numbers of rows across the model's own cut. They do not depend on any label."""
    ordered, found = np.sort(score), {}
    steps = np.arange(1, _STEPS + 1) * _REACH / _STEPS
    for side in (-share_no, 1 - share_no):
        for step in steps:
            shares = share_no + side * (step + np.array([-0.25, 0.25]) * steps[0])
            low, high = sorted(ordered[(shares * (len(ordered) - 1)).astype(int)].tolist())
            threshold = round_between(low, high)
            found[int(np.searchsorted(ordered, threshold, "right"))] = threshold
    return sorted(each for below, each in found.items() if below not in (len(score), round(share_no * len(score))))


def at_thresholds(survey: Survey, own: Estimate, score: Floats, thresholds: Sequence[float]) -> Iterator[Estimate]:
    """The model's own estimate, then one for each threshold. Their goal makes all intervals hold at once (Šidák)."""
    question, cells = own.question, own.question.cells
    goal = replace(question.goal, level=question.goal.level ** (1 / (len(thresholds) + 1)))
    yield survey.estimate(replace(question, goal=goal))
    group = cells.group_of()
    odds = cells.odds_of(own.blend) if own.blend else log_odds(score, cells.side_of() == 1)
    for threshold in thresholds:
        yield survey.estimate(Question(Cells.cut(group, len(own.size), score > threshold, [odds]), goal, question.yes))
