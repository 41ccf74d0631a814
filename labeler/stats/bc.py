"""BC, the Bayesian-calibration posterior: both sides of the threshold, averaged over the regimes and the blends."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from labeler.stats import suspicion
from labeler.stats.arrays import Bools, Floats
from labeler.stats.counts import Counts
from labeler.stats.curves import regime_chances, stray_chances
from labeler.stats.design import Design
from labeler.stats.joint import Joint, moved
from labeler.stats.posterior import Posterior, beta_quantile
from labeler.stats.side import Side

# Before any label, the score alone gets this much more belief than other blends, as does the average of all.
PLAIN_BLEND_PRIOR = 0.2


@dataclass(frozen=True, eq=False)
class Calibrated(Posterior):
    trust: Floats  # [blend]: each blend's probability
    rate: Floats  # [blend, group, prediction, band]: the chance that an unknown row is positive
    curve: list[Floats]  # for each prediction, [blend, group, curve]: each curve's probability

    @property
    def blend(self) -> int:
        """The most probable blend, whose cells are the ones sampled."""
        return int(self.trust.argmax())


class Calibration:
    """Fits BC. The result depends only on the counts given; earlier fits only make it quicker."""

    def __init__(self, design: Design) -> None:
        self.score = expit(design.odds)
        size = design.size.astype(float)
        self._suspect_scores = suspicion.from_scores(design.odds, size)
        self._sides = [Side(design.odds[:, :, side], size[:, :, side]) for side in (0, 1)]
        prior = np.full(len(design.blends), (1 - 2 * PLAIN_BLEND_PRIOR) / len(design.blends))
        np.add.at(prior, [0, -1], PLAIN_BLEND_PRIOR)
        self._log_prior = np.log(regime_chances(design.blends) * prior)

    def _update(self, counts: Counts) -> None:
        cells = np.array([counts.labels, counts.positives, counts.unknown])
        for predicted, side in enumerate(self._sides):
            side.update(cells[:, :, :, predicted])

    def _against_score(self) -> Floats:
        """Both sides' log Bayes factors: [prediction, blend, group]."""
        return np.array([side.log_odds_against_score() for side in self._sides])

    def fit(self, counts: Counts) -> Calibrated:
        self._update(counts)
        suspect = np.maximum(self._suspect_scores, suspicion.from_labels(self._against_score())[..., np.newaxis])
        fits = [side.fit(stray_chances(suspect[..., predicted])) for predicted, side in enumerate(self._sides)]
        unknown = counts.unknown
        joint = Joint.of(fits, unknown[0].sum(axis=-1).reshape(-1, 1))
        log_weight = self._log_prior + joint.log_evidence
        weight, regime = _normalized(log_weight, axis=None), _normalized(log_weight, axis=0)

        curve = [np.einsum("rv,rvgc->vgc", regime, fit.curve) for fit in fits]
        rate = np.stack([side.rates(own) for side, own in zip(self._sides, curve, strict=True)], axis=2)
        # Each side's rates know nothing of the other side, so they are moved to agree with the joint means.
        wanted = np.einsum("rv,rvb->vb", regime, joint.mean).reshape(*rate.shape[:3], 1)
        rate = moved(rate, unknown, wanted - (rate * unknown).sum(axis=-1, keepdims=True))

        mean = np.einsum("rv,rvb->b", weight, joint.mean)
        apart = (joint.mean - mean)[..., np.newaxis]
        covariance = np.einsum("rv,rvab->ab", weight, joint.covariance + apart * apart.swapaxes(2, 3))
        return Calibrated(counts, mean.reshape(-1, 2), covariance, weight.sum(axis=0), rate, curve)

    def rate_bounds(self, fit: Calibrated, level: float) -> Floats:
        """The interval of each cell's rate under the most probable blend: [end, group, prediction, band]."""
        self._update(fit.counts)
        variances = [side.rate_variance(curve, fit.blend) for side, curve in zip(self._sides, fit.curve, strict=True)]
        variance = np.stack(variances, axis=1)
        return np.array([beta_quantile(fit.rate[fit.blend], variance, (1 + end * level) / 2) for end in (-1, 1)])

    def score_misleads(self, counts: Counts) -> Bools:
        """Whether the labels contradict the score, on either side of the threshold or on both together: [group]."""
        self._update(counts)
        return suspicion.misled(self._against_score())[0] > 0.5


def _normalized(log_weight: Floats, axis: int | None) -> Floats:
    weight = np.exp(log_weight - log_weight.max(axis=axis, keepdims=True))
    return weight / weight.sum(axis=axis, keepdims=True)
