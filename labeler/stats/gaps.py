"""The gaps under a posterior: as draws and intervals, and to first order, which is what picks and forecasts use."""

from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Bools, Floats
from labeler.stats.goal import Goal
from labeler.stats.intervals import Interval, interval, joint_z
from labeler.stats.metrics import METRICS, Confusion
from labeler.stats.posterior import POPULATION_PRIOR, Posterior

# The positives added to each side of the threshold to take a derivative: [prediction, (neither, below, above)].
_STEP = 1e-4
_NUDGES = _STEP * np.eye(3)[1:]


def rate_draws(posterior: Posterior, metric: str, scope: str) -> Floats:
    """[group, draw]. A rate that the pool leaves undefined is not guessed for the population."""
    pool = METRICS[metric](posterior.draws("pool"))
    return pool if scope == "pool" else np.where(np.isnan(pool), np.nan, METRICS[metric](posterior.draws(scope)))


def reach(draws: Floats, goal: Goal) -> float:
    """The z of the interval for these draws of a gap."""
    defined = draws[np.isfinite(draws)]
    return float(goal.z(defined.std() if len(defined) else np.zeros(())))


def gap_intervals(rates: Floats, goal: Goal) -> list[Interval | None]:
    """The interval of each group but the reference, from draws of their rates."""
    return [interval(draws, reach(draws, goal)) for draws in rates[goal.others] - rates[goal.reference]]


def ratio_intervals(rates: Floats, goal: Goal) -> list[Interval | None]:
    """Each other group's rate over the reference's. It reaches as far as the difference does."""
    reference = rates[goal.reference]
    divisor = np.where(reference > 0, reference, np.nan)
    return [interval(rate / divisor, reach(rate - reference, goal), (0, np.inf)) for rate in rates[goal.others]]


def rate_intervals(rates: Floats, goal: Goal) -> list[Interval | None]:
    """Each group's own rate, at the plan's level for that rate alone."""
    return [interval(rate, joint_z(goal.level), (0, 1)) for rate in rates]


def planned_intervals(posterior: Posterior, goal: Goal) -> list[Interval | None]:
    return [gap for metric in goal.metrics for gap in gap_intervals(rate_draws(posterior, metric, goal.scope), goal)]


@dataclass(frozen=True, eq=False)
class Linear:
    """The plan's gaps, expanded about the posterior mean. An undefined gap has zeros throughout."""

    defined: Bools  # [gap]
    centre: Floats  # [gap]
    slope: Floats  # [gap, group, prediction]: ∂Δ / ∂positives
    unknown_variance: Floats  # [gap]: what labels can remove
    sampling_variance: Floats  # [gap]: of the pool's gap around the population's
    pool_variance: Floats  # [gap]: what labels cannot remove, which is that in the population's scope and else 0

    @property
    def spread(self) -> Floats:
        return np.sqrt(self.unknown_variance + self.pool_variance)

    @classmethod
    def of(cls, posterior: Posterior, goal: Goal) -> "Linear":
        positives = (posterior.known_positives + posterior.mean)[..., np.newaxis]
        nudged = Confusion.of(positives + _NUDGES, posterior.rows[..., np.newaxis])
        part, whole = np.array([METRICS[metric].fraction(nudged) for metric in goal.metrics]).swapaxes(0, 1)
        rates = part / np.where(whole[..., :1] > 10 * _STEP, whole, np.nan)  # [metric, group, nudge]
        rate = rates[..., 0]
        contrast = np.eye(goal.groups)[goal.others]
        contrast[:, goal.reference] = -1
        centre = (rate[:, goal.others] - rate[:, [goal.reference]]).ravel()
        defined = np.isfinite(centre)
        steps = (rates[..., 1:] - rates[..., :1]) / _STEP
        slope = (contrast[..., np.newaxis] * steps[:, np.newaxis]).reshape(len(centre), -1)
        slope = np.where(np.isfinite(slope) & defined[:, np.newaxis], slope, 0)
        variance = np.maximum(np.vecdot(slope @ posterior.covariance, slope), 0)
        smoothed = (part[..., 0] + POPULATION_PRIOR) / (whole[..., 0] + 2 * POPULATION_PRIOR)
        sampling = defined * (smoothed * (1 - smoothed) / (whole[..., 0] + 2) @ np.abs(contrast).T).ravel()
        fixed = sampling * (goal.scope == "population")
        return cls(defined, np.where(defined, centre, 0), slope.reshape(len(centre), -1, 2), variance, sampling, fixed)
