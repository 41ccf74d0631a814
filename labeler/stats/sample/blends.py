"""Averages of the score and its helpers, and which of them the labels trust."""

import numpy as np
from scipy.special import expit, softmax

from labeler.stats.arrays import Floats, Ints
from labeler.stats.settings import SETTINGS


def blends(predictors: int) -> Floats:
    """[blend, predictor]: each predictor alone (the score first), each helper with the score, and all."""
    everyone = range(predictors)
    sets = [*((each,) for each in everyone), *((0, helper) for helper in everyone[1:]), tuple(everyone)]
    members = np.array([np.isin(everyone, chosen) for chosen in dict.fromkeys(sets)])
    return members / members.sum(axis=1, keepdims=True)


def trust(odds: Floats, cell: Ints, truth: Floats) -> Floats:
    """Each blend's probability, by how well a line through its chances fits each block's labels.

    `odds` is [blend, group, side, band], and `cell` is [blend, label].
    """
    if len(odds) == 1:
        return np.ones(1)
    flat = (cell + odds[0].size * np.arange(len(odds))[:, np.newaxis]).ravel()
    labels, positives = (
        np.bincount(flat, each, odds.size).reshape(odds.shape) for each in (None, np.tile(truth, len(odds)))
    )
    count, chance = np.maximum(labels.sum(axis=-1), 1), expit(odds)
    apart = chance - (np.vecdot(labels, chance) / count)[..., np.newaxis]
    explained = np.vecdot(positives, apart) ** 2 / (np.vecdot(labels, apart**2) + 1e-9)
    rate = positives.sum(axis=-1) / count
    unexplained = (count * rate * (1 - rate) - explained).sum(axis=(1, 2)) + 1
    evidence = -len(truth) / 2 * np.log(unexplained)
    evidence[[0, -1]] += SETTINGS.plain_blend
    return softmax(evidence)
