"""What each plot shows. The terminal and matplotlib both draw these. Gaps are in points, and rates in percent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from labeler.printable import one_line
from labeler.results.status import Gap, Group, Status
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


def forest_limits(status: Status, intervals: Sequence[Interval | None]) -> tuple[float, float]:
    """An axis, in shares, that holds these intervals, zero and the tolerance."""
    tolerance = status.plan.tolerance or 0.005
    return _limits([-tolerance, tolerance, *(end for each in intervals if each for end in (each.low, each.high))], 0.04)


def densities(status: Status, gap: Gap) -> Chart:
    bc, bb = status.density(gap, "bc"), status.density(gap, "bb")
    marks = [
        Mark("area", "bc", "BC", _percent(bc.x.tolist()), bc.y.tolist(), [0] * len(bc.y)),
        Mark("line", "bb", "BB", _percent(bb.x.tolist()), bb.y.tolist()),
    ]
    if gap.frequentist is not None:
        marks.append(Mark("rule", "observed", "frequentist", x=[100 * gap.frequentist]))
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
        Mark("area", "bc", "BC interval", list(steps), highs, lows),
        Mark("line", "bc", "estimate", list(steps), means),
    ]
    if plan.tolerance is not None:
        marks += [Mark("rule", "target", "tolerance", y=[100 * side * plan.tolerance]) for side in (-1, 1)]
    elif plan.target_width is not None and gap.bc is not None:
        middle = (gap.bc.low + gap.bc.high) / 2
        marks += [
            Mark("rule", "target", "target width", y=[100 * middle + 50 * side * plan.target_width]) for side in (-1, 1)
        ]
    return Chart(_title(gap), "labels", "gap, in points", marks + _forecast(status))


def widths(status: Status) -> Chart:
    widest = {step.labels: max(gap.width for gap in step.gaps if gap) for step in status.history if any(step.gaps)}
    marks = [Mark("line", "bc", "width", list(widest), _percent(list(widest.values())))]
    if status.plan.target_width is not None:
        marks.append(Mark("rule", "target", "target", y=[100 * status.plan.target_width]))
    title = "Width of the interval" if len(status.gaps) == 1 else "Width of the widest interval"
    return Chart(title, "labels", "points", marks + _forecast(status), from_zero=True)


def calibration(group: Group) -> Chart:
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
    return Chart(one_line(group.name, 30) + aside, "score, %", "truly yes, %", marks)
