"""How many more labels a goal will take: the size of a stratified sample, for several curves that BC finds likely."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from labeler.stats.arrays import Floats
from labeler.stats.intervals import widths
from labeler.stats.metrics import Tally
from labeler.stats.policy.checking import Split, check_price
from labeler.stats.policy.picking import row_spread
from labeler.stats.policy.stopping import Standing, least_share
from labeler.stats.posteriors.linear import Linear
from labeler.stats.posteriors.posterior import JEFFREYS, fixed_normals
from labeler.stats.sample.counts import block_worth
from labeler.stats.settings import SETTINGS

_CASES = 32  # half of them mirror the others
_HALVINGS = 12
# A cell whose rate lies this near to 0 or 1 is only probed.
_CONFIDENT = 0.02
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


def remaining(standings: Sequence[Standing], labeled: int, spent: int = 0, price: float | None = None) -> Cost:
    """The labels between here and the stop.

    `spent` is what a budget counts. `price` is that of a check, if not the one that the audit now has.
    """
    first, goal = standings[0], standings[0].goal
    left = int(first.open.sum())
    if goal.budget is not None:
        left = min(left, max(goal.budget - spent, 0))
    price = price or check_price(first)
    split = Split(0, 1) if price is None else Split.of(first, price)
    low = labels = high = left
    reachable, probes = True, 0.0
    if goal.has_target:
        plans = [_Plan(each, split.first) for each in standings]
        # Questions share the labels of their references, which are most of the pool.
        more = np.sum([plan.others for plan in plans], axis=0) + np.max([plan.reference for plan in plans], axis=0)
        low, labels, high = (
            np.clip(np.quantile(_with_luck(more, labeled), _RANGE) + np.array([0, 0.5, 1]), 0, left)
            .astype(int)
            .tolist()
        )
        reachable, probes = all(plan.reachable for plan in plans), max(plan.probes for plan in plans)
    checked = labeled - int(first.estimate.doubted.sum())
    checks = max(round(split.checked * (labeled + labels)) - checked, 0)
    return Cost(low, labels, high, checks, reachable, probes)


class _Plan:
    """One question's further labels in each case. Arrays are [(its group, the reference), gap, side, band, case]."""

    def __init__(self, standing: Standing, first_share: float) -> None:
        goal, told, groups = standing.goal, standing.estimate.told, standing.goal.groups_of_gap
        rate = _likely_rates(standing)
        linear = Linear.of(_tally(standing, rate), goal)
        slack = np.maximum((goal.width or 0) / 2, standing.to_tolerance(linear))
        fixed = linear.sampling_variance * (goal.scope == "population")
        target = first_share * ((slack / goal.z(slack / 3)) ** 2 - fixed)
        self.reachable = bool((np.median(target, axis=1) >= 0)[standing.linear.defined].all())

        have, askable = (each[groups][..., np.newaxis] for each in (told.counts.labels, standing.open))
        slope, size = np.abs(linear.slope)[:, :, :, np.newaxis], have + askable
        cells = _Cells(slope, rate[groups], size, goal.strategy == "active")
        target = target * _miscalibration(standing, cells.variance(have), slack, first_share)
        more = cells.labels_for(target, have + _owed(standing, slope, slack)) - have

        wanted = np.zeros((*standing.open.shape, _CASES))
        np.maximum.at(wanted, groups[:, ~standing.done], more[:, ~standing.done])
        by_group = wanted.sum(axis=(1, 2))
        if goal.strategy == "random":
            share = (wanted.sum(axis=2) / np.maximum(standing.open.sum(axis=2), 1)[..., np.newaxis]).max(axis=(0, 1))
            by_group = share * standing.open.sum(axis=(1, 2))[:, np.newaxis]
        self.reference, self.others = by_group[goal.reference], by_group.sum(axis=0) - by_group[goal.reference]
        is_confident = np.abs(standing.estimate.told.bc.rate - 0.5) > 0.5 - _CONFIDENT
        self.probes = float(wanted[is_confident].sum() / max(wanted.sum(), 1e-9))


