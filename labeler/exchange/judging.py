"""A machine answers the rows that the audit picks, for people to check."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from labeler.errors import InputError, JudgeFailed, NotSaved
from labeler.exchange.parallel import for_each
from labeler.exchange.replies import read_reply
from labeler.labeling.items import Item
from labeler.labeling.serving import judge_batch
from labeler.labeling.state import State
from labeler.printable import quoted
from labeler.results.progress import judge_cost
from store import Event, Kind

# A judge is stopped when so many replies in a row hold at most one answer.
_PATIENCE = 30


def run_judge(
    state: State,
    function: Callable[[Item], object],
    name: str,
    llm: str | None,
    prompt: str | None,
    workers: int,
    limit: int | None,
    on_progress: Callable[[int, int], None],
) -> int:
    """Returns how many rows it answered. `on_progress` first hears of the expected calls before any is made."""
    if not callable(function):
        raise InputError("A judge is a function of an item. Give it first, and its name second.")
    if workers < 1 or (limit is not None and limit < 1):
        raise InputError("--workers and --limit are at least 1.")
    with state.writing():
        who = _judge_named(state, name)
        if state.stop_reason():
            return 0
        subject, before = llm or getattr(function, "__name__", type(function).__name__), state.ledger.judges.get(who)
        if before is None or (before.subject, before.prompt) != (subject, prompt):
            state.file.events.add([Event(who, Kind.JUDGE, subject=subject, prompt=prompt)])
    run = _Run(state, function, who, limit or state.desk.rows, on_progress)
    try:
        while batch := run.next_batch():
            for_each(run.answer, batch, workers)
    finally:
        with suppress(NotSaved), state.writing():  # if that fails, the leases expire
            state.leases.release(who, worklists=False)
    return run.done


def _judge_named(state: State, name: str) -> str:
    who, ledger = state.name(name), state.ledger
    ledger.refuse_withdrawn(who)
    taken = {each.who.casefold() for each in ledger.events} | {lease.who.casefold() for lease in state.leases.all()}
    if ledger.is_expert(who) or (who.casefold() in taken and who not in ledger.judges):
        raise InputError(f"{quoted(who)} is a person in this audit. Give the judge a name of its own.")
    return who


class _Run:
    """Workers share it, under the state's lock."""

    def __init__(
        self,
        state: State,
        function: Callable[[Item], object],
        who: str,
        limit: int,
        on_progress: Callable[[int, int], None],
    ) -> None:
        self._state, self._function, self._who = state, function, who
        self._limit, self._on_progress = limit, on_progress
        self.done = self._expected = 0
        self._told: deque[bool] = deque(maxlen=_PATIENCE)

    def next_batch(self) -> list[tuple[int, Item]]:
        state, left = self._state, self._limit - self.done
        with state.writing():
            if not left or state.stop_reason():
                return []
            if rows := self._left_over()[:left]:
                state.leases.give(rows, self._who)
            else:
                picks = state.serving(self._who).next(min(judge_batch(state.desk), left))
                rows = [lease.row for lease in state.leases.hand_out(picks, self._who)]
        if not rows:
            return []
        with state.reading():
            self._expected = self.done + min(max(judge_cost(state.desk), len(rows)), left)
            self._on_progress(self.done, self._expected)
            # An id may give the answer away, so it goes by the name that a screen shows.
            return [(row, replace(item, id=item.name)) for row, item in zip(rows, state.items(rows), strict=True)]

    def _left_over(self) -> list[int]:
        """Rows that an earlier run drew and did not answer, and that nobody has taken since."""
        leases, ledger = self._state.leases, self._state.ledger
        taken = {lease.row for lease in leases.in_force() if lease.who != self._who}
        own = (lease.row for lease in leases.all() if lease.who == self._who)
        return [row for row in own if row not in taken and row not in ledger.answered and row not in ledger.put_off]

    def answer(self, task: tuple[int, Item]) -> None:
        state, (row, item) = self._state, task
        label, note = read_reply(self._function(item), item.classes)
        with state.lock:
            self._save(row, label, note)
            self.done += 1
            self._told.append(label is not None)
            self._on_progress(self.done, self._expected)
            if label is None and len(self._told) == _PATIENCE and sum(self._told) <= 1:
                latest = f" (the latest: {note})" if note else ""
                raise JudgeFailed(
                    f"{quoted(self._who)} was stopped: {self._told.count(False)} of its last {_PATIENCE} replies were "
                    f"no plain answer{latest}. Use another model, or make the question clearer."
                )

    def _save(self, row: int, label: int | None, note: str) -> None:
        state, who = self._state, self._who
        with state.writing():
            draw = state.file.picks.draws([row]).get(row)
            state.file.events.add([Event(who, Kind.ANSWER, row, label, "judge", note, draw)])
            state.leases.answered(who, [row])
            state.leases.give(state.leases.on_screen(who), who)  # a slow judge's batch outlasts a lease
