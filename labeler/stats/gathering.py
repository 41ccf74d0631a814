"""Whether errors gather in any of many slices: a permutation test on the largest excess (Westfall and Young, 1993).

Errors are shuffled among labeled rows of one stratum. If no slice has to do with errors or scores, each shuffle is as
likely as the labels, however the rows were picked. Slices that overlap cost no more than they should.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from labeler.stats.arrays import Bools, Floats, Ints

_SHUFFLES = 1999


@dataclass(frozen=True, eq=False)
class Excess:
    """By slice."""

    labels: Ints
    errors: Ints
    expected: Floats  # errors, were the slice like the other rows of its strata
    strength: Floats  # about a normal score; 0 without an excess
    chance: Floats  # that some slice would be this strong by luck


def excess(member: Bools, error: Bools, stratum: Ints, weight: Floats) -> Excess:
    """`member` is [slice, labeled row]. A slice has an excess only if it has one by the rows' weights too."""
    order = np.argsort(stratum, kind="stable")
    inside, wrong, weight = member[:, order].astype(np.float32), error[order].astype(np.float32), weight[order]
    _, starts, index, size = np.unique(stratum[order], return_index=True, return_inverse=True, return_counts=True)
    share, count = np.bincount(index, wrong) / size, np.add.reduceat(inside, starts, axis=1).astype(float)
    labels, expected = count.sum(axis=1), count @ share
    variance = (count * (size - count)) @ (share * (1 - share) / np.maximum(size - 1, 1))

    shuffle = np.random.RandomState(0)  # its stream never changes between numpy releases
    shuffled = wrong[np.argsort(index + shuffle.random_sample((_SHUFFLES, len(wrong))), axis=1)]
    by_luck = _strength(shuffled @ inside.T, labels, expected, variance).max(axis=1)
    weighted_share = np.bincount(index, weight * wrong) / np.bincount(index, weight)
    in_pool = inside @ (weight * (wrong - weighted_share[index])) > 0
    strength = np.where(in_pool, _strength(inside @ wrong, labels, expected, variance), 0)
    chance = (1 + (by_luck[:, np.newaxis] >= strength - 1e-9).sum(axis=0)) / (1 + _SHUFFLES)
    return Excess(labels.astype(int), (inside @ wrong).astype(int), expected, strength, chance)


def _strength(errors: Floats, labels: Floats, expected: Floats, variance: Floats) -> Floats:
    """The root of the binomial deviance, scaled to the shuffles' variance. A z-score would favor tiny slices."""
    varies = variance > 1e-9
    wrong, right = np.where(varies, expected, 1), np.where(varies, labels - expected, 1)
    deviance = 2 * (rel_entr(errors, wrong) + rel_entr(labels - errors, right))
    scale = wrong * right / (wrong + right) / np.where(varies, variance, np.inf)
    return np.sqrt(np.maximum(deviance * scale, 0)) * (errors > expected)
