"""Pools for tests."""

from string import ascii_lowercase

import numpy as np
import pandas as pd
import pytest

from tests.benchmarks.public import MissingPool, path_of


def synthetic_pool(rows=400, groups=2, seed=0):
    """A calibrated score whose level differs by group. Group `a` is the largest."""
    rng = np.random.default_rng(seed)
    shares = np.linspace(1.5, 1, groups)
    group = rng.permutation(np.searchsorted(np.cumsum(shares / shares.sum()), (np.arange(rows) + 0.5) / rows))
    score = (1 / (1 + np.exp(-rng.normal(0.3 - 0.8 * (group % 2), 2)))).round(4)
    return pd.DataFrame(
        {
            "id": [f"r{row}" for row in range(rows)],
            "text": [f"This is the text of synthetic row number {row}." for row in range(rows)],
            "group": np.array(list(ascii_lowercase))[group],
            "score": score,
            "truth": (rng.random(rows) < score).astype(int),
        }
    )


def shared_pool(name):
    """The path of a public pool. A test that needs one skips without it."""
    try:
        return path_of(name)
    except MissingPool as missing:
        pytest.skip(str(missing))


def partly_labeled(pool, labels, seed=0):
    """With a column `label` that is blank but for a random sample."""
    return pool.assign(label=pool["truth"].sample(labels, random_state=seed))


HOSTILE = "[/b] [/ \x1b]0;title\x07\x1b[31mred\x1b[2J \u202eevil 漢字 🙂 <script>alert(1)</script> $x^{ end"
