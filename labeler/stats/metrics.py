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


class Tally(NamedTuple):
    """The truly positive and negative rows of each block: [group, side, ...].

    A side is the model's prediction. Where two models are compared, it is 2 × the old one's + the new one's.
    """

    positives: Floats
    negatives: Floats

    def confusion(self) -> Confusion:
        return Confusion(self.positives[:, 1], self.negatives[:, 1], self.positives[:, 0], self.negatives[:, 0])

    def old_and_new(self) -> tuple["Tally", "Tally"]:
        old = Tally(*(part[:, ::2] + part[:, 1::2] for part in self))
        return old, Tally(*(part[:, :2] + part[:, 2:] for part in self))


@dataclass(frozen=True)
class Metric:
    """A share of some rows."""

    title: str
    among: str  # the rows in the denominator
    counts: str  # those in the numerator, as a clause
    higher_is_better: bool
    says: str | None  # the prediction that it is a share of, yes or no; None if it is a share of right predictions
    fraction: Callable[[Confusion], tuple[Floats, Floats]]

    def __call__(self, counts: Confusion) -> Floats:
        """The metric, NaN where its denominator is zero."""
        part, whole = self.fraction(counts)
        return part / np.where(whole > _NO_ROWS, whole, np.nan)

    def higher_is_favorable(self, yes_is: str | None) -> bool:
        """For the people in a group, given whether a yes is `good` or `bad` for them."""
        if yes_is is None or self.says is None:
            return self.higher_is_better
        return (self.says == "yes") == (yes_is == "good")


# Less than this many rows is none: only a step taken for a derivative.
_NO_ROWS = 1e-3
_POSITIVES, _NEGATIVES = "truly positive rows", "truly negative rows"


def _rows(c: Confusion) -> Floats:
    return c.tp + c.tn + c.fp + c.fn


METRICS = {
    "accuracy": Metric("accuracy", "rows", "the model gets right", True, None, lambda c: (c.tp + c.tn, _rows(c))),
    "tpr": Metric("true positive rate", _POSITIVES, "the model finds", True, "yes", lambda c: (c.tp, c.tp + c.fn)),
    "fpr": Metric(
        "false positive rate", _NEGATIVES, "the model wrongly flags", False, "yes", lambda c: (c.fp, c.fp + c.tn)
    ),
    "fnr": Metric("false negative rate", _POSITIVES, "the model misses", False, "no", lambda c: (c.fn, c.tp + c.fn)),
    "tnr": Metric(
        "true negative rate", _NEGATIVES, "the model rightly passes", True, "no", lambda c: (c.tn, c.fp + c.tn)
    ),
    "ppv": Metric(
        "positive predictive value", "predicted positives", "are right", True, None, lambda c: (c.tp, c.tp + c.fp)
    ),
    "npv": Metric(
        "negative predictive value", "predicted negatives", "are right", True, None, lambda c: (c.tn, c.tn + c.fn)
    ),
    "selection": Metric(
        "selection rate", "rows", "the model says yes to", True, "yes", lambda c: (c.tp + c.fp, _rows(c))
    ),
}


def rates(metric: str, tally: Tally) -> Floats:
    """Each group's rate or, where two models are compared, the new one's minus the old one's: [group, ...]."""
    if tally.positives.shape[1] == 2:
        return METRICS[metric](tally.confusion())
    old, new = tally.old_and_new()
    return rates(metric, new) - rates(metric, old)
