"""Two models on the same labels: how each gap, and each group's rate, changed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from labeler.errors import InputError
from labeler.labeling.desk import Desk, change_plan
from labeler.plan import Plan
from labeler.pool.cutting import change_between
from labeler.results.models import overall_accuracy
from labeler.results.parts import Part, parts_of
from labeler.results.sizes import gaps_and_ratios
from labeler.stats.arrays import Floats
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval, as_intervals
from labeler.stats.metrics import Tally
from labeler.stats.posteriors.estimate import Estimate

_ROUNDING = 1e-12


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
    old_ratio: Interval | None  # these three only where the plan judges the ratio
    new_ratio: Interval | None
    relative_change: Interval | None  # the change in the gap as a share of the higher rate, which follows the ratio
    smaller: float | None  # the probability that the new gap is nearer to zero, or that the new ratio is nearer to 1
    larger: float | None  # that it is further; what is left is the probability of the very same size

    @property
    def judged_change(self) -> Interval | None:
        return self.relative_change or self.change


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
    worse_than_chance: tuple[str, ...]  # those of the two models that run against the labels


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
        standard=desk.ledger.standard_met,
        labels=desk.labels,
        changes=tuple(
            change
            for metric in plan.metrics
            for each in triples
            for change in _changes(*each, metric, plan.ratio is not None)
        ),
        rates=tuple(rate for metric in plan.metrics for each in triples for rate in _rates(*each, metric)),
        accuracy=overall_accuracy(desk, both[0].estimate),
        worse_than_chance=tuple(
            name for name, parts in ((old, before), (new, after)) if parts[0].estimate.worse_than_chance()
        ),
    )


def _changes(before: Part, after: Part, both: Part, metric: str, by_ratio: bool) -> list[Change]:
    goal, names, estimate = both.of_all_groups(metric), both.names, both.estimate
    old, new = (gaps_and_ratios(each.estimate, each.of_all_groups(metric), by_ratio) for each in (before, after))
    change, judged = as_intervals(estimate.gaps(goal)), _judged_gaps(before.estimate, estimate, goal, by_ratio)
    relative: list[Interval | None] = [None] * len(change)
    if by_ratio:
        relative = as_intervals(
            estimate.bounds(lambda tally: np.diff(judged(tally), axis=0)[0], goal, estimate.z(goal))
        )
    smaller, larger = _chances_of_smaller_and_larger(estimate, goal, judged).tolist()
    return [
        Change(
            group=names[group],
            reference=names[goal.reference],
            metric=metric,
            rows=both.rows(group),
            too_small=both.is_too_small(group),
            old=old[at][0],
            new=new[at][0],
            change=change[at],
            old_ratio=old[at][1],
            new_ratio=new[at][1],
            relative_change=relative[at],
            smaller=None if change[at] is None else smaller[at],
            larger=None if change[at] is None else larger[at],
        )
        for at, group in enumerate(goal.others)
    ]


def _judged_gaps(before: Estimate, both: Estimate, goal: Goal, by_ratio: bool) -> Callable[[Tally], Floats]:
    """From the change's draws to [(old, new), gap, draw]. For a ratio, a gap is a share of the higher rate."""

    def gap(rates: Floats) -> Floats:
        own, reference = rates
        higher = np.maximum(goal.compared(own), goal.compared(reference)) if by_ratio else 1
        return (own - reference) / np.maximum(higher, _ROUNDING)

    def gaps(tally: Tally) -> Floats:
        if both.question.no is None:
            old = goal.pairs(tally.old_and_new()[0])
        else:  # the change's blocks do not tell the old rates, so its own draws stand in, reversed to be unrelated
            old = goal.pairs(before.told.bc.draws(goal.scope))[..., ::-1]
        return np.array([gap(old), gap(old + goal.pairs(tally))])

    return gaps


def _chances_of_smaller_and_larger(both: Estimate, goal: Goal, judged: Callable[[Tally], Floats]) -> Floats:
    """The least sure of BC's, BB's, and those with the rows that have no label falling one way: [2, gap]."""
    chances = []
    for fit in (both.told, *both.extremes(goal)):
        for posterior in (fit.bc, fit.bb):
            old, new = np.abs(judged(posterior.draws(goal.scope)))
            ways = np.array([old - new, new - old]) > _ROUNDING
            chances.append(ways.sum(axis=-1) / np.maximum(np.isfinite(old - new).sum(axis=-1), 1))
    return np.clip(0.5, np.min(chances, axis=0), np.max(chances, axis=0))


def _rates(before: Part, after: Part, both: Part, metric: str) -> list[RateChange]:
    goal = both.of_all_groups(metric)
    old, new, change = (as_intervals(each.estimate.group_rates(goal)) for each in (before, after, both))
    return [RateChange(both.names[at], metric, old[at], new[at], change[at]) for at in (goal.reference, *goal.others)]
