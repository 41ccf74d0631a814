"""How many more labels a goal will take, from the variance of a stratified sample at the posterior's rates."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from labeler.stats.arrays import Floats
from labeler.stats.gaps import Linear
from labeler.stats.stopping import Standing

# The score and the other groups are worth about this many labels in each block.
PRIOR_WORTH = 10.0
# Until labels say otherwise, no score is expected to be wrong less often than this.
LIKELY_ERROR = 0.04
# After this many labels the forecast goes by the posterior's own variance as much as by the formula's.
SETTLING_LABELS = 100
# A forecast is a range that should hold four times in five.
_RANGE = ndtri([0.1, 0.5, 0.9])
# The standard deviation of the logarithm of a width's cost, with no labels; it falls as they come in.
COST_SPREAD = 0.45
# Labels move a gap that sits on the tolerance off it, by this many standard deviations in each case of the range.
_LEAST_DISTANCE = np.array([[1.64], [0.67], [0.13]])
_EFFORTS = np.geomspace(1e-5, 1e3, 160)[:, np.newaxis]


@dataclass(frozen=True)
class Cost:
    low: int
    labels: int
    high: int
    reachable: bool


def remaining_labels(standing: Standing, labeled: int) -> Cost:
    """The labels between here and the stop."""
    goal, linear = standing.goal, standing.linear
    left = int(standing.open.sum())
    if goal.budget is not None:
        left = min(left, max(goal.budget - labeled, 0))
    if goal.width is None and goal.tolerance is None:
        return Cost(left, left, left, True)
    doubt = np.exp(COST_SPREAD / np.sqrt(1 + labeled / SETTLING_LABELS) * _RANGE[:, np.newaxis] / 2)
    slacks = np.zeros((3, len(linear.centre))) + (goal.width or 0) / 2 / doubt
    if goal.tolerance is not None:
        moved = standing.to_tolerance[0] - _RANGE[:, np.newaxis] * np.sqrt(linear.unknown_variance)
        slacks = np.maximum(slacks, np.maximum(moved, _LEAST_DISTANCE * np.sqrt(linear.unknown_variance)))
    spread, likely = _likely(standing)
    variances = (slacks / goal.z(slacks / 3)) ** 2 - likely.pool_variance
    least = np.where(standing.done[:, np.newaxis, np.newaxis, np.newaxis], 0, standing.checks(slacks[1]))
    low, middle, high = np.clip(
        np.sort(_labels_for(standing, spread, likely.slope, variances, least)), min(left, 1), left
    ).tolist()
    return Cost(low, middle, high, bool((variances[1] >= 0)[linear.defined].all()))


def _likely(standing: Standing) -> tuple[Floats, Linear]:
    """The spread of one row's label, and the gaps' slopes, at the rates to expect.

    Early on the posterior's mean rates lie near ½ from sheer doubt, so the score is believed until labels come.
    """
    posterior, labels = standing.posterior, standing.labels.sum(axis=-1, keepdims=True)
    score = standing.model.score[posterior.blend].clip(LIKELY_ERROR, 1 - LIKELY_ERROR)
    rate = score + (posterior.rate[posterior.blend] - score) * labels / (labels + PRIOR_WORTH)
    mean = (standing.counts.unknown[posterior.blend] * rate).sum(axis=-1)
    return np.sqrt(rate * (1 - rate)), Linear.of(replace(posterior, mean=mean), standing.goal)


def _labels_for(standing: Standing, spread: Floats, slope: Floats, variances: Floats, least: Floats) -> Floats:
    """The further labels that bring every open gap down to each of these variances: [scenario, gap]."""
    rows = standing.labels + standing.open
    needed = np.zeros((len(variances), *rows.shape)) + np.maximum(standing.labels, least.max(axis=0))
    for gap in np.flatnonzero(~standing.done):
        used = slope[gap] != 0
        pull = np.abs(slope[gap][used])[:, np.newaxis] * spread[used]
        doubt = rows[used] * spread[used]
        worth = (PRIOR_WORTH * doubt / np.maximum(doubt.sum(axis=1, keepdims=True), 1e-9)).ravel() + 1e-9
        pull, size, have = pull.ravel(), rows[used].ravel(), standing.labels[used].ravel()
        rate = pull / pull.max() if standing.goal.strategy == "active" else 1
        plans = np.clip(_EFFORTS * rate * size, np.maximum(have, least[gap][used].ravel()), size)
        plans = np.vstack([have, plans])
        variance = (pull**2 * (size - plans) * (size + worth) / (plans + worth)).sum(axis=1)
        settled = have.sum() / (have.sum() + SETTLING_LABELS)
        variance *= (standing.linear.unknown_variance[gap] / max(variance[0], 1e-300)) ** settled
        step = np.interp(-variances[:, gap], -variance[1:], np.arange(1, len(plans)))
        below = np.minimum(step.astype(int), len(plans) - 2)
        plan = plans[below] + (step - below)[:, np.newaxis] * (plans[below + 1] - plans[below])
        needed[:, used] = np.maximum(needed[:, used], plan.reshape(len(variances), -1, rows.shape[-1]))
    if standing.goal.strategy == "random":
        fraction = (needed.sum(axis=3) / np.maximum(rows.sum(axis=2), 1)).max(axis=(1, 2))
        return np.ceil(fraction * rows.sum() - standing.labels.sum()).astype(int)
    return np.ceil((needed - standing.labels).sum(axis=(1, 2, 3))).astype(int)


def random_labels(standing: Standing) -> int:
    """The size of a plain random sample, with no use of the score, whose widest interval would be as narrow as now."""
    # A sample of n from N rows gives Δ the variance sampling × (N / n − 1).
    sampling, reached = standing.linear.sampling_variance.max(), standing.linear.unknown_variance.max()
    return round(standing.posterior.rows.sum() * sampling / max(sampling + reached, 1e-300))
