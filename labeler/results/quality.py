"""From the ledger to a `Team`: pace and agreement."""

from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import combinations, islice, pairwise
from statistics import median

from labeler.labeling.ledger import Ledger
from labeler.results.team import Agreement, Annotator, Team
from labeler.stats.agreement import agreement_rate
from store import Event, Kind

# A pace goes by this many of a person's latest answers.
RECENT = 20
# A longer pause, in seconds, is a break and not work.
BREAK = 300.0


def _recent_times(events: dict[int, Event]) -> list[float]:
    recent = islice(reversed(events.values()), RECENT)
    return [datetime.fromisoformat(event.at).timestamp() for event in recent if event.via != "import"]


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


def team_of(ledger: Ledger, group_of: Callable[[int], str]) -> Team:
    shared = (row for row, events in ledger.by_row.items() if len(events) > 1)
    pairs = [(group_of(row), *pair) for row in shared for pair in combinations(ledger.state(row).labels, 2)]

    def agreement(chosen: Iterable[tuple[str, Event, Event]]) -> Agreement:
        same = [first.label == second.label for _, first, second in chosen]
        return Agreement(len(same), agreement_rate(sum(same), len(same), ledger.plan.level))

    def annotator(who: str) -> Annotator:
        answers = {event.row: event for event in ledger.by_annotator[who].values() if event.kind != Kind.LATER}
        labels = [event for event in answers.values() if event.label is not None]
        return Annotator(
            name=who,
            labels=len(labels),
            live_labels=sum(event.via == "live" for event in labels),
            cannot_tell=len(answers) - len(labels),
            seconds_per_label=own_pace(ledger, who),
            agreement=agreement(pair for pair in pairs if who in (pair[1].who, pair[2].who)),
            withdrawn=who in ledger.withdrawn,
        )

    groups = sorted({pair[0] for pair in pairs})
    return Team(
        annotators=tuple(annotator(who) for who, events in ledger.by_annotator.items() if events),
        agreement=agreement(pairs),
        agreement_by_group={group: agreement(pair for pair in pairs if pair[0] == group) for group in groups},
        disagreements=len(ledger.disputed),
        put_off=len(ledger.put_off),
        seconds_per_label=team_pace(ledger),
        amendments=tuple(ledger.amendments),
    )
