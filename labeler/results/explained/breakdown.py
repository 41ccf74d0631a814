"""The rates and gaps within each slice, and how much of each gap is the mix of slices."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from labeler.results.explained.followed import Followed
from labeler.results.explanation import Breakdown, Figure, Slice, SliceGap, Split
from labeler.stats.arrays import Floats, Ints
from labeler.stats.intervals import HIGH, LOW, MEAN, Interval, as_intervals, joint_z
from labeler.stats.slices import Sliced

# A rate whose interval is wider than this says nothing.
_WIDEST = 0.8
# With less overlap than this, a column only tells the two groups apart.
_LEAST_OVERLAP = 0.1


def breakdown(followed: Followed, column: str, names: Sequence[str], codes: Ints, tried: int = 1) -> Breakdown:
    """`tried` is the number of slices that these were chosen from by their labels."""
    survey, goal = followed.desk.survey, followed.whole.question.goal
    z = joint_z(goal.level, tried)
    gaps: list[list[SliceGap]] = [[] for _ in names]
    splits = []
    for part, groups in followed.parts:
        sliced = Sliced.of(survey, part.estimate, codes, len(names), (part.goal.reference, *groups))
        reference, rows, labels = part.names[part.goal.reference], sliced.rows, sliced.labels
        for metric in goal.metrics:
            rates, differences = sliced.rates(metric, z), sliced.gaps(metric, z)
            parts, lacks = sliced.mix_and_treatment(metric, z), sliced.lacks_labels(metric)
            for place, group in enumerate(groups, 1):
                named = part.names[group], reference, metric
                for at in np.flatnonzero(rows[:, place]):
                    own, other = (_rate(rates[:, at, each], lacks[at, each]) for each in (place, 0))
                    gap = _gap(differences[:, at, place], own, other)
                    gaps[at].append(SliceGap(*named, int(rows[at, place]), int(labels[at, place]), own, other, gap))
                splits += _split(followed, named, parts[..., place], _overlap(rows[:, [0, place]]) >= _LEAST_OVERLAP)
    together = Sliced.of(survey, followed.whole, codes, len(names))
    overall = {metric: together.rates(metric, z)[..., 0] for metric in {*goal.metrics, "accuracy"}}
    lacking = {metric: together.lacks_labels(metric)[:, 0] for metric in overall}
    error = 1 - overall["accuracy"][[MEAN, HIGH, LOW]]
    slices = (
        Slice(
            name=name,
            rows=int(together.rows[at, 0]),
            labels=int(together.labels[at, 0]),
            error=_rate(error[:, at], lacking["accuracy"][at]),
            rates={metric: _rate(overall[metric][:, at], lacking[metric][at]) for metric in goal.metrics},
            gaps=tuple(gaps[at]),
        )
        for at, name in enumerate(names)
    )
    return Breakdown(column, tuple(slices), tuple(splits))


def _interval(bounds: Floats) -> Interval | None:
    return as_intervals(bounds[:, np.newaxis])[0]


def _rate(bounds: Floats, lacks_labels: bool) -> Figure:
    rate = _interval(bounds)
    if rate and (lacks_labels or rate.width > _WIDEST):
        return Figure(None, too_few=True)
    return Figure(rate)


def _gap(bounds: Floats, own: Figure, other: Figure) -> Figure:
    """Its mean is the difference of the two rates beside it."""
    if (gap := _interval(bounds)) is None:
        return Figure(None)
    if own.interval is None or other.interval is None:
        return Figure(None, too_few=True)
    return Figure(_centred(gap, own.interval.mean - other.interval.mean))


def _overlap(rows: Ints) -> float:
    """From two groups' rows, [slice, group]: 1 if they spread alike over the slices, and 0 if they share none."""
    return float((rows / rows.sum(axis=0)).min(axis=1).sum())


def _split(followed: Followed, named: tuple[str, str, str], bounds: Floats, separable: bool) -> list[Split]:
    """None where the gap is undefined. The parts' means add up to the audit's own gap."""
    gap = next(each.gap for each in followed.gaps if (each.group, each.reference, each.metric) == named)
    mix, treatment = as_intervals(bounds)
    if gap is None or mix is None or treatment is None:
        return []
    mix = _centred(mix, gap.mean - _centred(treatment, gap.mean - mix.mean).mean)
    return [Split(*named, gap, mix, _centred(treatment, gap.mean - mix.mean), separable)]


def _centred(interval: Interval, mean: float) -> Interval:
    return replace(interval, mean=min(max(mean, interval.low), interval.high))
