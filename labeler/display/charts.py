"""What each plot shows. The terminal and matplotlib both draw these. Gaps are in points, and rates in percent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from labeler.plan import Plan
from labeler.printable import one_line
from labeler.results.status import Gap, Group, Status
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval


@dataclass(frozen=True)
class Mark:
    """An area lies between `base` and `y`. A rule is upright at `x[0]`, or level at `y[0]`."""

    shape: Literal["area", "line", "dots", "rule"]
    role: Literal["bc", "bb", "observed", "target", "guide"]
    label: str
    x: Sequence[float] = ()
    y: Sequence[float] = ()
    base: Sequence[float] = ()


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str  # empty where the scale means nothing to a reader
    marks: Sequence[Mark]
    x_span: Sequence[float] = ()  # what the x axis holds, if not just the marks
    from_zero: bool = False  # the y axis holds 0, even if no mark does

    @property
    def x_limits(self) -> tuple[float, float]:
        return _limits(self.x_span or [value for mark in self.marks for value in mark.x], 0.02)

    @property
    def y_limits(self) -> tuple[float, float]:
        values = [value for mark in self.marks for value in (*mark.y, *mark.base)]
        return _limits([0, *values] if self.from_zero else values, 0.04)


def _limits(values: Sequence[float], margin: float) -> tuple[float, float]:
    low, high = min(values, default=0), max(values, default=1)
    room = (high - low) * margin or 1
    return low - room if low else 0, high + room


def _percent(shares: Sequence[float]) -> list[float]:
    return [100 * share for share in shares]


def _title(gap: Gap) -> str:
    return f"Δ {gap.metric}: {one_line(gap.group, 30)}"


def guides(status: Status, gap: Gap) -> list[float]:
    """The gaps, in shares, at which this one's verdict turns. A ratio's are at the reference's estimated rate."""
    plan = status.plan
    if not plan.judges or gap.metric not in plan.metrics:
        return []
    rate = next(group for group in status.groups if group.name == gap.reference).rates[gap.metric]
    if rate is None:
        return []
    ratio = plan.ratio and min(plan.ratio, 1 / plan.ratio)
    rule = Goal(
        (gap.metric,), 0, (1,), tolerance=plan.tolerance, ratio=ratio, worse_only=plan.worse_only, yes_is=plan.yes_is
    )
    return [edge for edge in rule.edges(np.array([rate.mean]))[:, 0].tolist() if abs(edge) <= 1]


def guide_name(plan: Plan) -> str:
    return "tolerance" if plan.ratio is None else f"ratio {plan.ratio:g}"


def forest_limits(status: Status, intervals: Sequence[Interval | None]) -> tuple[float, float]:
    """An axis, in shares, that holds these intervals, zero and the guides."""
    edges = [edge for gap in status.judged_gaps for edge in guides(status, gap)]
    ends = [end for each in intervals if each for end in (each.low, each.high)]
    return _limits([-0.005, 0.005, *edges, *ends], 0.04)


def densities(status: Status, gap: Gap) -> Chart:
    bc, bb = status.density(gap, "bc"), status.density(gap, "bb")
    marks = [
        Mark("area", "bc", "BC", _percent(bc.x.tolist()), bc.y.tolist(), [0] * len(bc.y)),
        Mark("line", "bb", "BB", _percent(bb.x.tolist()), bb.y.tolist()),
    ]
    if gap.frequentist is not None:
        marks.append(Mark("rule", "observed", "frequentist", x=[100 * gap.frequentist]))
    marks += [Mark("rule", "target", guide_name(status.plan), x=[100 * edge]) for edge in guides(status, gap)]
    return Chart(_title(gap), "gap, in points", "", marks)


def _forecast(status: Status) -> list[Mark]:
    """Left out while it is so far off that it would squeeze the labels so far into a corner."""
    stop = status.labels + status.forecast.labels
    return [] if status.stop_reason or stop > 8 * status.labels else [Mark("rule", "guide", "forecast stop", x=[stop])]


def band(status: Status, gap: Gap) -> Chart:
    """For a gap of the plan."""
    index, plan = status.gaps.index(gap), status.plan
    steps = {step.labels: interval for step in status.history if (interval := step.gaps[index])}
    means, lows, highs = (_percent([getattr(each, end) for each in steps.values()]) for end in ("mean", "low", "high"))
    marks = [
        Mark("area", "bc", "interval", list(steps), highs, lows),
        Mark("line", "bc", "estimate", list(steps), means),
    ]
    if plan.judges:
        marks += [Mark("rule", "target", guide_name(plan), y=[100 * edge]) for edge in guides(status, gap)]
    elif plan.target_width is not None and gap.bc is not None and not gap.too_small and not status.own_model.against:
        middle = (gap.bc.low + gap.bc.high) / 2
        marks += [
            Mark("rule", "target", "target width", y=[100 * middle + 50 * side * plan.target_width]) for side in (-1, 1)
        ]
    return Chart(_title(gap), "labels", "gap, in points", marks + _forecast(status))


def widths(status: Status) -> Chart:
    judged = [at for at, gap in enumerate(status.gaps) if not gap.too_small]
    steps = {step.labels: [gap.width for at in judged if (gap := step.gaps[at])] for step in status.history}
    widest = {labels: max(each) for labels, each in steps.items() if each}
    marks = [Mark("line", "bc", "width", list(widest), _percent(list(widest.values())))]
    if status.plan.target_width is not None and status.own_model.against is None:
        marks.append(Mark("rule", "target", "target", y=[100 * status.plan.target_width]))
    title = "Width of the interval" if len(judged) == 1 else "Width of the widest interval"
    return Chart(title, "labels", "points", marks + _forecast(status), from_zero=True)


def calibration(status: Status, group: Group) -> Chart:
    bands = sorted(group.bands, key=lambda band: band.score)
    scores, seen = _percent([band.score for band in bands]), [band for band in bands if band.observed is not None]
    means, lows, highs = (_percent([getattr(band.rate, end) for band in bands]) for end in ("mean", "low", "high"))
    marks = [
        Mark("area", "bc", "band", scores, highs, lows),
        Mark("line", "guide", "ideal", [0, 100], [0, 100]),
        Mark("line", "bc", "curve", scores, means),
        Mark(
            "dots",
            "observed",
            "labels",
            _percent([band.score for band in seen]),
            _percent([band.observed or 0 for band in seen]),
        ),
    ]
    aside = " (score misleads)" if group.score_misleads else ""
    claimed, found = ("confidence", "right") if status.selection is None else ("score", "truly yes")
    if status.helper_trust:
        claimed = "chance from all scores"
    return Chart(one_line(group.name, 30) + aside, f"{claimed}, %", f"{found}, %", marks)
