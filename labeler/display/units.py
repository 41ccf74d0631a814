"""Figures as people read them. A gap is in points: 0.05 is 5 points."""

from labeler.stats.intervals import Interval

UNDEFINED = "undefined"


def points(share: float) -> str:
    return f"{100 * abs(share):.1f}"


def target_points(share: float) -> str:
    return f"{round(100 * share, 6):g} point{'s' * (round(100 * share, 6) != 1)}"


def signed(share: float | None) -> str:
    if share is None:
        return UNDEFINED
    return f"{'−' if round(share, 3) < 0 else '+'}{points(share)}"


def percent(share: float) -> str:
    return f"{round(100 * share, 6):g}%"


def gap_span(gap: Interval | None) -> str:
    return UNDEFINED if gap is None else f"{signed(gap.mean)} ({signed(gap.low)} to {signed(gap.high)})"


def rate_span(rate: Interval | None) -> str:
    return UNDEFINED if rate is None else f"{rate.mean:.1%} ({points(rate.low)} to {points(rate.high)})"


def ratio_span(ratio: Interval | None) -> str:
    return UNDEFINED if ratio is None else f"{ratio.mean:.2f} ({ratio.low:.2f} to {ratio.high:.2f})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
