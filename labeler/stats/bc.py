"""BC, the Bayesian-calibration posterior: both sides of the threshold, averaged over the blends by their evidence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from labeler.stats.arrays import Bools, Floats
from labeler.stats.counts import Counts
from labeler.stats.curves import stray_chances
from labeler.stats.design import Design
from labeler.stats.posterior import Posterior, beta_quantile
from labeler.stats.side import Side

# Before any label, this much belief goes to the score alone, and as much to the average of all predictors.
PLAIN_BLEND_PRIOR = 0.2
# The score is said to mislead in a group at this Bayes factor against it.
MISLEADS = 30.0


@dataclass(frozen=True, eq=False)
class Calibrated(Posterior):
    trust: Floats  # [blend]: each blend's probability
    rate: Floats  # [blend, group, prediction, band]: the chance that an unknown row is positive

    @property
    def blend(self) -> int:
        """The most probable blend, whose cells are the ones sampled."""
        return int(self.trust.argmax())


class Calibration:
    """Fits BC. The result depends only on the counts given; earlier fits only make it quicker."""

    def __init__(self, design: Design) -> None:
        self.score = expit(design.odds)
        size = design.size.astype(float)
        stray = stray_chances(design.odds, size)
        self._sides = [Side(design.odds[:, :, side], size[:, :, side], stray[:, :, side]) for side in (0, 1)]
        prior = np.full(len(design.blends), (1 - 2 * PLAIN_BLEND_PRIOR) / len(design.blends))
        prior[[0, -1]] += PLAIN_BLEND_PRIOR
        self._log_prior = np.log(prior)

    def fit(self, counts: Counts) -> Calibrated:
        cells = np.array([counts.labels, counts.positives, counts.unknown])
        fits = [side.fit(cells[:, :, :, predicted]) for predicted, side in enumerate(self._sides)]
        log_trust = self._log_prior + fits[0].log_evidence + fits[1].log_evidence
        trust = np.exp(log_trust - log_trust.max())
        trust /= trust.sum()
        means = np.stack([fit.mean for fit in fits], axis=2).reshape(len(trust), -1)
        mean = trust @ means
        covariance = (means - mean).T * trust @ (means - mean)
        for predicted, fit in enumerate(fits):
            covariance[predicted::2, predicted::2] += fit.covariance.T @ trust
        return Calibrated(counts, mean.reshape(-1, 2), covariance, trust, np.stack([fit.rate for fit in fits], axis=2))

    def rate_bounds(self, counts: Counts, level: float) -> Floats:
        """The interval of each cell's rate under the most probable blend: [end, group, prediction, band]."""
        fit = self.fit(counts)
        variance = np.stack([side.rate_variance(fit.blend) for side in self._sides], axis=1)
        return np.array([beta_quantile(fit.rate[fit.blend], variance, (1 + end * level) / 2) for end in (-1, 1)])

    def score_misleads(self, counts: Counts) -> Bools:
        """Whether the labels contradict the score, on either side of the threshold: [group]."""
        self.fit(counts)
        against = np.array([side.log_odds_against_score() for side in self._sides])
        return np.maximum(against.max(axis=0), against.sum(axis=0)) > np.log(MISLEADS)
