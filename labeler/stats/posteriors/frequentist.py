"""The weighted estimate, from labels and chances alone. It is a single point."""

import numpy as np

from labeler.stats.posteriors.posterior import Posterior
from labeler.stats.sample.counts import Counts


def frequentist(counts: Counts) -> Posterior:
    """NaN in a block that has unlabeled rows and no label to speak for them."""
    sample = counts.sample
    unspoken = (sample.unknown.sum(axis=-1) > 0) & ~sample.spoken_for.any(axis=-1)
    positives = np.where(unspoken, np.nan, np.vecdot(sample.spoken_for, counts.observed))
    return Posterior(counts, positives, np.zeros((positives.size, positives.size)))
