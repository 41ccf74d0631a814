"""How large a gap is by the plan's own measure: the difference of two rates or, with `--ratio`, their ratio."""

from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval, as_intervals
from labeler.stats.posteriors.estimate import Estimate


def gaps_and_ratios(estimate: Estimate, goal: Goal, by_ratio: bool) -> list[tuple[Interval | None, Interval | None]]:
    """A ratio is None where it is not asked for, or has no upper end."""
    gaps = estimate.gaps(goal)
    ratios = as_intervals(estimate.ratios(goal, gaps)) if by_ratio else [None] * len(goal.gaps)
    return list(zip(as_intervals(gaps), ratios, strict=True))


def size_of(gap: Interval, ratio: Interval | None, by_ratio: bool) -> float:
    """From 0 to 1, by the best estimate. A ratio is as large as its inverse: 0.8 and 1.25 are both 0.2."""
    if not by_ratio:
        return abs(gap.mean)
    return 1 if ratio is None else abs(ratio.mean - 1) / max(ratio.mean, 1)
