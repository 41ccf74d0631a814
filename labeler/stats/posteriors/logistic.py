"""A Bayesian logistic regression, by Laplace's approximation. BC and the model of wrong answers are both one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from labeler.stats.arrays import Floats, Ints
from labeler.stats.settings import SETTINGS

_CLOSE_ENOUGH, _LONGEST_STEP, _MOST_STEPS = 0.03, 2.0, 40


@dataclass(frozen=True, eq=False)
class Logistic:
    """The normal posterior of each class's log-odds, f = offset + features · β + ε, with β ~ N(0, I)."""

    odds: Floats  # [class]: the mode
    loading: Floats  # [class, coefficient]: how f moves with β, once the class's own labels have had their say
    precision: Floats  # of β
    own_variance: Floats  # [class]: of ε, given β

    @classmethod
    def fit(cls, offset: Floats, features: Floats, labels: Floats, positives: Floats) -> "Logistic":
        """Newton's method, with each ε summed out. It starts afresh, so the result depends on the counts alone."""
        jitter, identity = SETTINGS.jitter**2, np.eye(features.shape[1])
        odds = logit((positives + 4 * expit(offset)) / (labels + 4))
        for _ in range(_MOST_STEPS):
            rate = expit(odds)
            expected = labels * rate
            information = expected * (1 - rate)
            kept = 1 / (1 + jitter * information)
            pull = information * (odds - offset) + positives - expected
            loading = features * kept[:, np.newaxis]
            precision = (loading.T * information) @ features + identity
            step = offset + loading @ np.linalg.solve(precision, pull @ loading) + jitter * kept * pull - odds
            longest = np.abs(step).max(initial=0)
            odds = odds + step * (_LONGEST_STEP / max(longest, _LONGEST_STEP))
            if longest**2 < _CLOSE_ENOUGH:
                break
        return cls(odds, loading, precision, jitter * kept)

    @cached_property
    def rate(self) -> Floats:
        return expit(self.odds)

    @cached_property
    def _covariance(self) -> Floats:
        return np.linalg.inv(self.precision)

    @cached_property
    def variance(self) -> Floats:
        """Of each class's log-odds."""
        return np.vecdot(self.loading @ self._covariance, self.loading) + self.own_variance

    def with_totals(self, rows: Floats) -> tuple[Floats, Floats]:
        """For totals Σ rows × rate, with `rows` [total, class]: their covariance with each f, and with each other."""
        gradient = rows * (self.rate * (1 - self.rate))
        with_odds = gradient @ self.loading @ self._covariance @ self.loading.T + gradient * self.own_variance
        return with_odds, with_odds @ gradient.T

    def draws(self, normal: Floats) -> Floats:
        """Each class's rate, [class, draw], from normal numbers [coefficient, draw]. It leaves ε at its mean."""
        return expit(self.odds[:, np.newaxis] + self.loading @ np.linalg.cholesky(self._covariance) @ normal)


def indicators(codes: Ints, count: int) -> Floats:
    """[item, code]"""
    return (codes[:, np.newaxis] == np.arange(count)).astype(float)
