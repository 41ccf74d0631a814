"""How many more labels a goal will take: the size of a stratified sample, for several curves that BC finds likely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Floats
from labeler.stats.intervals import widths
from labeler.stats.metrics import Tally
from labeler.stats.policy.checking import Split, check_price
from labeler.stats.policy.picking import row_spread
from labeler.stats.policy.stopping import Standing, least_share
from labeler.stats.posteriors.linear import Linear
from labeler.stats.posteriors.posterior import fixed_normals
from labeler.stats.settings import SETTINGS

_CASES = 32  # half of them mirror the others
_HALVINGS = 14
# A forecast's range is meant to hold four times in five.
_RANGE = (0.08, 0.5, 0.92)


@dataclass(frozen=True)
class Cost:
    low: int
    labels: int
    high: int
    checks: int
    reachable: bool
    probes: float  # the share of the labels that only make sure that confident scores hide nothing


def remaining(standings: Sequence[Standing], labeled: int, price: float | None = None) -> Cost:
    """The labels between here and the stop. `price` is that of a check, if not the one that the audit now has."""
    first, goal = standings[0], standings[0].goal
    left = int(first.open.sum())
    if goal.budget is not None:
        left = min(left, max(goal.budget - labeled, 0))
    price = price or check_price(first)
    split = Split(0, 1) if price is None else Split.of(first, price)
    low = labels = high = left
    reachable, probes = True, 0.0
    if goal.has_target:
        plans = [_Plan(each, split.first) for each in standings]
        # Questions share the labels of their references, which are most of the pool.
        more = np.sum([plan.others for plan in plans], axis=0) + np.max([plan.reference for plan in plans], axis=0)
        low, labels, high = np.clip(np.quantile(more, _RANGE) + np.array([0, 0.5, 1]), 0, left).astype(int).tolist()
        reachable, probes = all(plan.reachable for plan in plans), max(plan.probes for plan in plans)
    checked = labeled - int(first.estimate.doubted.sum())
    checks = max(round(split.checked * (labeled + labels)) - checked, 0)
    return Cost(low, labels, high, checks, reachable, probes)


class _Plan:
    """One question's further labels in each case. Arrays are [(its group, the reference), gap, side, band, case]."""

    def __init__(self, standing: Standing, first_share: float) -> None:
        goal, told, groups = standing.goal, standing.estimate.told, standing.goal.groups_of_gap
        normal = _mirrored(told.bc.curve.loading.shape[1] + 1)
        rate = told.bc.curve.draws(normal[1:]).reshape(*standing.open.shape, _CASES)
        linear = Linear.of(_tally(standing, rate), goal)
        slack = np.maximum((goal.width or 0) / 2, standing.to_tolerance(linear))
        fixed = linear.sampling_variance * (goal.scope == "population")
        target = first_share * ((slack / goal.z(slack / 3)) ** 2 - fixed)
        self.reachable = bool((np.median(target, axis=1) >= 0)[standing.linear.defined].all())

        have, askable = (each[groups][..., np.newaxis] for each in (told.counts.labels, standing.open))
        slope, size = np.abs(linear.slope)[:, :, :, np.newaxis], have + askable
        pull = slope * np.sqrt(rate * (1 - rate))[groups]
        least = have + _owed(standing, slope, slack)
        target = target * _miscalibration(standing, pull, have, size, slack, normal[0], first_share)
        alloted = size * (slope * row_spread(rate)[groups] if goal.strategy == "active" else 1)
        more = _labels_for(target, pull, alloted, least, size) - have

        wanted = np.zeros((*standing.open.shape, _CASES))
        np.maximum.at(wanted, groups[:, ~standing.done], more[:, ~standing.done])
        by_group = wanted.sum(axis=(1, 2))
        if goal.strategy == "random":
            share = (wanted.sum(axis=2) / np.maximum(standing.open.sum(axis=2), 1)[..., np.newaxis]).max(axis=(0, 1))
            by_group = share * standing.open.sum(axis=(1, 2))[:, np.newaxis]
        self.reference, self.others = by_group[goal.reference], by_group.sum(axis=0) - by_group[goal.reference]
        self.probes = float((more * (more <= least - have + 1e-6)).sum() / max(more.sum(), 1e-9))


