"""A smooth density from draws, for plots."""

import numpy as np

from labeler.stats.arrays import Floats

POINTS = 160
# An exact gap has no spread, and is drawn as a spike of this width.
LEAST_BANDWIDTH = 5e-4


def density(draws: Floats) -> tuple[Floats, Floats]:
    """A binned Gaussian kernel estimate with Silverman's bandwidth: x and y. Both are empty if no draw is defined."""
    draws = draws[np.isfinite(draws)]
    if not len(draws):
        return draws, draws
    bandwidth = max(1.06 * draws.std() * len(draws) ** -0.2, LEAST_BANDWIDTH)
    low, high = np.quantile(draws, [0.001, 0.999]) + np.array([-3, 3]) * bandwidth
    mass, edges = np.histogram(draws, POINTS, (low, high))
    x = (edges[:-1] + edges[1:]) / 2
    kernel = np.exp(-0.5 * ((x[:, np.newaxis] - x) / bandwidth) ** 2) / (bandwidth * np.sqrt(2 * np.pi))
    return x, kernel @ mass / len(draws)
