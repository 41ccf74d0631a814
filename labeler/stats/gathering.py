"""Whether errors gather in any of many slices: a permutation test on the strongest (Westfall and Young, 1993).

Errors are shuffled among labeled rows of one stratum. If no slice has to do with errors or scores, each shuffle is as
likely as the labels, however the rows were picked. Slices that overlap cost no more than they should.
"""

from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.posteriors.posterior import JEFFREYS

_ROUNDING = 1e-3  # of a strength, in single precision
_SHUFFLES = 1999
# What a bad slice may be like: this share of the rows that would have been right are wrong.
_SPOILED = (0.03, 0.1, 0.25, 0.5, 0.8)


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
    _, index, size = np.unique(stratum[order], return_inverse=True, return_counts=True)
    errors = np.bincount(index, wrong)
    usual = ((errors + JEFFREYS) / (size + 2 * JEFFREYS))[index]

    shuffle = np.random.RandomState(0)  # its stream never changes between numpy releases
    shuffled = wrong[np.argsort(index + shuffle.random_sample((_SHUFFLES, len(wrong))), axis=1)]
    strengths = _strengths(np.vstack([wrong, shuffled]), inside, usual)
    weighted_share = np.bincount(index, weight * wrong) / np.bincount(index, weight)
    found, expected = inside @ wrong, inside @ (errors / size)[index]
    strength = strengths[0] * (found > expected) * (inside @ (weight * (wrong - weighted_share[index])) > 0)
    as_strong = strengths[1:].max(axis=1)[:, np.newaxis] >= strength - _ROUNDING
    chance = (1 + as_strong.sum(axis=0)) / (1 + _SHUFFLES)
    return Excess(member.sum(axis=1), found.astype(int), expected, strength, chance)


def _strengths(wrong: Floats, inside: Floats, usual: Floats) -> Floats:
    """√(2 log LR) for each slice being spoiled, given each row's usual chance of an error: [shuffle, slice].

    A large slice has a hand in what is usual, which the division makes up for.
    """
    best = np.zeros((len(wrong), len(inside)))
    for share in _SPOILED:
        if_right, if_wrong = np.log1p(-share), np.log1p(share * (1 - usual) / usual)
        ratio = wrong @ (inside * (if_wrong - if_right)).astype(np.float32).T + if_right * inside.sum(axis=1)
        best = np.maximum(best, ratio)
    return np.sqrt(2 * best / np.maximum(1 - inside.mean(axis=1), 0.25))
