"""From scores as they come to log-odds of a positive. This only centres the prior: the labels correct it."""

import numpy as np
from scipy.special import expit, logit

from labeler.stats.arrays import Bools, Floats
from labeler.stats.settings import SETTINGS

# A score that reaches past this is not log-odds, whatever its sign.
_LARGEST_LOGIT = 50.0
# The chance of being right that a model with no score is given.
PLAIN_CONFIDENCE = 0.8


def log_odds(score: Floats, predicted: Bools) -> Floats:
    """Read probabilities, percentages and logits as such, and anything else by its rank. Blanks get even odds."""
    given = np.isfinite(score)
    odds = np.zeros(len(score))
    if given.any():
        odds[given] = _as_log_odds(score[given])
    if not np.ptp(odds) and np.ptp(predicted.astype(int)):  # a constant says less than the decisions do
        odds = np.where(predicted, 1.0, -1.0) * logit(PLAIN_CONFIDENCE)
    if odds @ (predicted - predicted.mean()) < 0:  # it runs against the model's decisions
        odds = -odds
    base = logit(expit(odds).mean())
    earned = np.clip(odds, min(base, 0) - SETTINGS.earned_odds, max(base, 0) + SETTINGS.earned_odds)
    return earned + np.sign(odds) * np.log1p(np.abs(odds - earned))


def _as_log_odds(score: Floats) -> Floats:
    low, high = score.min(), score.max()
    if low < 0 and max(-low, high) <= _LARGEST_LOGIT:
        return np.clip(score, -30, 30)  # any further, and a chance rounds to 1
    if low >= 0 and high <= 1:
        return _finite_logit(score)
    if low >= 0 and 10 < high <= 100:
        return _finite_logit(score / 100)
    _, index, ties = np.unique(score, return_inverse=True, return_counts=True)
    return logit((np.cumsum(ties) - ties / 2) / len(score))[index]


def _finite_logit(chance: Floats) -> Floats:
    """Exactly 0 and 1 go just past the most extreme of the other scores."""
    odds, earned = logit(chance), SETTINGS.earned_odds
    finite = odds[np.isfinite(odds)]
    return np.clip(odds, max(finite.min(initial=-earned), -30) - 0.5, min(finite.max(initial=earned), 30) + 0.5)
