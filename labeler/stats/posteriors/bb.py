"""BB, the beta-binomial posterior, from labels and chances alone: no curve, and nothing shared between blocks.

A block's rate has Jeffreys' prior, and the mean and variance of a stratified sample. In a block of one cell this is
the ordinary beta-binomial.
"""

import numpy as np

from labeler.stats.arrays import Floats
from labeler.stats.posteriors.posterior import JEFFREYS, Posterior
from labeler.stats.sample.counts import Counts
from labeler.stats.settings import SETTINGS


def beta_binomial(counts: Counts) -> Posterior:
    spoken_for, labels = counts.sample.spoken_for, np.maximum(counts.labels, 1e-9)
    unknown, worth = counts.sample.unknown.sum(axis=-1), counts.worth
    rate = (worth * np.vecdot(counts.share, counts.observed) + JEFFREYS) / (worth + 2 * JEFFREYS)

    from_labels = worth**2 * np.vecdot(_row_variance(counts), spoken_for * (spoken_for + labels) / labels)
    from_prior = JEFFREYS * (rate**2 + (1 - rate) ** 2) * unknown * (unknown + worth + 1)
    variance = (from_labels + from_prior) / ((worth + 1) * (worth + 2))
    return Posterior(counts, unknown * rate, np.diag(variance.ravel()))


def _row_variance(counts: Counts) -> Floats:
    """The sample variance of each cell's labels, with a little of its block's, since one label has none."""
    squares = counts.labels * counts.observed * (1 - counts.observed)
    freedom = np.maximum(counts.labels - 1, 0)
    pooled = (squares.sum(axis=-1, keepdims=True) + 0.25) / (freedom.sum(axis=-1, keepdims=True) + 1)
    return (squares + SETTINGS.pooled_labels * pooled) / (freedom + SETTINGS.pooled_labels)
