"""Figures from Fairlearn, to set beside those of an audit in which every row has its label."""

from dataclasses import astuple

import pytest
from fairlearn import metrics

RATES = {
    "accuracy": lambda truth, predicted: (truth == predicted).mean(),
    "tpr": metrics.true_positive_rate,
    "fpr": metrics.false_positive_rate,
    "fnr": metrics.false_negative_rate,
    "tnr": metrics.true_negative_rate,
    "ppv": lambda truth, predicted: metrics.true_positive_rate(predicted, truth),
    "npv": lambda truth, predicted: metrics.true_negative_rate(predicted, truth),
    "selection": metrics.selection_rate,
}


def true_rate(pool, predicted, metric, rows):
    return RATES[metric](pool["truth"][rows].astype(int), predicted[rows].astype(int))


def true_gap(pool, predicted, metric):
    """Group b's rate minus group a's."""
    own, reference = (true_rate(pool, predicted, metric, pool["group"] == name) for name in "ba")
    return own - reference


class exactly:
    """Equal to an interval that has shrunk to this value."""

    def __init__(self, value):
        self.value = value

    def __eq__(self, interval):
        return astuple(interval) == pytest.approx((self.value,) * 3, abs=1e-6)

    def __repr__(self):
        return f"exactly({self.value})"


def label_all(audit, pool):
    audit.import_labels(pool[["id", "truth"]], "ana", label="truth")
