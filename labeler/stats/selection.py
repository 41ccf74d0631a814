"""Which cells the next labels should come from."""

import numpy as np

from labeler.stats.arrays import Floats, Ints
from labeler.stats.stopping import Standing

# Every row is taken to have at least this much variance, so that no cell goes unvisited on the score's word.
LEAST_VARIANCE = 0.01
# Among several open gaps, attention goes by this power of their widths.
URGENCY = 8


def row_spread(standing: Standing) -> Floats:
    """The standard deviation of one unknown row's label: [group, prediction, band]."""
    rate = standing.posterior.rate[standing.posterior.blend]
    return np.sqrt(rate * (1 - rate) + LEAST_VARIANCE)


def _gap_weights(standing: Standing) -> Floats:
    """How much narrowing each gap matters: the widest first, so that a budget leaves none unexplored."""
    return ~standing.done * (standing.reach + 1e-9) ** URGENCY


def shares(standing: Standing) -> Floats:
    """Neyman's allocation: each cell's labels in proportion to |∂Δ/∂positives| × rows × spread."""
    pull = np.sqrt(np.einsum("q,qgp->gp", _gap_weights(standing), standing.linear.slope**2))
    share = pull[..., np.newaxis] * (standing.labels + standing.open) * row_spread(standing)
    return share / max(share.sum(), 1e-300)


def next_cells(standing: Standing, share: Floats, in_flight: Floats, count: int) -> tuple[Ints, Ints]:
    """The flat cells of the next labels, best first, and for each whether it is owed as a check.

    Labels are dealt like seats under Sainte-Laguë: to the cell with the most share per label that it would then have.
    """
    ahead = np.arange(min(count, int(standing.open.max())))
    held = (standing.labels + in_flight)[..., np.newaxis] + ahead
    # Rounded, so that a tie is broken by position and not by the last bit of a sum.
    priority = ((share[..., np.newaxis] + 1e-12) / (held + 0.5)).astype(np.float32)
    waits_on_checks = (standing.narrow | standing.clear) & ~standing.done
    owed = np.zeros(held.shape, bool)
    if waits_on_checks.any():
        owed = held < standing.checks(standing.slack)[waits_on_checks].max(axis=0)[..., np.newaxis]
    free = np.flatnonzero(ahead < (standing.open - in_flight)[..., np.newaxis])
    best = free[np.lexsort((-priority.ravel()[free], ~owed.ravel()[free]))[:count]]
    return best // max(len(ahead), 1), owed.ravel()[best]
