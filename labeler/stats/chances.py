"""From scores as they come to log-odds of a positive. This only centres the prior: the labels correct it."""

from itertools import combinations

import numpy as np
from scipy.special import expit, logit

from labeler.stats.arrays import Bools, Floats

# Log-odds beyond this (a chance under 1%) are seldom earned, so they are squeezed, keeping their order.
EARNED = 4.6
# A score that reaches past this is not log-odds, whatever its sign.
LARGEST_LOGIT = 50.0


def log_odds(score: Floats, predicted: Bools) -> Floats:
    """Read probabilities, percentages and logits as such, and anything else by its rank. Blanks get even odds."""
    given = np.isfinite(score)
    odds = np.zeros(len(score))
    if given.any():
        odds[given] = _as_log_odds(score[given])
    if odds @ (predicted - predicted.mean()) < 0:  # it runs against the model's decisions
        odds = -odds
    beyond = np.maximum(np.abs(odds) - EARNED, 0)
    return odds + np.sign(odds) * (np.log1p(beyond) - beyond)


def _as_log_odds(score: Floats) -> Floats:
    low, high = score.min(), score.max()
    if low < 0 and max(-low, high) <= LARGEST_LOGIT:
        return score
    if low >= 0 and high <= 1:
        return _finite_logit(score)
    if low >= 0 and 10 < high <= 100:
        return _finite_logit(score / 100)
    _, index, ties = np.unique(score, return_inverse=True, return_counts=True)
    return logit((np.cumsum(ties) - ties / 2) / len(score))[index]


def _finite_logit(chance: Floats) -> Floats:
    """Exactly 0 and 1 go just past the most extreme of the other scores."""
    odds = logit(chance)
    finite = odds[np.isfinite(odds)]
    return np.clip(odds, finite.min(initial=-EARNED) - 0.5, finite.max(initial=EARNED) + 0.5)


def blends(predictors: int) -> Floats:
    """The averages of the score (column 0) and its helpers that compete: [blend, predictor], the score alone first.

    Each predictor alone, each helper with the score, all but one, and all.
    """
    everyone = range(predictors)
    sets = [*combinations(everyone, 1), *((0, helper) for helper in everyone[1:])]
    sets += [*combinations(everyone, max(predictors - 1, 1)), tuple(everyone)]
    members = np.array([np.isin(everyone, chosen) for chosen in dict.fromkeys(sets)])
    return members / members.sum(axis=1, keepdims=True)


def blend(odds: Floats, weights: Floats) -> Floats:
    """Average predictors, given as log-odds [predictor, row], on the scale of probabilities."""
    return logit(sum(weight * expit(column) for weight, column in zip(weights, odds, strict=True) if weight))
