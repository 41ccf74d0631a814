"""When each gap is done with, and when the audit is."""

from functools import cached_property

import numpy as np

from labeler.stats.arrays import Bools, Floats
from labeler.stats.bc import Calibration
from labeler.stats.counts import Answer, Counts
from labeler.stats.gaps import Linear, gap_intervals, planned_intervals, rate_draws
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval

# No gap is done until this many surprising labels in one place could not move it by more than its slack.
# With none seen, three is the most that could be expected: the rule of three.
SURPRISES = 3.0
# Nor until each block that it rests on has this many labels, or all of its rows.
LEAST_LABELS = 10
# Nor while z standard deviations exceed the slack by this factor: the posterior then has a heavy tail.
HEAVY_TAIL = 1.08
# A gap that the pool is too small to settle is given up when labels could remove only this share of its variance.
SPENT = 0.1


class Standing:
    """How the gaps stand against the goal, for one set of counts. Arrays are by gap unless they say otherwise."""

    def __init__(self, model: Calibration, counts: Counts, goal: Goal) -> None:
        self.model, self.counts, self.goal = model, counts, goal
        self.posterior = model.fit(counts)
        self.linear = Linear.of(self.posterior, goal)
        self.reach = goal.z(self.linear.spread) * self.linear.spread
        # The cells that are sampled: [group, prediction, band].
        self.labels, self.open = counts.labels[self.posterior.blend], counts.open[self.posterior.blend]

    @cached_property
    def intervals(self) -> list[Interval | None]:
        return planned_intervals(self.posterior, self.goal)

    @cached_property
    def _extremes(self) -> list[tuple[Interval | None, Interval | None]]:
        """Each interval with every cannot-tell row answered so as to lower the gap, and so as to raise it."""
        if not self.counts.table[Answer.CANNOT_TELL].any():
            return list(zip(self.intervals, self.intervals, strict=True))
        goal = self.goal
        lows: list[Interval | None] = []
        highs: list[Interval | None] = []
        slopes = self.linear.slope.reshape(len(goal.metrics), -1, goal.groups, 2).sum(axis=1)
        for metric, slope in zip(goal.metrics, slopes, strict=True):
            for ends, positive in ((lows, slope < 0), (highs, slope > 0)):
                posterior = self.model.fit(self.counts.with_cannot_tell_as(positive.astype(int)))
                ends += gap_intervals(rate_draws(posterior, metric, goal.scope), goal)
        return list(zip(lows, highs, strict=True))

    @cached_property
    def cannot_tell_intervals(self) -> list[Interval | None]:
        """The intervals, widened to hold however the cannot-tell rows fall."""
        return [
            gap and Interval(gap.mean, min(gap.low, (low or gap).low), max(gap.high, (high or gap).high))
            for gap, (low, high) in zip(self.intervals, self._extremes, strict=True)
        ]

    @cached_property
    def to_tolerance(self) -> tuple[Floats, Bools]:
        """Each gap's distance from the tolerance however the cannot-tell rows fall, and whether they surely span it."""
        centre, tolerance = self.linear.centre, self.goal.tolerance
        if tolerance is None:
            return np.zeros(len(centre)), np.zeros(len(centre), bool)
        edges, ends = np.array([[-tolerance], [tolerance]]), np.array([centre] * 4)
        if self.counts.table[Answer.CANNOT_TELL].any():
            for gap, (low, high) in enumerate(self._extremes):
                if low and high:
                    ends[:, gap] = low.mean, high.mean, low.high, high.low
        distance = np.maximum(np.maximum(ends[0] - edges, edges - ends[1]), 0).min(axis=0)
        return distance, ((ends[2] < edges) & (edges < ends[3])).any(axis=0)

    @cached_property
    def _slacks(self) -> tuple[Floats, Floats]:
        """How far a gap may be off under the width rule and under the tolerance; 0 where the rule is off."""
        return np.full(len(self.reach), (self.goal.width or 0) / 2), self.to_tolerance[0]

    @cached_property
    def slack(self) -> Floats:
        """Under the rule that is easier to meet."""
        return np.maximum(*self._slacks)

    def checks(self, slack: Floats) -> Floats:
        """The labels that each cell must have, whatever the score says of it: [gap, group, prediction, band].

        A label stands for rows ÷ labels of its cell, and moves Δ by that many times the slope. This bounds the move.
        """
        leverage = SURPRISES * np.abs(self.linear.slope) / np.maximum(slack, 1e-9)[:, np.newaxis, np.newaxis]
        rows = self.labels + self.open
        needed = rows * (leverage / (1 + leverage))[..., np.newaxis]
        # Cells too small to need a whole label still count towards their block.
        least = np.minimum(LEAST_LABELS, rows.sum(axis=-1)) * (leverage > 0)
        block_short = self.labels.sum(axis=-1) < np.maximum(needed.sum(axis=-1), least) - 1e-6
        return np.minimum(np.maximum(np.floor(needed), self.labels + block_short[..., np.newaxis]), rows)

    def _checked(self, slack: Floats) -> Bools:
        return (self.checks(slack) <= self.labels).all(axis=(1, 2, 3))

    @cached_property
    def narrow(self) -> Bools:
        """The interval is no wider than the target."""
        near = self.reach <= HEAVY_TAIL * self._slacks[0]
        if self.goal.width is None or not near.any():
            return np.zeros(len(near), bool)
        return near & [gap is None or gap.width <= self.goal.width for gap in self.intervals]

    @cached_property
    def clear(self) -> Bools:
        """The interval lies on one side of the tolerance, however the cannot-tell rows fall."""
        near = self.reach <= HEAVY_TAIL * self._slacks[1] + 1e-6
        if self.goal.tolerance is None or not near.any():
            return np.zeros(len(near), bool)
        return near & [gap is None or self.goal.verdict(gap) != "undecided" for gap in self.cannot_tell_intervals]

    @cached_property
    def at_width(self) -> Bools:
        return self.narrow & self._checked(self._slacks[0]) if self.narrow.any() else self.narrow

    @cached_property
    def decided(self) -> Bools:
        return self.clear & self._checked(self._slacks[1]) if self.clear.any() else self.clear

    @cached_property
    def verdicts(self) -> list[str | None]:
        if self.goal.tolerance is None:
            return [None] * len(self.reach)
        judged = zip(self.cannot_tell_intervals, self.decided, strict=True)
        return [self.goal.verdict(gap) if gap and decided else "undecided" for gap, decided in judged]

    @cached_property
    def spent(self) -> Bools:
        """No label can tell much more: the gap is undefined, or what is left of it is not for labels to remove."""
        linear = self.linear
        askable = (linear.slope != 0) & (self.open.sum(axis=-1) > 0)
        sides = askable.any(axis=2).sum(axis=1)  # of its two groups, those with rows left to ask
        out_of_reach = self.reach * np.sqrt(1 - SPENT) > self.slack
        mostly_fixed = linear.unknown_variance < SPENT * linear.spread**2
        no_verdict_to_be_had = self.to_tolerance[1] & (self.goal.width is None)
        return (sides == 0) | no_verdict_to_be_had | ((sides == 1) & out_of_reach & mostly_fixed & (self.slack > 0))

    @cached_property
    def done(self) -> Bools:
        return self.at_width | self.decided | self.spent

    def stop_reason(self, labels: int, waiting: bool) -> str | None:
        """`waiting` says that a row was put off: such rows are where the model errs, so only a budget ends the wait."""
        defined = self.linear.defined
        has_rule = self.goal.width is not None or self.goal.tolerance is not None
        if not self.open.any():
            return "exhausted"
        if has_rule and not waiting and defined.any() and self.done.all():
            if self.decided[defined].all():
                return "verdict"
            if (self.at_width | self.decided)[defined].all():
                return "width"
        if not waiting and (self.done.all() if has_rule else not defined.any()):
            return "exhausted"
        return "budget" if self.goal.budget is not None and labels >= self.goal.budget else None
