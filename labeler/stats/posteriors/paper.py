"""The two models of Ji, Smyth and Steyvers (NeurIPS 2020) with their own priors, for labels drawn at random."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, expit, ndtr

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.metrics import METRICS, Tally
from labeler.stats.posteriors.posterior import DRAWS, fixed_normals

SCORE_CLIP = 0.01
# Standard deviations, for a, b and c: of the mean across groups, and of the half-normal prior on their scatter.
MEAN_PRIOR = np.array([0.4, 0.4, 2.0])
SCATTER_PRIOR = np.array([0.15, 0.15, 0.75])
# The importance sampler tries this many scatters, and draws a little wider than its Gaussian guess.
SCATTERS = 256
OVERSHOOT = 1.1
# Scores are rounded to this step in log-odds, so that the cost does not grow with the pool.
ODDS_STEP = 0.1
_KNOTS = np.linspace(-4, 4, 65)


@dataclass(frozen=True, eq=False)
class Bins:
    """Rows of one group, one prediction and nearly one score."""

    of_row: Ints
    block: Ints  # 2 × group + prediction
    size: Floats
    features: Floats  # [(ln s, −ln(1 − s), 1), bin]
    groups: int

    @classmethod
    def cut(cls, group: Ints, groups: int, predicted: Bools, chance: Floats) -> "Bins":
        chance = np.clip(chance, SCORE_CLIP, 1 - SCORE_CLIP)
        step = np.rint(np.log(chance / (1 - chance)) / ODDS_STEP).astype(int) + 500
        keys, of_row, size = np.unique((2 * group + predicted) * 1000 + step, return_inverse=True, return_counts=True)
        mean = np.bincount(of_row, chance) / size
        return cls(
            of_row, keys // 1000, size.astype(float), np.array([np.log(mean), -np.log1p(-mean), mean**0]), groups
        )

    def count(self, rows: Ints, truth: Bools) -> tuple[Floats, Floats]:
        """The labels and the positives in each bin, once these rows are labeled."""
        bins = self.of_row[rows]
        return np.bincount(bins, minlength=len(self.size)) * 1.0, np.bincount(bins, truth[rows], len(self.size)) * 1.0

    def tally(self, positives: Floats, rows: Floats) -> Tally:
        """From [bin, draw] and [bin]."""
        member = (np.arange(2 * self.groups)[:, np.newaxis] == self.block).reshape(self.groups, 2, -1) * 1.0
        return Tally(member @ positives, member @ (rows[:, np.newaxis] - positives))


def paper_bb(bins: Bins, labels: Floats, positives: Floats, metric: str) -> Floats:
    """Draws of each group's rate, [group, draw], from a Beta(2, 2) prior for accuracy and Beta(1, 1) for the rest."""
    prior = 2 if metric == "accuracy" else 1
    part, whole = METRICS[metric].fraction(bins.tally(positives[:, np.newaxis], labels).confusion())
    knots = betaincinv(part + prior, whole - part + prior, ndtr(_KNOTS))
    return np.array([np.interp(z, _KNOTS, each) for z, each in zip(fixed_normals(bins.groups), knots, strict=True)])


def paper_bc(bins: Bins, labels: Floats, positives: Floats) -> Tally:
    """Draws of each group's expected tally: labeled rows as they are, the others by their curve."""
    curves, log_ratio = _propose(bins, labels, positives)
    odds = _log_odds(bins, curves)
    seen = labels > 0
    log_weight = log_ratio + positives[seen] @ odds[seen] - labels[seen] @ np.logaddexp(0, odds[seen])
    weight = np.cumsum(np.exp(log_weight - log_weight.max()))
    kept = np.searchsorted(weight / weight[-1], (np.arange(DRAWS) + 0.5) / DRAWS)
    expected = positives[:, np.newaxis] + (bins.size - labels)[:, np.newaxis] * expit(odds)
    return Tally(*(each[..., kept] for each in bins.tally(expected, bins.size)))


def _log_odds(bins: Bins, curves: Floats) -> Floats:
    """logit p = eᵃ ln s − eᵇ ln(1 − s) + c, as [bin, draw], from curves [(a, b, c) × group, draw]."""
    a, b, c = curves.reshape(3, bins.groups, -1)
    by_group = np.stack([np.exp(a), np.exp(b), c], axis=1)
    return np.concatenate([bins.features[:, bins.block // 2 == g].T @ by_group[g] for g in range(bins.groups)])


def _prior_precision(scatter: Floats, groups: int) -> Floats:
    """Of all curves, given scatters [case, 3], with the means across groups integrated out."""
    shared = np.kron(np.diag(MEAN_PRIOR**2), np.ones((groups, groups)))
    return np.linalg.inv(shared + np.repeat(scatter**2, groups, axis=1)[:, np.newaxis] * np.eye(3 * groups))


def _gaussian_likelihood(bins: Bins, labels: Floats, positives: Floats) -> tuple[Floats, Floats]:
    """The labels' information about the curves, and that times their location, by Fisher scoring near the mode."""
    precision = _prior_precision(SCATTER_PRIOR[np.newaxis], bins.groups)[0]
    member = np.arange(bins.groups)[:, np.newaxis] == bins.block // 2
    curves = np.zeros(3 * bins.groups)
    for _ in range(50):
        rate = expit(_log_odds(bins, curves)[:, 0])
        scale = np.concatenate([np.exp(curves[: -bins.groups]), np.ones(bins.groups)])
        slope = scale[:, np.newaxis] * (bins.features[:, np.newaxis] * member).reshape(len(curves), -1)
        information = slope * (labels * rate * (1 - rate)) @ slope.T
        pull = slope @ (positives - labels * rate) + information @ curves
        step = np.linalg.solve(precision + information, pull) - curves
        curves = curves + step / max(1, 2 * np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    return information, pull


def _propose(bins: Bins, labels: Floats, positives: Floats) -> tuple[Floats, Floats]:
    """Curves to try, [(a, b, c) × group, draw], and the log of their prior over their chance of being tried."""
    information, pull = _gaussian_likelihood(bins, labels, positives)
    scatter = SCATTER_PRIOR * (np.abs(fixed_normals(3, seed=2)[:, :SCATTERS].T) + 1e-3)
    prior = _prior_precision(scatter, bins.groups)
    covariance = np.linalg.inv(prior + information)
    root = OVERSHOOT * np.linalg.cholesky(covariance)
    normal = fixed_normals(len(pull), seed=3).reshape(len(pull), SCATTERS, -1).swapaxes(0, 1)
    curves = (covariance @ pull)[..., np.newaxis] + root @ normal
    log_prior = (np.linalg.slogdet(prior)[1][:, np.newaxis] - (curves * (prior @ curves)).sum(axis=1)) / 2
    log_tried = -np.linalg.slogdet(root)[1][:, np.newaxis] - (normal**2).sum(axis=1) / 2
    return curves.swapaxes(0, 1).reshape(len(pull), -1), (log_prior - log_tried).ravel()
