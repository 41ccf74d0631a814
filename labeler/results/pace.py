"""How fast people answer."""

from datetime import datetime
from itertools import islice, pairwise
from statistics import median

from labeler.labeling.ledger import Ledger
from store import Event

# A pace goes by this many of a person's latest answers.
RECENT = 20
# A longer pause, in seconds, is a break and not work.
BREAK = 300.0


def _recent_times(events: dict[int, Event]) -> list[float]:
    recent = islice(reversed(events.values()), RECENT)
    times = [event.at for event in recent if event.via in ("blind", "live")]
    return [datetime.fromisoformat(at).timestamp() for at in times if at]  # a replay has no clock


def _pace(times: list[float]) -> float | None:
    pauses = [later - earlier for later, earlier in pairwise(times) if 0 <= later - earlier < BREAK]
    return max(median(pauses), 1e-3) if pauses else None


def own_pace(ledger: Ledger, who: str) -> float | None:
    """Seconds per answer."""
    return _pace(_recent_times(ledger.by_annotator.get(who, {})))


def team_pace(ledger: Ledger) -> float | None:
    """Seconds per answer of those who were at work when the last answer came, taken together."""
    times = map(_recent_times, ledger.by_annotator.values())
    paces = [(own[0], pace) for own in times if (pace := _pace(own)) is not None]
    if not paces:
        return None
    latest = max(last for last, _ in paces)
    return 1 / sum(1 / pace for last, pace in paces if last > latest - BREAK)
