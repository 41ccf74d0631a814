"""From an estimate to `Gap`s."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from labeler.results.parts import Part, finite
from labeler.results.status import Gap
from labeler.stats.arrays import Floats, Ints
from labeler.stats.goal import Goal
from labeler.stats.intervals import as_intervals
from labeler.stats.metrics import METRICS
from labeler.stats.posteriors.estimate import Estimate
from labeler.stats.posteriors.frequentist import frequentist
from labeler.stats.sample.answers import NONE

Verdicts = Mapping[tuple[str, str], str | None]  # by group and metric


def gaps_of(part: Part, metric: str, verdicts: Verdicts) -> list[Gap]:
    estimate, names, goal = part.estimate, part.names, part.of_all_groups(metric)
    bounds = {scope: estimate.gaps(replace(goal, scope=scope)) for scope in ("pool", "population")}
    pool, population, answer = (as_intervals(bounds[scope]) for scope in ("pool", "population", goal.scope))
    by_labels, ratios = as_intervals(estimate.bb_gaps(goal)), as_intervals(estimate.ratios(goal, bounds[goal.scope]))
    told = as_intervals(estimate.told_gaps(goal)) if estimate.unlabeled.any() else answer
    answers = estimate.answers
    weighted = _weighted(estimate, goal, answers.label)
    unchecked = np.where(answers.by == NONE, answers.label, answers.first)
    at_first = _weighted(estimate, goal, unchecked) if estimate.checked.any() else np.full(len(weighted), np.nan)
    rates = goal.pairs(estimate.told.bc.draws("pool"))
    gaps = []
    for at, group in enumerate(goal.others):
        lacking = [
            names[each]
            for each, rate in zip((group, goal.reference), rates[:, at], strict=True)
            if np.isnan(rate).all()
        ]
        is_widened = told[at] != answer[at]
        gaps.append(
            Gap(
                group=names[group],
                reference=names[goal.reference],
                metric=metric,
                rows=part.rows(group),
                too_small=part.is_too_small(group),
                frequentist=finite(weighted[at]),
                first_answers=finite(at_first[at]),
                bb=by_labels[at] if answer[at] else None,
                bc=answer[at],
                pool=pool[at],
                population=population[at],
                ratio=ratios[at],
                cannot_tell=answer[at] if is_widened else None,
                told=told[at] if is_widened else None,
                verdict=verdicts.get((names[group], metric)),
                undefined=f"there are no {METRICS[metric].among} in {' or '.join(lacking)}" if lacking else None,
            )
        )
    return gaps


def _weighted(estimate: Estimate, goal: Goal, labels: Ints) -> Floats:
    tally = frequentist(estimate.as_given(labels)).mean
    return goal.differences(estimate.told.bc.mean if goal.metrics == ("selection",) else tally)
