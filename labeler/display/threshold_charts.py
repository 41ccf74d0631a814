"""The threshold curve, for the terminal and matplotlib."""

from collections.abc import Sequence

from labeler.display.charts import Chart, Mark
from labeler.display.explained import gap_name
from labeler.results.explanation import Curve
from labeler.stats.intervals import Interval


def gap_curve(curve: Curve, gap: int = 0) -> Chart:
    """`gap` is a place in each point's `gaps`."""
    title, gaps = gap_name(curve.points[0].gaps[gap], curve.by_ratio), [point.gaps[gap] for point in curve.points]
    if curve.by_ratio:
        marks = [*_band(curve, [each.ratio for each in gaps], 1), Mark("rule", "target", "no gap", y=[1])]
        return Chart(title, "threshold", "ratio", marks)
    marks = [*_band(curve, [each.gap for each in gaps]), Mark("rule", "target", "no gap", y=[0])]
    return Chart(title, "threshold", "gap, in points", marks)


def error_curve(curve: Curve) -> Chart:
    marks = _band(curve, [point.error for point in curve.points])
    return Chart("Overall error", "threshold", "wrong, %", marks, from_zero=True)


def _band(curve: Curve, intervals: Sequence[Interval | None], scale: int = 100) -> list[Mark]:
    drawn = {
        point.threshold: each
        for point, each in zip(curve.points, intervals, strict=True)
        if each and point.threshold is not None
    }
    means, lows, highs = ([scale * getattr(each, end) for each in drawn.values()] for end in ("mean", "low", "high"))
    now = [point.threshold for point in curve.points if point.current and point.threshold is not None]
    return [
        Mark("area", "bc", "band", list(drawn), highs, lows),
        Mark("line", "bc", "estimate", list(drawn), means),
        *(Mark("rule", "guide", "now", x=[threshold]) for threshold in now),
    ]
