"""Telling the confidence in a predicted class from the chance of yes.

Read as a chance of yes, a confidence would give an audit of whether the model knows when it is right.
"""

import re
import shlex
from collections.abc import Collection

import numpy as np

from labeler.errors import InputError
from labeler.pool.attributes import ATTRIBUTE_NAME
from labeler.pool.classes import MAX_CLASSES, classes_of
from labeler.printable import one_line
from labeler.stats.arrays import Bools, Floats
from labeler.tables import values
from labeler.tables.table import Table

# How far arithmetic in single precision may carry a probability past 0 or 1.
ROUNDING = 1e-6
_CONFIDENCE = re.compile(r"conf(?!l|ig|irm)|certain|(max|top|best|win).*(prob|score)|(prob|score).*(max|top)", re.I)
_PREDICTION = re.compile(r"pred|argmax|guess|(?<![a-z])y_?hat|output|decision", re.I)
_TRUTH = re.compile(r"truth|true|gold|actual|target", re.I)
_CLASS = re.compile(r"label|class|categor|intent|topic", re.I)


def as_shares(score: Floats) -> Floats:
    return score / 100 if 10 < score.max() <= 100 else score


def is_confidence_in(predicted: Bools, shares: Floats) -> bool:
    """High for both decisions, where a chance of yes would be lower for every no than for a yes."""
    if shares.min() < 0.25 or shares.max() > 1 + ROUNDING:
        return False
    no, yes = shares[~predicted], shares[predicted]
    return bool(len(no) and np.median(no) > 0.5 and (not len(yes) or (np.median(yes) > 0.5 and no.max() >= yes.min())))


def refuse_confidence(
    table: Table, column: str, score: Floats, threshold: float | None, span: str, groups: Collection[str]
) -> None:
    shares = as_shares(score)
    if looks_like_confidence(table, column, shares, threshold, groups):
        found = predicted_column(table, column, shares, groups)
        example = f", as in --prediction {shlex.quote(one_line(found))}" if found else " with --prediction"
        otherwise = "" if _stops_at_half(shares, 0.5) else " If it is the chance of yes, give its --threshold."
        raise InputError(
            f"{span}, so it looks like the confidence in the predicted class and not the chance of yes.\n"
            f"Name the column of predicted classes{example}.{otherwise}"
        )


def looks_like_confidence(
    table: Table, column: str, shares: Floats, threshold: float | None, groups: Collection[str]
) -> bool:
    """The winner of k classes has at least 1/k. Past three classes the range says little, so the other columns help.

    Other scores lie in such a range too, such as similarities. So a threshold is believed, unless the scores stop
    right at 1/2.
    """
    low, high = shares.min(), shares.max()
    if low < 0 or high > 1 + ROUNDING:
        return False
    if threshold is not None:
        return _stops_at_half(shares, threshold)
    if low >= 0.5 or (low >= 1 / 3 and high > 0.9 and (shares > 0.5).mean() > 0.8):
        return True
    named = bool(_CONFIDENCE.search(column))
    if named and low >= 0.05:
        return True
    if not named and low < 1 / MAX_CLASSES:
        return False
    counts = {name: count for name, count in _class_counts(table, [column, *groups]).items() if count > 2}
    if named and any(_PREDICTION.search(name) for name in counts):
        return True
    return any(
        named or _PREDICTION.search(name) or _CLASS.search(name) or _spans_the_winners(low, high, count)
        for name, count in counts.items()
        if _could_win(low, count)
    )


def predicted_column(table: Table, column: str, shares: Floats, groups: Collection[str]) -> str | None:
    """The column most likely to hold the classes that this is the confidence in."""
    truths = [name for name in table.cells.columns if _TRUTH.search(name)]
    counts, low = _class_counts(table, [column, *groups, *truths]), shares.min()
    return max(
        (name for name, count in counts.items() if _PREDICTION.search(name) or _could_win(low, count)),
        key=lambda name: (bool(_PREDICTION.search(name)), _could_win(low, counts[name]), bool(_CLASS.search(name))),
        default=None,
    )


def _could_win(share: float, classes: int) -> bool:
    """With room for rounding, and for classes that the model never predicts."""
    return share >= 0.7 / classes


def _spans_the_winners(low: float, high: float, classes: int) -> bool:
    """With no name to go by, the scores must keep well away from 0, and reach up to 1 or down to 1/k."""
    return low >= max(1 / classes, 0.1) - 0.005 and (high > 0.9 or low < 2 / classes)


def _stops_at_half(shares: Floats, threshold: float) -> bool:
    return bool(0.5 <= shares.min() < 0.52 and (shares.max() > 0.9 or threshold in (0.5, 50)))


def _class_counts(table: Table, taken: Collection[str]) -> dict[str, int]:
    """The columns whose values repeat as classes do, each with its number of classes."""
    counts = {}
    for name in table.cells.columns:
        is_attribute = ATTRIBUTE_NAME.search(name) and not _PREDICTION.search(name)
        if name not in taken and not is_attribute and table.text(name).head(2 * MAX_CLASSES).nunique() <= MAX_CLASSES:
            spellings = values.distinct(table.text(name))[1]
            if len(spellings) == 2:
                counts[name] = 2
            elif len(spellings) <= min(MAX_CLASSES, len(table.cells) / 2) and (found := classes_of(table, name, ())):
                counts[name] = len(found)
    return counts
