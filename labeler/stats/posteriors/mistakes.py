"""How likely each unchecked answer is to be wrong, learned from those that were checked.

A *kind* is the answers that one annotator gave one way in one cell. Within a kind, checked rows are a random sample.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.posteriors.bc import Curves
from labeler.stats.posteriors.logistic import Logistic, indicators
from labeler.stats.sample.counts import Doubt, Sample
from labeler.stats.settings import SETTINGS


@dataclass(frozen=True, eq=False)
class FirstAnswers:
    """By labeled row."""

    said: Ints  # +1 for a positive, −1 for a negative, and 0 for a judge that could not tell
    by: Ints  # the annotator's number
    checked: Bools  # the standard has spoken, and the sample's truth is its word
    doubted: Bools  # it has not
    error_rate: Floats  # [annotator]: expected before any check


@dataclass(frozen=True, eq=False)
class Mistakes:
    truth: Floats  # by labeled row: its label, or for a doubted one its chance of being positive
    doubt: Doubt
    kind: Ints  # by labeled row
    curve: Logistic  # by kind
    with_odds: Floats  # [block, kind]: the covariance of a block's positives with a kind's log-odds

    @classmethod
    def fit(cls, sample: Sample, first: FirstAnswers, prior: Curves, face_value: Floats) -> "Mistakes":
        """`face_value` is each cell's log-odds with every answer taken as true."""
        annotators = len(first.error_rate)
        keys, kind = np.unique((sample.cell * annotators + first.by) * 3 + first.said + 1, return_inverse=True)
        cell, by, said = keys // 3 // annotators, keys // 3 % annotators, keys % 3 - 1
        block = cell // sample.size.shape[-1]
        offset = face_value[cell] - said * logit(first.error_rate)[by]
        common = SETTINGS.common_care * (offset - prior.offset[cell])[:, np.newaxis]
        features = np.hstack([prior.features[cell], common, _care(said, by, block, offset, *sample.size.shape[:2])])

        def total(values: Floats | Bools) -> Floats:
            return np.bincount(kind, values, len(keys)).astype(float)

        curve = Logistic.fit(offset, features, total(first.checked), total(first.checked * sample.truth))
        member, weights = prior.member[:, cell], sample.weights * first.doubted
        with_odds, covariance = curve.with_totals(member * total(weights))
        covariance += np.diag(member @ (total(weights**2) * curve.rate * (1 - curve.rate)))
        truth = np.where(first.doubted, curve.rate[kind], sample.truth)
        return cls(truth, Doubt(first.doubted, covariance), kind, curve, with_odds)


def _care(said: Ints, by: Ints, block: Ints, offset: Floats, groups: int, sides: int) -> Floats:
    """How far an answer moves the log-odds: by annotator, by group, and by answer within a block.

    The last also has a slope, for errors that gather where the score is sure.
    """
    sign, part = said[:, np.newaxis], indicators(3 * block + said + 1, 3 * groups * sides)
    own = np.hstack([sign * indicators(by, by.max() + 1), sign * indicators(block // sides, groups), part])
    features = np.hstack([SETTINGS.own_care * own, SETTINGS.common_care * offset[:, np.newaxis] * part])
    return features[:, features.any(axis=0)]
