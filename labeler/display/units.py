"""Figures as people read them. A gap is in points: 0.05 is 5 points."""

from labeler.stats.intervals import Interval

UNDEFINED = "undefined"


def points(share: float) -> str:
    return f"{100 * abs(share):.1f}"


def target_points(share: float) -> str:
    return f"{round(100 * share, 6):g} point{'' if round(100 * share, 6) == 1 else 's'}"


def signed(share: float | None) -> str:
    if share is None:
        return UNDEFINED
    return f"{'−' if round(share, 3) < 0 else '+'}{points(share)}"


def percent(share: float) -> str:
    return f"{round(100 * share, 6):g}%"


def is_exact(figure: Interval) -> bool:
    return figure.width < 1e-9


def gap_span(gap: Interval | None) -> str:
    if gap is not None and is_exact(gap):
        return signed(gap.mean)
    return UNDEFINED if gap is None else f"{signed(gap.mean)} ({signed(gap.low)} to {signed(gap.high)})"


def rate_span(rate: Interval | None) -> str:
    if rate is not None and is_exact(rate):
        return f"{rate.mean:.1%}"
    return UNDEFINED if rate is None else f"{rate.mean:.1%} ({points(rate.low)} to {points(rate.high)})"


def ratio_figure(ratio: float | None) -> str:
    """Three places, so that 0.796 does not read as four fifths."""
    return UNDEFINED if ratio is None else f"{ratio:.3f}"


def ratio_span(ratio: Interval | None) -> str:
    if ratio is not None and is_exact(ratio):
        return ratio_figure(ratio.mean)
    return UNDEFINED if ratio is None else f"{ratio.mean:.2f} ({ratio.low:.2f} to {ratio.high:.2f})"


def probability(chance: float) -> str:
    """Draws cannot show that something is certain."""
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