def _mirrored(count: int) -> Floats:
    """Fixed normal numbers, [count, case], with mean 0 and variance 1 in each line."""
    half = fixed_normals(count, seed=4)[:, : _CASES // 2]
    return np.hstack([half, -half]) / np.sqrt((half**2).mean(axis=1, keepdims=True))


def _tally(standing: Standing, rate: Floats) -> Tally:
    counts = standing.estimate.told.counts
    positives = counts.labeled_positives[..., np.newaxis] + (counts.sample.unknown[..., np.newaxis] * rate).sum(axis=2)
    return Tally(positives, counts.rows[..., np.newaxis] - positives)


def _owed(standing: Standing, slope: Floats, slack: Floats) -> Floats:
    """The further labels that the probes and each block's floor will take."""
    size, covered, askable = (
        each[standing.goal.groups_of_gap][..., np.newaxis]
        for each in (standing.estimate.size, standing.covered, standing.open)
    )
    floor = SETTINGS.least_labels / np.maximum(size.sum(axis=3, keepdims=True), 1) * (slope > 0)
    share = np.maximum(least_share(slope, slack[:, np.newaxis, np.newaxis]), floor)
    # Past the least chance in a cell, other questions have already asked some of its rows.
    unasked = askable / np.maximum(size - covered, 1)
    return np.clip((share * size - covered) * unasked, 0, askable)


def _variance(pull: Floats, labels: Floats, size: Floats) -> Floats:
    """Of a stratified sample: Σ pull² × size × (size − labels) / labels. [gap, case]"""
    return (pull**2 * size * (size - labels) / np.maximum(labels, 0.5)).sum(axis=(0, 2, 3))


def _miscalibration(
    standing: Standing, pull: Floats, have: Floats, size: Floats, slack: Floats, normal: Floats, first_share: float
) -> Floats:
    """The formula's variance over the audit's own. The nearer the stop, the more the interval in hand is believed."""
    half = np.maximum(widths(standing.estimate.told_gaps(standing.goal)) / 2, 1e-9)
    actual = np.maximum((half / standing.z) ** 2 - standing.fixed_variance, 1e-18)[:, np.newaxis] * first_share
    along = np.minimum(slack / half[:, np.newaxis], 1) ** 2
    known = ((_variance(pull, have, size) + 1e-18) / actual) ** along
    return known * np.exp(SETTINGS.forecast_noise * normal * np.sqrt(1 - along))


def _labels_for(target: Floats, pull: Floats, alloted: Floats, least: Floats, size: Floats) -> Floats:
    """Each cell's labels, in proportion to `alloted` but at least `least`, that give this variance. By bisection."""
    alloted = alloted / np.maximum(alloted.sum(axis=(0, 2, 3), keepdims=True), 1e-300)
    low, step = np.zeros(target.shape), np.log(100 * size.sum() + 1)
    for _ in range(_HALVINGS):
        step /= 2
        labels = np.minimum(np.maximum(np.exp(low + step)[:, np.newaxis, np.newaxis] * alloted, least), size)
        low += step * (_variance(pull, labels, size) > target)
    return np.minimum(np.maximum(np.exp(low)[:, np.newaxis, np.newaxis] * alloted, least), size)


def random_labels(standing: Standing) -> int:
    """The size of a plain random sample, with no use of the score, whose widest interval would be as narrow as now."""
    # A sample of n from N rows gives Δ the variance sampling × (N / n − 1).
    sampling, reached = standing.linear.sampling_variance.max(), standing.variance.max()
    return round(standing.estimate.size.sum() * sampling / max(sampling + reached, 1e-300))
