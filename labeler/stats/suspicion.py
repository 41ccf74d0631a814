"""Signs that a score works for some groups and not for another. Each runs from 0, for none, to 1."""

import numpy as np

from labeler.stats.arrays import Floats
from labeler.stats.design import ROWS_PER_BAND

# Over this range of the log ratio of boldness, a group's scores go from ordinary to suspect.
UNLIKE = (0.12, 0.35)
# Over this range of Bayes factors against the score in a group, it goes from trusted to misleading.
AGAINST = (9.0, 100.0)


def from_scores(odds: Floats, size: Floats) -> Floats:
    """What needs no labels, from the cells' log-odds and sizes: [blend, group, prediction].

    A score that is one value in the whole block is suspect. So is a group whose scores are bolder than the others' on
    both sides of the threshold, or more timid on both.
    """
    rows, total = size.sum(axis=-1), (size * np.abs(odds)).sum(axis=-1)
    other_rows, other_total = rows.sum(axis=1, keepdims=True) - rows, total.sum(axis=1, keepdims=True) - total
    with np.errstate(all="ignore"):
        boldness = np.nan_to_num(np.log(total / rows * other_rows / other_total))
    unlike = np.interp(np.maximum(boldness.min(axis=-1), -boldness.max(axis=-1)), UNLIKE, (0, 1))
    flat = (size[..., 0] >= 2 * ROWS_PER_BAND) & (size[..., 1] == 0)
    return np.maximum(unlike[..., np.newaxis], flat)


def misled(against: Floats) -> Floats:
    """How surely the score misleads in each group, from the log Bayes factors against it: [prediction, ..., group]."""
    return np.interp(np.maximum(against.max(axis=0), against.sum(axis=0)), np.log(AGAINST), (0, 1))


def from_labels(against: Floats) -> Floats:
    """The labels contradict the score in this group more than in the others: [blend, group]."""
    here = misled(against)
    others = (here.sum(axis=1, keepdims=True) - here) / max(here.shape[1] - 1, 1)
    return np.maximum(here - others, 0)
