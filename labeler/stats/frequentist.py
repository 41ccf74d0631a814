"""The weighted estimate, from labels alone. Picked rows are a random sample of their cell, not of the pool."""

import numpy as np

from labeler.stats.arrays import Floats
from labeler.stats.counts import Answer, Counts
from labeler.stats.metrics import Confusion


def with_neighbors(rows: Floats, labels: Floats) -> Floats:
    """Hand the rows of each cell that has no label to the nearest band of its block that has one."""
    bands = np.arange(labels.shape[-1])
    distance = np.abs(bands[:, np.newaxis] - bands) + np.where(labels > 0, 0, np.inf)[..., np.newaxis, :]
    nearest = distance.argmin(axis=-1)
    return (rows[..., np.newaxis] * (nearest[..., np.newaxis] == bands)).sum(axis=-2)


def weights(counts: Counts, blend: int) -> Floats:
    """The rows that each sampled label stands for, itself included: [group, prediction, band]."""
    labels = counts.labels[blend]
    return 1 + with_neighbors(counts.unknown[blend], labels) / np.maximum(labels, 1)


def confusion(counts: Counts, blend: int) -> Confusion:
    """Each group's weighted confusion matrix; NaN in a block that has unknown rows and no sampled label."""
    positives = counts.by_block(Answer.KNOWN_YES) + (weights(counts, blend) * counts.positives[blend]).sum(axis=-1)
    unsampled = (counts.by_block(Answer.NO, Answer.YES) == 0) & (counts.unknown[blend].sum(axis=-1) > 0)
    return Confusion.of(np.where(unsampled, np.nan, positives), counts.by_block())
