"""When each gap is done with, and when the audit is."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from labeler.stats.arrays import Bools, Floats
from labeler.stats.goal import Goal
from labeler.stats.intervals import HIGH, LOW, MEAN, widths, with_tails
from labeler.stats.posteriors.estimate import Estimate
from labeler.stats.posteriors.linear import Linear, variances
from labeler.stats.sample.answers import Basis, Drawn
from labeler.stats.sample.chances import either
from labeler.stats.sample.order import Queues
from labeler.stats.settings import SETTINGS
from labeler.stats.standard import Standard


class Standing:
    """How one question's gaps stand against a goal. Arrays are by gap, or by cell: [group, side, band]."""

    def __init__(self, estimate: Estimate, goal: Goal, queues: Queues, reach: Floats | None) -> None:
        """`reach` is that of the cells that are sampled, if rows have been picked from them."""
        self.estimate, self.goal, self.queues, self._reach = estimate, goal, queues, reach
        self.linear = estimate.linear(goal)
        self.slopes = self.linear.slopes(goal, len(estimate.size))
        self.fixed_variance = self.linear.sampling_variance * (goal.scope == "population")  # labels cannot remove it
        self.variance = variances(self.slopes, estimate.told.bc.covariance)
        spread = np.sqrt(self.variance + self.fixed_variance)
        self.z = goal.z(spread)
        self.reach = self.z * spread
        self.asked = np.bincount(estimate.cell, minlength=estimate.size.size).reshape(estimate.size.shape)
        self.open = estimate.size - self.asked

    def with_goal(self, **changes: object) -> "Standing":
        return Standing(self.estimate, replace(self.goal, **changes), self.queues, self._reach)  # type: ignore[arg-type]

    @cached_property
    def covered(self) -> Floats:
        """Each cell's rows times the least chance that any of them has had, whichever question gave it."""
        answers, size = self.estimate.answers, self.estimate.size.ravel()
        reach = self.queues.heads(answers.rows[answers.drawn != Drawn.RANDOM]) / np.maximum(size, 1)
        if self._reach is not None:
            reach = np.maximum(reach, self._reach)
        covered = (size * either(reach, self.estimate.random_share)).reshape(self.asked.shape)
        return np.where(self.open > 0, np.minimum(np.rint(covered), self.asked), self.asked)

    @cached_property
    def bounds(self) -> Floats:
        """The audit's answer."""
        return self.estimate.gaps(self.goal)

    @cached_property
    def _untold_ends(self) -> Floats:
        """The bounds with the rows that have no label falling low and falling high: [2, (mean, low, high), gap]."""
        goal, fits = self.goal, self.estimate.extremes(self.goal)
        each = np.array([fit.guarded(goal.differences, goal.scope, self.z) for fit in fits])
        by_metric = each.reshape(len(goal.metrics), 2, 3, len(goal.metrics), -1)
        return np.einsum("mwbmg->wbmg", by_metric).reshape(2, 3, -1)

    def to_tolerance(self, linear: Linear) -> Floats:
        """Each gap's distance from the nearest edge of the tolerance, however the rows without a label fall."""
        if not self.goal.judges:
            return np.zeros(linear.centre.shape)
        low = high = linear.centre
        if self.estimate.unlabeled.any():
            low, high = (
                (linear.centre.T + np.nan_to_num(end[MEAN] - self.linear.centre)).T for end in self._untold_ends
            )
        edges = self.goal.edges(linear.reference_rate)
        return np.maximum(np.maximum(low - edges, edges - high), 0).min(axis=0)

    @cached_property
    def _slacks(self) -> tuple[Floats, Floats]:
        """How far a gap may be off under the width rule and under the tolerance; 0 where the rule is off."""
        return np.full(len(self.reach), (self.goal.width or 0) / 2), self.to_tolerance(self.linear)

    @cached_property
    def slack(self) -> Floats:
        """Under the rule whose interval is in hand, or else the one that is easier to meet."""
        by_width, by_tolerance = self._slacks
        return np.maximum(by_width * (self.narrow | ~self.clear), by_tolerance * (self.clear | ~self.narrow))

    @cached_property
    def wants_rows(self) -> Bools:
        """New rows would help. Once the interval is in hand and the probes are made, only checks are left."""
        in_hand = self.narrow | self.clear
        if in_hand.any():
            in_hand &= ~self.owed(self.slack).any(axis=(1, 2, 3))
        return (~self.done & ~in_hand) | self.blocked

    def owed(self, slack: Floats) -> Floats:
        """The labels that each cell still needs, whatever the score says of it: [gap, group, side, band]."""
        size, share = self.estimate.size, least_share(self.slopes, slack.reshape(-1, 1, 1), SETTINGS.surprises)
        rows = size.sum(axis=-1)
        # Cells too small to need a whole label still count towards their block.
        short = self.covered.sum(axis=-1) < np.maximum(share * rows, SETTINGS.least_labels * (share > 0)) - 1e-6
        owed = np.maximum(np.floor(share[..., np.newaxis] * size) - self.covered, short[..., np.newaxis])
        return np.minimum(owed, self.open)

    def surprises(self, slack: Floats) -> Bools:
        """One person's unlikely answers that move a gap a lot by themselves, to be asked again: [gap, answered row]."""
        estimate = self.estimate
        if estimate.standard.name != "one annotator" or estimate.standard.doubts_people:
            return np.zeros((len(slack), len(estimate.cell)), bool)
        unlikely = np.abs(estimate.truth - estimate.told.bc.curve.rate[estimate.cell]) > 1 - SETTINGS.surprising
        unlikely &= (estimate.answers.basis == Basis.ANSWER) & (estimate.answers.drawn != Drawn.KNOWN)
        slope = np.abs(self.slopes).reshape(len(slack), -1)[:, estimate.cell // estimate.size.shape[-1]]
        return unlikely & (slope / estimate.chance > SETTINGS.heavy * slack[:, np.newaxis])

    def owed_checks(self, slack: Floats, due: Floats | float = 1) -> Floats:
        """The checks still needed, however careful the annotators seem: [gap, part]. See `Estimate.part`.

        There must be so many that a few errors in as many more could not move a gap by more than its slack.
        `due` asks for only that share of them: [gap, 1].
        """
        estimate = self.estimate
        if estimate.told.mistakes is None or estimate.standard == Standard("one annotator", True):
            return np.zeros((len(slack), 3 * estimate.size.size))
        used = estimate.told.used

        def total(values: Floats | Bools) -> Floats:
            """[block, band, answer]"""
            by_part = np.bincount(estimate.part[used], values, 3 * estimate.size.size)
            return by_part.reshape(-1, estimate.size.shape[-1], 3).astype(float)

        doubted, checked = total(estimate.doubted[used]), total(estimate.checked[used])
        rows = total(estimate.told.counts.sample.weights * (estimate.doubted | estimate.checked)[used])
        standard = estimate.standard
        errors = SETTINGS.blind_spots if standard.judges or standard.name == "expert" else SETTINGS.surprises
        share = least_share(self.slopes.reshape(len(slack), -1, 1, 1), slack.reshape(-1, 1, 1, 1), errors)
        in_block = np.maximum(rows.sum(axis=1, keepdims=True), 1)
        wanted = np.reshape(due, (-1, 1, 1, 1)) * np.maximum(share * in_block, SETTINGS.least_labels * (share > 0))
        # Spread over the bands by their rows, since a judge may be wrong just where the score is sure.
        by_band = np.diff(np.rint(wanted * rows.cumsum(axis=1) / in_block), axis=2, prepend=0)
        return np.clip(by_band - checked, 0, doubted).reshape(len(slack), -1)

    def _checked(self, gaps: Bools, slack: Floats) -> Bools:
        if not gaps.any():
            return gaps
        lacks_checks = self.owed_checks(slack).any(axis=1) | self.surprises(slack).any(axis=1)
        return gaps & ~self.owed(slack).any(axis=(1, 2, 3)) & ~lacks_checks

    def _near(self, slack: Floats) -> Bools:
        """No heavy tail hides behind the quantiles. It needs no draws, so it is asked first."""
        room = SETTINGS.heavy_tail * slack + 1e-6
        near = self.reach <= room
        if near.any():
            by_labels = variances(self.slopes, self.estimate.told.bb.covariance) + self.fixed_variance
            near &= with_tails(self.z, SETTINGS.guard) * np.sqrt(by_labels) <= room
        return near

    @cached_property
    def narrow(self) -> Bools:
        """The interval is no wider than the target."""
        if self.goal.width is None:
            return np.zeros(len(self.reach), bool)
        near = self._near(self._slacks[0])
        return near & (widths(self.bounds) <= self.goal.width) if near.any() else near

    @cached_property
    def _sides(self) -> list[str]:
        goal = self.goal
        return goal.verdicts(self.estimate.ratios(goal, self.bounds) if goal.ratio else self.bounds)

    @cached_property
    def clear(self) -> Bools:
        """The interval lies on one side of the tolerance."""
        if not self.goal.judges:
            return np.zeros(len(self.reach), bool)
        near = self._near(self._slacks[1])
        return near & (np.array(self._sides) != "undecided") if near.any() else near

    @cached_property
    def at_width(self) -> Bools:
        return self._checked(self.narrow, self._slacks[0])

    @cached_property
    def decided(self) -> Bools:
        return self._checked(self.clear, self._slacks[1])

    @cached_property
    def verdicts(self) -> list[str | None]:
        if not self.goal.judges:
            return [None] * len(self.reach)
        return [self._sides[gap] if decided else "undecided" for gap, decided in enumerate(self.decided)]

    @cached_property
    def blocked(self) -> Bools:
        """The rows that have no label keep the gap from its target, and more labels would not help."""
        goal = self.goal
        if not self.estimate.unlabeled.any() or not goal.has_target:
            return np.zeros(len(self.reach), bool)
        if goal.width is None:
            (low, high), edges = self._untold_ends, goal.edges(self.linear.reference_rate)
            return ((low[HIGH] < edges) & (edges < high[LOW])).any(axis=0)
        near = self._near(self._slacks[0])
        if not near.any():
            return near
        told = widths(self.estimate.told_gaps(goal))
        too_wide = widths(self.bounds) - told > SETTINGS.out_of_reach * goal.width
        return self._checked(near & too_wide & (told <= goal.width), self._slacks[0])

    @cached_property
    def spent(self) -> Bools:
        """No answer can tell much more: the gap is undefined, or what is left of it is not for answers to remove."""
        askable = self.open.sum(axis=-1)
        if not self.goal.has_target:
            return ~self.linear.defined | (not askable.any())
        if self.estimate.told.mistakes is not None:
            askable = askable + self.estimate.by_block(self.estimate.doubted)
        spent = ~(self.slopes * askable).any(axis=(1, 2))
        if spent.any():
            spent &= ~self.surprises(self.slack).any(axis=1)
        if self.goal.scope == "population":
            little_left = self.variance < SETTINGS.out_of_reach**2 * self.fixed_variance
            spent |= little_left & (self.z * np.sqrt(self.fixed_variance) > self.slack)
        return spent | self.blocked

    @cached_property
    def done(self) -> Bools:
        return self.at_width | self.decided | self.spent


def least_share(slope: Floats, slack: Floats, surprises: float) -> Floats:
    """The share of a cell to label, so that a few surprises in it could not move a gap by more than its slack.

    A label stands for 1/share − 1 unlabeled rows, and each of them moves the gap by the slope.
    """
    leverage = surprises * np.abs(slope) / np.maximum(slack, 1e-9)
    return leverage / (1 + leverage)


def stop_reason(standings: Sequence[Standing], labels: int, waiting: bool) -> str | None:
    """`waiting` says that a row was put off: such rows are where the model errs, so only a budget ends the wait."""
    goal = standings[0].goal
    if not waiting and all(each.done.all() for each in standings):
        defined = np.concatenate([each.linear.defined for each in standings])
        decided = np.concatenate([each.decided for each in standings])[defined]
        at_width = np.concatenate([each.at_width for each in standings])[defined]
        if not defined.any() or not (decided | at_width).all() or not standings[0].open.any():
            return "exhausted"
        return "verdict" if decided.all() else "width"
    return "budget" if goal.budget is not None and labels >= goal.budget else None
