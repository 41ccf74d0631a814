"""Which new rows to ask next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Floats, Ints
from labeler.stats.policy.stopping import Standing
from labeler.stats.sample.answers import Drawn


@dataclass(frozen=True)
class Pick:
    row: int
    reason: str
    gain: float = 0.0  # the variance that its answer should remove, as `gap_weights` counts it
    drawn: int | None = None  # of a new row: its question's number, or `Drawn.RANDOM`
    blend: int = 0
    reach: float = 0.0


def gap_weights(standing: Standing) -> Floats:
    """How much narrowing each gap matters: by the people in its group, until it is done."""
    return (~standing.done | standing.blocked) * standing.estimate.size.sum(axis=(1, 2))[standing.goal.groups_of_gap[0]]


def row_spread(rate: Floats, worth: Floats) -> Floats:
    """The standard deviation of one row's label, with that of BB's prior in a block whose labels are worth this."""
    return np.sqrt(rate * (1 - rate) + 1 / (worth + 1))


def shares(standing: Standing) -> Floats:
    """Neyman's allocation: each cell's labels in proportion to |∂Δ/∂positives| × rows × spread."""
    pull = np.sqrt(np.einsum("q,qgs->gs", gap_weights(standing) * standing.wants_rows, standing.slopes**2))
    if not standing.goal.has_target:  # every row is to be labeled, and those that tell nothing last
        pull += 1e-12
    told = standing.estimate.told
    return pull[..., np.newaxis] * standing.estimate.size * row_spread(told.bc.rate, told.counts.worth[..., np.newaxis])


def new_rows(standings: dict[int, Standing], in_flight: Ints, count: int) -> list[Pick]:
    """The best rows for these questions, by their numbers. Rows in flight count as if they had labels."""
    picks = [pick for number, each in standings.items() for pick in _picks(number, each, in_flight, count)]
    best: dict[int, Pick] = {}
    for pick in sorted(picks, key=lambda pick: (pick.reason != "probe", -pick.gain)):
        best.setdefault(pick.row, pick)
    return list(best.values())[:count]


def _picks(number: int, standing: Standing, in_flight: Ints, count: int) -> list[Pick]:
    """Labels are dealt like seats under Sainte-Laguë: to the cell with the most share for each that it would have."""
    estimate, share = standing.estimate, shares(standing).ravel()
    away = np.bincount(estimate.question.cells.cell[estimate.blend, in_flight], minlength=len(share))
    ahead = away[:, np.newaxis] + np.arange(min(count, standing.open.max()))
    # Rounded, so that a tie is broken by position and not by the last bit of a sum.
    gain = (share[:, np.newaxis] / (standing.covered.reshape(-1, 1) + ahead + 0.5)).astype(np.float32) ** 2
    probe = np.zeros(gain.shape, bool)
    if (waiting := (standing.narrow | standing.clear) & standing.wants_rows).any():
        probe = ahead < standing.owed(standing.slack)[waiting].max(axis=0).reshape(-1, 1)
    cells, turns = np.nonzero((ahead < standing.open.reshape(-1, 1)) & (gain > 0))
    best = np.lexsort((-gain[cells, turns], ~probe[cells, turns]))[:count]
    picks, taken = [], np.concatenate([estimate.answers.rows, in_flight])
    for cell, wanted in zip(*np.unique(cells[best], return_counts=True), strict=True):
        rows, reaches = standing.queues.first_free(cell, taken, wanted)
        for turn, (row, reach) in enumerate(zip(rows.tolist(), reaches.tolist(), strict=True)):
            reason = "probe" if probe[cell, turn] else "narrow"
            picks.append(Pick(row, reason, float(gain[cell, turn]), number, estimate.blend, reach))
    return picks


def random_rows(order: Ints, taken: Sequence[Ints], count: int) -> list[Pick]:
    gone = np.concatenate(taken)
    head = order[: len(gone) + count]
    return [Pick(row, "random", drawn=Drawn.RANDOM) for row in head[~np.isin(head, gone)][:count].tolist()]
