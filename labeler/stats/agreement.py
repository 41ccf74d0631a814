"""How often annotators agree, and how often they err."""

import numpy as np
from scipy.special import betaincinv, betaln

from labeler.stats.intervals import Interval

# Somebody stands out when chance would give them so many of the errors less often than this.
_STANDS_OUT = 0.01


def observed_rate(hits: float, trials: int, level: float) -> Interval | None:
    """The observed share with Jeffreys' interval, which reaches 0 or 1 when the share does."""
    if not trials:
        return None
    low, high = betaincinv(hits + 0.5, trials - hits + 0.5, [(1 - level) / 2, (1 + level) / 2]).tolist()
    return Interval(hits / trials, low if hits else 0.0, high if hits < trials else 1.0)


def stands_out(errors: int, checked: int, all_errors: int, all_checked: int) -> bool:
    """Fisher's exact test, one-sided: these checked answers against all the others."""
    as_many = np.arange(errors, min(checked, all_errors) + 1)
    ways = _log_choose(checked, as_many) + _log_choose(all_checked - checked, all_errors - as_many)
    return bool(np.exp(ways - _log_choose(all_checked, np.array(all_errors))).sum() < _STANDS_OUT)


def _log_choose(count: int, chosen: np.ndarray) -> np.ndarray:
    return -np.log1p(count) - betaln(count - chosen + 1, chosen + 1)
