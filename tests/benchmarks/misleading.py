"""Synthetic pools in which the score is calibrated in one group and misleads in the other."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit


def _signed(rng, low, high):
    return rng.choice([-1, 1]) * rng.uniform(low, high)


def _pocket(odds, rng):
    """A few rows get a confident score on the wrong side."""
    wrong = rng.random(len(odds)) < rng.uniform(0.03, 0.1)
    return np.where(wrong, -np.sign(odds) * rng.uniform(3.5, 5, len(odds)), odds)


# Each turns the true log-odds into those of the score.
DISTORTIONS = {
    "slightly shifted": lambda odds, rng: odds + _signed(rng, 0.3, 0.8),
    "shifted": lambda odds, rng: odds + _signed(rng, 1, 2),
    "overconfident": lambda odds, rng: (odds + rng.normal(0, 1.5, len(odds))) * rng.uniform(1.2, 2.5),
    "noise": lambda odds, rng: rng.permutation(odds),
    "reversed": lambda odds, rng: -odds,
    "not monotone": lambda odds, rng: (
        odds + rng.uniform(1.5, 3) * np.sin(rng.uniform(1.2, 2) * odds + rng.uniform(0, 6))
    ),
    "only 0 or 1": lambda odds, rng: np.where(odds + rng.normal(0, 1, len(odds)) > 0, np.inf, -np.inf),
    "wrong in a pocket": _pocket,
    "all high": lambda odds, rng: rng.uniform(0, 0.3) * odds + rng.uniform(1.5, 4) + rng.normal(0, 0.6, len(odds)),
    "all low": lambda odds, rng: rng.uniform(0, 0.3) * odds - rng.uniform(1.5, 4) + rng.normal(0, 0.6, len(odds)),
}
KINDS = (*DISTORTIONS, "rare positives", "missed positives", "nearly perfect", "templated", "small", "few positives")


def misleading_pool(kind, seed):
    """Columns `group` (a or b), `score` and `truth`. The size, the shares and which group suffers vary by seed."""
    rng = np.random.default_rng([KINDS.index(kind), seed])
    rows = int(rng.integers(80, 400) if kind == "small" else rng.choice([1500, 2500, 6000]))
    group = rng.random(rows) < rng.uniform(0.2, 0.5)
    suffers = group == (rng.random() < 0.7)
    odds = rng.normal(rng.uniform(-1.5, 0.5) + rng.uniform(-0.5, 0.5) * group, rng.uniform(1.3, 2.8))
    chance, score = expit(odds), odds.copy()
    if kind == "missed positives":
        flagged = rng.random(rows) < rng.uniform(0.05, 0.12)
        score = np.where(flagged, rng.normal(2.5, 0.8, rows), rng.normal(logit(rng.uniform(0.003, 0.015)), 0.5, rows))
        chance = np.where(suffers & ~flagged, rng.uniform(0.03, 0.07), expit(score))
    elif kind == "rare positives":
        odds = rng.normal(rng.uniform(-4.5, -3.5), 2.2, rows)
        chance, score = expit(odds), odds + suffers * _signed(rng, 0.5, 1.5)
    elif kind == "few positives":  # 10 to 40 in the group that suffers
        chance = np.where(suffers, chance**2 * rng.uniform(10, 40) / (chance[suffers] ** 2).sum(), chance)
        score = np.where(suffers, odds - rng.uniform(0, 2), odds)
    elif kind == "nearly perfect":
        chance = np.where(suffers, np.where(odds > 0, 1 - rng.uniform(0, 0.03), rng.uniform(0, 0.03)), chance)
    elif kind == "templated":  # all rows of a template share a score and, but for a few, the truth
        template = rng.integers(rng.integers(20, 150), size=rows)
        score = odds[template] + suffers * _signed(rng, 0, 1.5)
        chance = np.abs((rng.random(rows) < chance)[template] - rng.uniform(0, 0.04))
    else:
        score[suffers] = DISTORTIONS["shifted" if kind == "small" else kind](odds[suffers], rng)
    return _pool(group, score, rng.random(rows) < chance)


def rare_pool(share, rows, seed):
    """This share is positive. The score is shifted in group b, and misses some of its positives altogether."""
    rng = np.random.default_rng([round(share * 1e4), rows, seed])
    group, truth, apart = rng.random(rows) < rng.uniform(0.3, 0.5), rng.random(rows) < share, rng.uniform(3, 4)
    visible = truth & ~(group & (rng.random(rows) < rng.choice([0, 0.15])))
    odds = logit(share) + apart * (rng.normal(apart * visible) - apart / 2)
    return _pool(group, odds + group * _signed(rng, 0.5, 1.5), truth)


def _pool(group, odds, truth):
    return pd.DataFrame({"group": np.where(group, "b", "a"), "score": expit(odds), "truth": truth.astype(int)})
