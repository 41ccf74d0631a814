"""What one row's events add up to: its votes, and the label that counts."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labeler.stats.sample.answers import Basis
from store import Event, Kind


class Outcome(NamedTuple):
    basis: Basis
    counted: Event | None  # the answer or decision that counts; none in a tie
    first: Event | None  # the answer that a check has tested, or may test
    established: str  # how, in a word or two


@dataclass(frozen=True)
class RowState:
    votes: tuple[Event, ...]  # in order; one person has several if they were asked again
    decision: Event | None
    put_off_by: tuple[str, ...]
    waits: bool  # it was put off, and nobody has answered it since
    origin: Event | None  # the first event that says how it was drawn
    outcome: Outcome | None  # None until it has an answer

    @classmethod
    def of(cls, events: Sequence[Event], experts: Collection[str]) -> "RowState":
        """`experts` holds their names in lower case."""
        votes: list[Event] = []
        for event in events:
            if event.kind == Kind.ANSWER:
                votes = _with_vote(votes, event)
        decision = next((event for event in reversed(events) if event.kind == Kind.DECISION), None)
        outcome = _outcome(votes, decision, experts)
        is_open = outcome is None or outcome.basis not in (Basis.SETTLED, Basis.UNTOLD)
        return cls(
            votes=tuple(votes),
            decision=decision,
            put_off_by=tuple(event.who for event in events if event.kind == Kind.LATER),
            waits=is_open and bool(events) and events[-1].kind == Kind.LATER,
            origin=next((event for event in events if event.drawn), None),
            outcome=outcome,
        )

    @property
    def drawn(self) -> bool:
        return self.origin is not None

    @property
    def basis(self) -> Basis | None:
        return self.outcome and self.outcome.basis

    @property
    def counted(self) -> Event | None:
        return self.outcome and self.outcome.counted

    @property
    def opinions(self) -> dict[str, Event]:
        """Each annotator's latest answer."""
        return {event.who: event for event in self.votes}

    @property
    def by_people(self) -> list[Event]:
        return [event for event in self.votes if event.via != "judge"]

    @property
    def labels(self) -> list[Event]:
        """People's votes, other than cannot tell."""
        return [event for event in self.by_people if event.label is not None]

    @property
    def is_own_tie(self) -> bool:
        """One person has contradicted themselves, and may be asked a third time."""
        return self.basis == Basis.TIED and len(self.people) == 1 and len(self.by_people) == 2

    @property
    def was_asked_twice(self) -> bool:
        """One person's own answers have settled it."""
        return self.outcome is not None and self.outcome.established == "asked twice"

    @property
    def people(self) -> set[str]:
        return {event.who for event in self.by_people}


def _with_vote(votes: list[Event], new: Event) -> list[Event]:
    """A person's new answer takes the place of their earlier ones, unless it is a blind repeat or only a note."""
    own = [at for at, vote in enumerate(votes) if vote.who == new.who]
    if new.again or not own:
        return [*votes, new]
    if votes[own[-1]].label == new.label:
        return [new if at == own[-1] else vote for at, vote in enumerate(votes)]
    return [new if at == own[0] else vote for at, vote in enumerate(votes) if at not in own[1:]]


def _outcome(votes: Sequence[Event], decision: Event | None, experts: Collection[str]) -> Outcome | None:
    by_experts = [vote for vote in votes if vote.who.casefold() in experts and vote.via != "judge"]
    others = _by_panel([vote for vote in votes if vote not in by_experts])
    tested = _unconfirmed(others) if experts else others
    if decision is None and not by_experts:
        return tested
    above = _majority(by_experts, "expert") if decision is None else _majority([decision], "lead")
    return above._replace(first=tested and tested.first)


def _by_panel(votes: Sequence[Event]) -> Outcome | None:
    people = [vote for vote in votes if vote.via != "judge"]
    judged = next((vote for vote in votes if vote.via == "judge"), None)
    if not people:
        return judged and Outcome(Basis.JUDGE, judged, judged, "judge")
    told = [vote for vote in people if vote.label is not None]
    first = votes[0] if votes[0] is judged else next(iter(told), None)
    if len(told) > 1:
        return _majority(told, "panel" if len({vote.who for vote in told}) > 1 else "asked twice")._replace(first=first)
    if not told:
        return Outcome(Basis.UNTOLD, people[0], None, "cannot tell")
    if people[-1] is not told[0]:  # the check could not tell
        return Outcome(Basis.TIED, None, first, "tie")
    return Outcome(Basis.SETTLED if first is judged else Basis.ANSWER, told[0], first, "one answer")


def _majority(votes: Sequence[Event], established: str) -> Outcome:
    (label, most), *rest = Counter(vote.label for vote in votes).most_common(2)
    if rest and rest[0][1] == most:
        return Outcome(Basis.TIED, None, None, "tie")
    counted = next(vote for vote in votes if vote.label == label)
    if label is None:
        return Outcome(Basis.UNTOLD, counted, None, "cannot tell")
    return Outcome(Basis.SETTLED, counted, None, established)


def _unconfirmed(outcome: Outcome | None) -> Outcome | None:
    """Where there is an expert, whatever the others make of a row is only a first answer."""
    if outcome is None or outcome.basis in (Basis.JUDGE, Basis.UNTOLD):
        return outcome
    said = outcome.counted or outcome.first
    if said is not None and said.via == "judge":
        return Outcome(Basis.JUDGE, said, said, "judge")
    return Outcome(Basis.ANSWER, said, said, outcome.established if outcome.counted else "one answer")
