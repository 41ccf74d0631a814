"""The gaps and the overall error at other thresholds."""

from collections.abc import Sequence

import numpy as np

from labeler.results.explained.followed import Followed, gaps_by_group, largest
from labeler.results.explanation import Curve, NamedGap, Point
from labeler.stats.arrays import Floats
from labeler.stats.intervals import HIGH, LOW, MEAN, Interval, as_intervals
from labeler.stats.thresholds import at_thresholds, thresholds_to_try

# A threshold is suggested only if it adds less overall error than this, and takes this much off the gap's size.
_MORE_ERROR, _LESS_GAP = 0.02, 0.01


def curve(followed: Followed, score: Floats, column: str | None) -> Curve | None:
    """None if no threshold is like the model's decisions. `column` is the score's name for `add-model`."""
    model, yes = followed.desk.models[followed.model], followed.whole.question.cells.side_of() == 1
    if np.dot(score - score.mean(), yes - yes.mean()) <= 0:
        return None
    if not (thresholds := thresholds_to_try(score, float(1 - yes.mean()))):
        return None
    gaps: list[list[NamedGap]] = [[] for _ in range(len(thresholds) + 1)]
    errors: list[Interval | None] = []
    for part, groups in followed.parts:
        for at, estimate in enumerate(at_thresholds(followed.desk.survey, part.estimate, score, thresholds)):
            found = gaps_by_group(part, estimate)
            gaps[at] += [gap for group in groups for gap in found[group]]
            if len(errors) == at:
                errors += as_intervals(np.clip(1 - estimate.overall_accuracy()[[MEAN, HIGH, LOW]], 0, 1))
    current = Point(model.threshold, True, float(yes.mean()), errors[0], tuple(gaps[0]))
    others = [
        Point(threshold, False, float((score > threshold).mean()), error, tuple(each))
        for threshold, error, each in zip(thresholds, errors[1:], gaps[1:], strict=True)
    ]
    points = sorted([current, *others], key=lambda point: -point.selection_rate)
    by_ratio = followed.whole.question.goal.ratio is not None
    suggested = _suggested(current, others, by_ratio) if followed.desk.labels else None
    return Curve(tuple(points), by_ratio, suggested, column, model.source, model.metric)


def _suggested(current: Point, others: Sequence[Point], by_ratio: bool) -> float | None:
    """Only where the audit has shown a gap to mend."""
    if current.error is None or not any(each.gap and each.gap.low * each.gap.high > 0 for each in current.gaps):
        return None
    if by_ratio and any(each.gap and not each.ratio for each in current.gaps):
        return None
    now = largest(current.gaps, by_ratio)
    better = [
        point
        for point in others
        if point.error and point.error.mean < current.error.mean + _MORE_ERROR
        if all(each.gap for each in point.gaps) and largest(point.gaps, by_ratio) < now - _LESS_GAP
    ]
    return min(better, key=lambda point: largest(point.gaps, by_ratio)).threshold if better else None
