"""What the events add up to: the plan, each row's state, who is on the team, and what is still owed."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from labeler.errors import InputError
from labeler.labeling.votes import RowState
from labeler.plan import ModelPlan, Plan
from labeler.printable import quoted
from labeler.stats.sample.answers import NONE, Basis, Drawn, Entry
from labeler.stats.standard import Standard
from store import Event, Kind

# Somebody who gave none of this many latest answers has gone home. A whole import counts for a quarter of them.
PRESENCE = 40


@dataclass(frozen=True)
class Amendment:
    option: str
    old: Any
    new: Any
    labels: int  # how many there were at the time
    by: str
    at: str  # ISO 8601, UTC


_UNTOUCHED = RowState.of([], ())
Rows = dict[int, None]  # an ordered set, oldest first


class Ledger:
    """Each event costs the same however many came before it, except a withdrawal or a change of checks."""

    def __init__(self, plan: Plan, model_named: Callable[[str], ModelPlan]) -> None:
        self.plan, self._model_named = plan, model_named
        first = ModelPlan.first(plan)
        self.models = {first.name: first}  # oldest first
        self.events: list[Event] = []
        self.amendments: list[Amendment] = []
        self.withdrawn: set[str] = set()
        self.judges: dict[str, Event] = {}  # the latest record of each
        # Events about rows that have not been undone, by their number.
        self.by_annotator: dict[str, dict[int, Event]] = {}
        self.by_row: dict[int, list[Event]] = defaultdict(list)
        self.latest: deque[Event] = deque(maxlen=PRESENCE)  # people's answers
        self.answered: Rows = {}
        self.put_off: Rows = {}
        self.disputed: Rows = {}  # people's answers differ, and neither the lead nor an expert has spoken
        self.tied: Rows = {}
        self.contested: Rows = {}  # one person contradicts the judge
        self.want_second: dict[str, Rows] = defaultdict(dict)  # by who answered first
        self._totals: Counter[str] = Counter()
        self._team: Counter[str] = Counter()  # each person's rows, other than labels that they only brought along
        self._numbers: dict[str, int] = {}
        self._states: dict[int, RowState] = {}

    @property
    def last_number(self) -> int:
        return self.events[-1].number if self.events else 0

    @property
    def labels(self) -> int:
        """Rows with an answer other than cannot tell, a judge's included."""
        return self._totals["labels"]

    @property
    def answers(self) -> int:
        """People's, with the lead's decisions."""
        return self._totals["answers"]

    @property
    def standard(self) -> Standard:
        judges = frozenset(self._numbers[who] for who in self.judges if who in self._numbers and self._totals["judged"])
        if self.plan.expert:
            return Standard("expert", True, judges)
        if self.plan.overlap == 0:
            return Standard("unchecked", False, judges)
        if len(+self._team) > 1:
            return Standard("panel", True, judges)
        return Standard("one annotator", self._totals["slips"] > 0, judges)

    @property
    def standard_met(self) -> str:
        """The name that results give it. A panel whose checks were mostly people's own repeats is none."""
        name, totals = self.standard.name, self._totals
        return "one annotator" if name == "panel" and totals["asked twice"] > totals["shared"] else name

    def state(self, row: int) -> RowState:
        return self._states.get(row, _UNTOUCHED)

    def was_picked(self, row: int) -> bool:
        origin = self.state(row).origin
        return origin is not None and origin.draw is not None

    def is_expert(self, who: str) -> bool:
        return who.casefold() in self._experts

    @property
    def _experts(self) -> list[str]:
        return [name.strip().casefold() for name in self.plan.expert]

    def present(self) -> set[str]:
        return {event.who for event in self.latest} - self.withdrawn

    def entry(self, row: int) -> Entry | None:
        """The row in the terms of the statistics."""
        state = self.state(row)
        if state.outcome is None:
            return None
        basis, counted, first, _ = state.outcome
        label = NONE if counted is None or counted.label is None else counted.label
        said = NONE if first is None or first.label is None else first.label
        return Entry(label, basis, said, NONE if first is None else self._numbers[first.who], *_how_drawn(state.origin))

    def refuse_withdrawn(self, who: str) -> None:
        if who in self.withdrawn:
            raise InputError(f"The labels of {quoted(who)} are withdrawn, so new ones would not count. Ask the lead.")

    def apply(self, events: Iterable[Event]) -> list[int]:
        """Take in new events, and return the rows that they touch."""
        touched = []
        for event in events:
            self.events.append(event)
            for row in self._apply(event):
                self._settle(row)
                touched.append(row)
        return list(dict.fromkeys(touched))

    def _apply(self, event: Event) -> list[int]:
        if event.row is not None:
            self._apply_to_row(event, event.row)
            return [event.row]
        if event.kind == Kind.AMEND:
            return self._amend(event)
        assert event.subject is not None
        if event.kind == Kind.MODEL:
            self.models = self.models | {event.subject: self._model_named(event.subject)}
        elif event.kind == Kind.JUDGE:
            self.judges[event.who] = event
        else:
            (self.withdrawn.add if event.kind == Kind.WITHDRAW else self.withdrawn.discard)(event.subject)
            return [own.row for own in self.by_annotator[event.subject].values() if own.row is not None]
        return []

    def _apply_to_row(self, event: Event, row: int) -> None:
        if event.undoes is not None:
            self.by_row[row].remove(self.by_annotator[event.who].pop(event.undoes))
            return
        self._numbers.setdefault(event.who, len(self._numbers))
        self.by_annotator.setdefault(event.who, {})[event.number] = event
        self.by_row[row].append(event)
        if event.kind == Kind.ANSWER and event.via != "judge":
            before = self.latest[-PRESENCE // 4] if len(self.latest) >= PRESENCE // 4 else None
            if event.via != "import" or before is None or (before.who, before.at) != (event.who, event.at):
                self.latest.append(event)

    def _amend(self, event: Event) -> list[int]:
        """With a subject, it is of that model's own width."""
        changes = event.changes or {}
        for option, new in changes.items():
            own = self.models[event.subject] if event.subject and option == "width" else None
            old = getattr(own or self.plan, option) or None
            self.amendments.append(Amendment(option, old, new or None, self.labels, event.who, event.at))
            if own is None:
                self.plan = replace(self.plan, **{option: new})
            else:
                self.models = self.models | {own.name: replace(own, width=new)}
        return list(self.answered) if changes.keys() & {"expert", "overlap"} else []

    def _settle(self, row: int) -> None:
        old, events = self.state(row), [event for event in self.by_row[row] if event.who not in self.withdrawn]
        self._states[row] = new = RowState.of(events, self._experts)
        for state, sign in ((old, -1), (new, 1)):
            if state.outcome is not None:
                self._count(state, sign)
        labels, is_ours = new.labels, new.decision is None and not any(map(self.is_expert, new.people))
        self.put_off.pop(row, None)  # put off again, it goes to the back
        _keep(self.put_off, row, new.waits)
        _keep(self.answered, row, new.outcome is not None)
        _keep(self.tied, row, new.basis == Basis.TIED)
        differ = is_ours and len({event.label for event in labels}) > 1
        _keep(self.disputed, row, (differ and len(new.people) > 1) or new.basis == Basis.TIED)
        is_single = is_ours and len(new.by_people) == len(labels) == 1
        _keep(self.contested, row, is_single and new.votes[0].label not in (None, labels[0].label))
        for who in old.people:
            self.want_second[who].pop(row, None)
        if is_single and new.drawn and _in_overlap(self.plan, row):
            self.want_second[labels[0].who][row] = None

    def _count(self, state: RowState, sign: int) -> None:
        totals, labels, people = self._totals, state.labels, state.people
        labeled = state.basis == Basis.TIED or (state.counted is not None and state.counted.label is not None)
        totals["labels"] += sign * labeled
        totals["answers"] += sign * (len(state.by_people) + (state.decision is not None))
        totals["judged"] += sign * (len(state.by_people) < len(state.votes))
        totals["slips"] += sign * (len({event.label for event in labels}) > 1)
        totals["asked twice"] += sign * state.was_asked_twice
        totals["shared"] += sign * (len(people) > 1)
        if len(people) > 1 or (state.origin is not None and state.origin.sample != "random"):
            for who in people:
                self._team[who] += sign


def _how_drawn(origin: Event | None) -> tuple[int, int, float]:
    if origin is None:
        return Drawn.KNOWN, 0, 0
    if origin.draw is not None and origin.draw.question is not None:
        return origin.draw.question, origin.draw.blend, origin.draw.reach
    return Drawn.CARRIED if origin.sample == "carried" else Drawn.RANDOM, 0, 0


def _in_overlap(plan: Plan, row: int) -> bool:
    """A seeded coin, the same in every process."""
    if not plan.overlap:
        return False
    return int.from_bytes(hashlib.blake2b(f"{plan.seed} {row}".encode(), digest_size=6).digest()) / 2**48 < plan.overlap


def _keep(rows: Rows, row: int, member: bool) -> None:
    if member:
        rows[row] = None
    else:
        rows.pop(row, None)
