"""Whether some labeled rows could be a random sample, of the pool or of each group."""

import numpy as np

from labeler.stats.arrays import Floats, Ints
from labeler.stats.sample.cells import Cells

# A sample is refused when chance would give one so odd less often than this.
_TOO_ODD = 1e-4


def why_not_random(cells: Cells, rows: Ints, truth: Floats) -> str | None:
    """A clause that says why not, or None. `truth` is by asked row, and NaN for cannot tell."""
    if not len(rows) or len(rows) == cells.rows:
        return None
    told = np.isfinite(truth)
    predicted, truth = cells.side_of(rows[told]), truth[told]
    if (truth != predicted).all() and 0.5 ** len(truth) < _TOO_ODD:
        return "the model is wrong in every one of them"
    # Negatives alone are what a random sample of rare positives looks like, unless many were flagged.
    for label, word, unexpected in ((1, "positive", len(truth)), (0, "negative", predicted.sum())):
        others = (predicted != label).sum()
        if (truth == label).all() and others >= len(truth) / 10 and 0.75**unexpected < _TOO_ODD:
            return f"every one of them is {word}"
    if _unlike_the_pool(cells, rows) < _TOO_ODD:
        return "their scores are unlike those of the other rows"
    return None


def _unlike_the_pool(cells: Cells, rows: Ints) -> float:
    """A p-value by Kolmogorov's bound on the cells, in order of score: for each group, and for all together."""
    size = cells.size[0].reshape(cells.size.shape[1], -1)
    taken = np.bincount(cells.cell[0, rows], minlength=size.size).reshape(size.shape)
    labels, share = taken.sum(axis=1), taken.sum(axis=1) / size.sum(axis=1)
    ahead = np.cumsum(taken - share[:, np.newaxis] * size, axis=1)
    ahead, worth = np.vstack([ahead, ahead.sum(axis=0)]), np.append(labels * (1 - share), labels @ (1 - share))
    return float(2 * len(worth) * np.exp(-2 * ((ahead**2).max(axis=1) / (worth + 1)).max()))
