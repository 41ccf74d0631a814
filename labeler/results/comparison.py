"""Two models on the same labels: how each gap, and each group's rate, changed."""

from dataclasses import dataclass

import numpy as np

from labeler.errors import InputError
from labeler.labeling.desk import Desk, change_plan
from labeler.plan import Plan
from labeler.pool.cutting import change_between
from labeler.results.models import overall_accuracy
from labeler.results.parts import Part, parts_of
from labeler.stats.arrays import Floats
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval, as_intervals
from labeler.stats.posteriors.estimate import Estimate


@dataclass(frozen=True)
class Change:
    group: str
    reference: str
    metric: str
    rows: int
    too_small: bool
    old: Interval | None  # each model's own gap
    new: Interval | None
    change: Interval | None  # the new gap minus the old
    smaller: float | None  # the probability that the new gap is nearer to zero


@dataclass(frozen=True)
class RateChange:
    group: str
    metric: str
    old: Interval | None
    new: Interval | None
    change: Interval | None


@dataclass(frozen=True)
class Comparison:
    old: str
    new: str
    plan: Plan  # the new model's
    standard: str
    labels: int
    changes: tuple[Change, ...]
    rates: tuple[RateChange, ...]  # each reference before its groups
    accuracy: Interval | None  # the change in the accuracy over the whole pool


def compare(desk: Desk, old: str, new: str) -> Comparison:
    old, new = desk.named(old), desk.named(new)
    if old == new:
        raise InputError("Name two different models to compare.")
    plan = desk.plan_of(new)
    before, after = (parts_of(desk, desk.own_questions(name)) for name in (old, new))
    if desk.models[new].against == old:
        both = parts_of(desk, desk.aimed_questions(new))
    else:
        questions = desk.questions(change_between(desk.cut_of(old), desk.cut_of(new)), change_plan(plan))
        both = [Part(names, desk.survey.estimate(each)) for names, each in zip(desk.groupings, questions, strict=True)]
    triples = list(zip(before, after, both, strict=True))
    return Comparison(
        old=old,
        new=new,
        plan=plan,
        standard=desk.survey.standard.name,
        labels=desk.labels,
        changes=tuple(change for metric in plan.metrics for each in triples for change in _changes(*each, metric)),
        rates=tuple(rate for metric in plan.metrics for each in triples for rate in _rates(*each, metric)),
        accuracy=overall_accuracy(desk, both[0].estimate),
    )


def _changes(before: Part, after: Part, both: Part, metric: str) -> list[Change]:
    goal, names = both.of_all_groups(metric), both.names
    old, new, change = (as_intervals(each.estimate.gaps(each.of_all_groups(metric))) for each in (before, after, both))
    smaller = _chance_of_smaller(before.estimate, both.estimate, goal).tolist()
    return [
        Change(
            group=names[group],
            reference=names[goal.reference],
            metric=metric,
            rows=both.rows(group),
            too_small=both.is_too_small(group),
            old=old[at],
            new=new[at],
            change=change[at],
            smaller=None if change[at] is None else smaller[at],
        )
        for at, group in enumerate(goal.others)
    ]


def _chance_of_smaller(before: Estimate, both: Estimate, goal: Goal) -> Floats:
    """The least sure of BC's, BB's, and those with the rows that have no label falling one way."""
    chances = []
    for fit in (both.told, *both.extremes(goal)):
        for posterior in (fit.bc, fit.bb):
            tally = posterior.draws(goal.scope)
            if both.question.no is None:
                old_gap = goal.differences(tally.old_and_new()[0])
            else:  # the change's blocks do not tell the old gap, so its own draws stand in, reversed to be unrelated
                old_gap = goal.differences(before.told.bc.draws(goal.scope))[:, ::-1]
            nearer = np.abs(old_gap) - np.abs(old_gap + goal.differences(tally))
            chances.append((nearer > 1e-12).sum(axis=1) / np.maximum(np.isfinite(nearer).sum(axis=1), 1))
    return np.clip(0.5, np.min(chances, axis=0), np.max(chances, axis=0))


def _rates(before: Part, after: Part, both: Part, metric: str) -> list[RateChange]:
    goal = both.of_all_groups(metric)
    old, new, change = (as_intervals(each.estimate.group_rates(goal)) for each in (before, after, both))
    return [RateChange(both.names[at], metric, old[at], new[at], change[at]) for at in (goal.reference, *goal.others)]
