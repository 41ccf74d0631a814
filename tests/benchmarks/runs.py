"""Seeded runs of many cases, on every core."""

from dataclasses import replace
from multiprocessing import get_context

import numpy as np

from labeler.stats.design import shuffled

_work = None


def each(function, tasks):
    """`function` of every task. The workers are forked, so neither has to be pickled."""
    global _work
    tasks = list(tasks)
    _work = function, tasks
    with get_context("fork").Pool() as workers:
        return workers.map(_do, range(len(tasks)), chunksize=1)


def _do(index):
    function, tasks = _work
    return function(tasks[index])


def reseeded(design, seed):
    return replace(design, order=shuffled(design.rows, seed))


def hold(intervals, truths):
    """Whether every interval holds its true gap."""
    pairs = zip(intervals, truths, strict=True)
    return all(np.isnan(true) or (gap is not None and gap.low - 1e-9 <= true <= gap.high + 1e-9) for gap, true in pairs)


def geometric_mean(values):
    return float(np.exp(np.log(values).mean()))
