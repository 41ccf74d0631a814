"""BB, the beta-binomial posterior, from labels alone: no curve, and nothing shared between blocks.

Each block's rate is Beta. Its labels are weighted by cell, and count for as many as a plain random sample of the same
precision would have (Korn and Graubard's effective sample size). In a block of one cell that is their number.
"""

import numpy as np

from labeler.stats.counts import Counts
from labeler.stats.frequentist import with_neighbors
from labeler.stats.posterior import Posterior

# Jeffreys' prior: half a positive and half a negative.
PRIOR = 0.5


def beta_binomial(counts: Counts, blend: int) -> Posterior:
    labels, positives = counts.labels[blend], counts.positives[blend]
    some = np.maximum(labels, 1)
    sample = labels.sum(axis=-1)
    unknown = counts.unknown[blend].sum(axis=-1)
    share = with_neighbors(counts.unknown[blend], labels) / np.maximum(unknown, 1)[..., np.newaxis]
    observed = (share * positives / some).sum(axis=-1)
    rate = (sample * observed + PRIOR) / (sample + 2 * PRIOR)

    # One label at the block's rate keeps a cell whose few labels agree from claiming to be certain.
    cell_rate = (positives + rate[..., np.newaxis]) / (labels + 1)
    noise = (share**2 * cell_rate * (1 - cell_rate) * (labels + 1) / some**2).sum(axis=-1)
    effective = np.where(noise * sample > 0, rate * (1 - rate) / np.maximum(noise, 1e-300), 0)

    worth = effective + 2 * PRIOR
    variance = unknown * rate * (1 - rate) * (worth + unknown) / (worth + 1)
    return Posterior(counts, unknown * rate, np.diag(variance.ravel()))