def _mirrored(count: int) -> Floats:
    """Fixed normal numbers, [count, case], with mean 0 and variance 1 in each line."""
    half = fixed_normals(count, seed=4)[:, : _CASES // 2]
    return np.hstack([half, -half]) / np.sqrt((half**2).mean(axis=1, keepdims=True))


def _likely_rates(standing: Standing) -> Floats:
    """[group, side, band, case]. Until labels come, a score that claims to make few errors is doubted."""
    told, size = standing.estimate.told, standing.estimate.size
    rate = told.bc.curve.draws(_mirrored(told.bc.curve.loading.shape[1] + 1)[1:]).reshape(*size.shape, _CASES)
    score = expit(told.counts.sample.odds)
    base = np.average(score, weights=size)
    claimed = np.average(score * (1 - score), weights=size) / (base * (1 - base))
    doubt = max(SETTINGS.unexplained - claimed, 0) / (1 + told.counts.worth / SETTINGS.least_labels)
    return rate + doubt[..., np.newaxis, np.newaxis] * (base - rate)


def _with_luck(more: Floats, labeled: int) -> Floats:
    """Even with the rates known, the stop comes early or late by chance, and less so the nearer it is."""
    total = labeled + more
    return total * np.exp(SETTINGS.luck * _mirrored(1)[0] * np.sqrt(more / np.maximum(total, 1))) - labeled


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
    share = np.maximum(least_share(slope, slack[:, np.newaxis, np.newaxis], SETTINGS.surprises), floor)
    # Past the least chance in a cell, other questions have already asked some of its rows.
    unasked = askable / np.maximum(size - covered, 1)
    return np.clip((share * size - covered) * unasked, 0, askable)


def _miscalibration(standing: Standing, formula: Floats, slack: Floats, first_share: float) -> Floats:
    """The formula's variance over the audit's own. The nearer the stop, the more the interval in hand is believed."""
    half = np.maximum(widths(standing.estimate.told_gaps(standing.goal)) / 2, 1e-9)
    actual = np.maximum((half / standing.z) ** 2 - standing.fixed_variance, 1e-18)[:, np.newaxis] * first_share
    along = np.minimum(slack / half[:, np.newaxis], 1) ** 2
    return ((formula + 1e-18) / actual) ** along


@dataclass(frozen=True)
class _Cells:
    slope: Floats
    rate: Floats
    size: Floats  # labeled or still to be asked
    by_neyman: bool

    def variance(self, labels: Floats) -> Floats:
        """Of a stratified sample, Σ slope² × σ² × size × (size − labels) / labels, with BB's prior: [gap, case]."""
        row = self.rate * (1 - self.rate) + JEFFREYS / (self._worth(labels) + 1)
        return (self.slope**2 * row * self.size * (self.size - labels) / np.maximum(labels, 0.5)).sum(axis=(0, 2, 3))

    def labels_for(self, target: Floats, least: Floats) -> Floats:
        """Each cell's labels, dealt as picks deal them but at least `least`, that give this variance. By bisection."""
        low, step, labels = np.zeros(target.shape), np.log(100 * self.size.sum() + 1), self.size
        for _ in range(_HALVINGS):
            step /= 2
            share = self.size * (self.slope * row_spread(self.rate, self._worth(labels)) if self.by_neyman else 1)
            total = np.exp(low + step) / np.maximum(share.sum(axis=(0, 2, 3)), 1e-300)
            labels = np.minimum(np.maximum(total[:, np.newaxis, np.newaxis] * share, least), self.size)
            low += step * (self.variance(labels) > target)
        return labels

    def _worth(self, labels: Floats) -> Floats:
        share = self.size / np.maximum(self.size.sum(axis=3, keepdims=True), 1)
        return block_worth(share, np.maximum(labels, 0.5), axis=3)[:, :, :, np.newaxis]


def random_labels(standing: Standing) -> int:
    """The size of a plain random sample, with no use of the score, whose widest interval would be as narrow as now."""
    # A sample of n from N rows gives Δ the variance sampling × (N / n − 1).
    reached = np.maximum((widths(standing.bounds) / 2 / standing.z) ** 2 - standing.fixed_variance, 0).max()
    sampling = standing.linear.sampling_variance.max()
    return round(standing.estimate.size.sum() * sampling / max(sampling + reached, 1e-300))
