"""The least fixed sample that meets a gap's target, and how often its interval holds."""

import numpy as np

from tests.benchmarks.peers.gap import LEAST_LABELS
from tests.benchmarks.peers.methods import Z, plain


def sampler(method, cell, labels):
    """The peers refuse a cell that is all but fully labeled, or whose proxy is constant."""
    return (plain if labels > len(cell) - 2 or np.ptp(cell.risk) < 1e-6 else method)(cell, labels)


def trial(gap, method, labels, runs, seed):
    """Means over the runs: the labels used, the interval's width, and whether it held."""
    draws = [sampler(method, *share) for share in zip(gap.cells, gap.allot(labels).tolist(), strict=True)]
    rng, (truth, _), ends = np.random.default_rng(seed), gap.at(gap.true_errors), []
    for _ in range(runs):
        errors, variances, used = np.transpose([draw(rng) for draw in draws])
        estimate, slopes = gap.at(errors.clip(0, 1))
        reach = Z * np.sqrt(slopes**2 @ variances)
        ends.append((used.sum(), 2 * reach, abs(estimate - truth) <= reach + 1e-9))
    return dict(zip(("labels", "width", "coverage"), np.mean(ends, axis=0), strict=True))


def least_sample(gap, method):
    """By bisection, to 3%. Only a close call gets more than a few runs."""
    low, high = LEAST_LABELS, gap.sizes.sum()
    while high > 1.03 * low + 1:
        middle = round((low * high) ** 0.5)
        width = trial(gap, method, middle, 3, seed=middle)["width"]
        if 0.75 < width / gap.width < 1.25:
            width = trial(gap, method, middle, 20, seed=middle)["width"]
        low, high = (low, middle) if width <= gap.width else (middle, high)
    return high


def measure(gap, method, runs):
    return trial(gap, method, least_sample(gap, method), runs, seed=0)
