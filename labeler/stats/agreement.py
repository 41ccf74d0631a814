"""How often two annotators agree."""

from scipy.special import betaincinv

from labeler.stats.intervals import Interval


def agreement_rate(agreed: int, pairs: int, level: float) -> Interval | None:
    """The observed share with Jeffreys' interval, which reaches 0 or 1 when the share does."""
    if not pairs:
        return None
    low, high = betaincinv(agreed + 0.5, pairs - agreed + 0.5, [(1 - level) / 2, (1 + level) / 2]).tolist()
    return Interval(agreed / pairs, low if agreed else 0.0, high if agreed < pairs else 1.0)
