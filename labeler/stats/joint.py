"""Both sides of the threshold together. In the even regime a group's two offsets are nearly the same.

The sides are fitted apart, so this enters afterwards, as an observation that the offsets differ by zero. That is a
Kalman update, which takes each side's posterior to be normal.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from labeler.stats.arrays import Floats
from labeler.stats.curves import EVEN, SLIP
from labeler.stats.side import OFFSET, POSITIVES, SideFit


@dataclass(frozen=True, eq=False)
class Joint:
    """The posterior of the blocks' unknown positives under each regime and blend, which are the first two axes."""

    log_evidence: Floats
    mean: Floats  # [block]
    covariance: Floats  # [block, block]

    @classmethod
    def of(cls, sides: Sequence[SideFit], unknown: Floats) -> "Joint":
        """From the fit of each side, and the blocks' unknown rows: [block, 1]."""
        log_evidence = sides[0].log_evidence + sides[1].log_evidence
        mean = np.stack([side.mean[:, :, POSITIVES] for side in sides], axis=-1).reshape(*log_evidence.shape, -1)
        covariance = np.zeros((*mean.shape, len(unknown)))
        for predicted, side in enumerate(sides):
            covariance[..., predicted::2, predicted::2] = side.covariance[:, :, POSITIVES, :, POSITIVES]
        log_factor, step, narrowing = _same_offsets(*sides)
        log_evidence[EVEN] += log_factor
        share = mean[EVEN, ..., np.newaxis] / np.maximum(unknown, 1)
        mean[EVEN] = (unknown * moved(share, unknown, step))[..., 0]
        covariance[EVEN] -= narrowing
        return cls(log_evidence, mean, covariance)


def _same_offsets(below: SideFit, above: SideFit) -> tuple[Floats, Floats, Floats]:
    """For each blend: the observation's log Bayes factor, the step in the means, and the covariance that it removes."""
    miss = (below.mean - above.mean)[EVEN, :, OFFSET]
    blends, groups = miss.shape
    lower, upper = below.covariance[EVEN, ..., OFFSET, :], above.covariance[EVEN, ..., OFFSET, :]
    doubt = lower[:, OFFSET] + upper[:, OFFSET] + SLIP**2 * np.eye(groups)
    with_positives = np.stack([lower[:, POSITIVES], -upper[:, POSITIVES]], axis=2).reshape(blends, -1, groups)
    precision = np.linalg.inv(doubt)
    pull = precision @ miss[..., np.newaxis]
    before_labels = groups * np.log(below.scatter[EVEN] + above.scatter[EVEN] + SLIP**2)
    log_factor = (before_labels - np.linalg.slogdet(doubt)[1] - np.vecdot(miss, pull[..., 0])) / 2
    return log_factor, -with_positives @ pull, with_positives @ precision @ with_positives.swapaxes(1, 2)


def moved(rate: Floats, rows: Floats, positives: Floats) -> Floats:
    """Rates that give about this many more positives along the last axis. A step in log-odds keeps them in (0, 1)."""
    rate = np.minimum(np.maximum(rate, 1e-9), 1 - 1e-9)
    return expit(logit(rate) + positives / ((rows * rate * (1 - rate)).sum(axis=-1, keepdims=True) + 1e-9))
