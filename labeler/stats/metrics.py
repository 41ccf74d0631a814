"""Every metric, each written once as a function of a confusion matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from labeler.stats.arrays import Floats


class Confusion(NamedTuple):
    """Counts, or draws of counts, with the groups along the first axis."""

    tp: Floats
    fp: Floats
    fn: Floats
    tn: Floats

    @classmethod
    def of(cls, positives: Floats, rows: Floats) -> "Confusion":
        """From the true positives and the rows of each block. Both have the axes [group, prediction, ...]."""
        negatives = rows - positives
        return cls(tp=positives[:, 1], fp=negatives[:, 1], fn=positives[:, 0], tn=negatives[:, 0])


@dataclass(frozen=True)
class Metric:
    """A share of some rows."""

    title: str
    among: str  # the rows in the denominator
    counts: str  # those in the numerator, as a clause
    higher_is_better: bool
    fraction: Callable[[Confusion], tuple[Floats, Floats]]
    predictions: tuple[int, ...] = (0, 1)  # the sides of the threshold whose labels it needs

    def __call__(self, counts: Confusion) -> Floats:
        """The metric, NaN where its denominator is zero."""
        part, whole = self.fraction(counts)
        return part / np.where(whole > 0, whole, np.nan)


METRICS = {
    "accuracy": Metric(
        "accuracy", "rows", "the model gets right", True, lambda c: (c.tp + c.tn, c.tp + c.tn + c.fp + c.fn)
    ),
    "tpr": Metric("true positive rate", "truly positive rows", "the model finds", True, lambda c: (c.tp, c.tp + c.fn)),
    "fpr": Metric(
        "false positive rate", "truly negative rows", "the model wrongly flags", False, lambda c: (c.fp, c.fp + c.tn)
    ),
    "fnr": Metric(
        "false negative rate", "truly positive rows", "the model misses", False, lambda c: (c.fn, c.tp + c.fn)
    ),
    "tnr": Metric(
        "true negative rate", "truly negative rows", "the model rightly passes", True, lambda c: (c.tn, c.fp + c.tn)
    ),
    "ppv": Metric(
        "positive predictive value", "predicted positives", "are right", True, lambda c: (c.tp, c.tp + c.fp), (1,)
    ),
    "npv": Metric(
        "negative predictive value", "predicted negatives", "are right", True, lambda c: (c.tn, c.tn + c.fn), (0,)
    ),
}


def selection_rates(rows: Floats) -> Floats:
    """The share of each group that is predicted positive, from the rows of each block. It needs no labels."""
    return rows[:, 1] / rows.sum(axis=1)
