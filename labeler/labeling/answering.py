"""What an annotator does: gets a row, answers it, or takes an answer back."""

from collections.abc import Iterator, Sequence
from itertools import islice
from numbers import Real

import numpy as np

from labeler.errors import InputError, RowsLeased
from labeler.labeling.items import Item, Opinion, Why
from labeler.labeling.state import State
from labeler.labeling.waiting import why_nothing
from labeler.printable import listing
from labeler.stats.policy.picking import shares
from store import Event, Kind


def next_item(state: State, annotator: str, after_stop: bool) -> Item | None:
    with state.reading():
        if state.stop_reason() and not after_stop:
            return None
    with state.writing():
        who, stopped = state.person(annotator), state.stop_reason() is not None
        state.ledger.refuse_withdrawn(who)
        if stopped and not after_stop:
            return None
        if rows := state.leases.on_screen(who)[:1]:
            state.leases.give(rows, who)
        else:
            serving = state.serving(who)
            picks = list(islice(serving.second_opinions(), 1)) if stopped else serving.next(1)
            if not picks and not stopped:
                raise RowsLeased(why_nothing(serving))
            rows = [lease.row for lease in state.leases.hand_out(picks, who)]
        return next(iter(state.items(rows)), None)


def label_number(label: object, classes: Sequence[str]) -> int:
    """A label as it is stored."""
    if classes:
        keys = [name.casefold() for name in classes]
        if isinstance(label, bool) or str(label).strip().casefold() not in keys:
            raise InputError(f"A label is one of {listing(classes, 40)}, not {label!r}.")
        return keys.index(str(label).strip().casefold())
    if not isinstance(label, Real | np.bool_) or label not in (0, 1):
        raise InputError(f"A label is True or False, not {label!r}.")
    return int(label == 1)


def answer(state: State, kind: Kind, id: str, label: int | None, annotator: str, note: str, live: bool) -> None:
    with state.writing():
        who, row = state.person(annotator), state.row_of(id)
        before = state.ledger.state(row).opinions.get(who) if kind == Kind.ANSWER else None
        again = before is not None and state.leases.was_asked(who, row)
        if before is None or again or (before.label, before.note) != (label, note):
            draw = state.file.picks.draws([row]).get(row)
            state.file.events.add([Event(who, kind, row, label, "live" if live else "blind", note, draw, again=again)])
        state.leases.answered(who, [row])


def undo(state: State, annotator: str) -> Item | None:
    with state.writing():
        who = state.name(annotator)
        last = next((each for each in _latest_first(state, who) if each.via in ("blind", "live")), None)
        if last is None or last.sample == "carried":  # answered again, a carried row would have lost its chance
            return None
        row = last.about
        state.file.events.add([Event(who, Kind.UNDO, row, undoes=last.number)])
        state.leases.release(who, worklists=False)
        earlier = (each for each in state.ledger.by_row[row] if each.kind == Kind.ANSWER and each is not last)
        was_served = last.again or last.kind == Kind.LATER or all(each.who != who for each in earlier)
        is_owed = last.drawn and last.kind != Kind.DECISION and was_served and who not in state.ledger.withdrawn
        if is_owed and all(lease.row != row for lease in state.leases.in_force()):
            state.leases.give([row], who)
        return state.items([row])[0]


def own_answers(state: State, annotator: str, limit: int | None) -> list[Opinion]:
    with state.reading():
        who, ledger = state.name(annotator), state.ledger
        current = (event for event in _latest_first(state, who) if ledger.state(event.about).opinions.get(who) is event)
        return state.opinions(list(islice(current, limit)))


def why(state: State, id: str, annotator: str) -> Why:
    with state.reading():
        row, desk = state.row_of(id), state.desk
        standings, plan = desk.standings(), desk.plan_of(desk.latest)
        first = desk.aimed_questions(desk.latest).start
        number = max(standings, key=lambda each: standings[each].estimate.question.cells.group_of(row))
        cells, share = standings[number].estimate.question.cells, shares(standings[number]).sum(axis=-1)
        group, side = int(cells.group_of(row)), int(cells.side_of(row))
        return Why(
            reason=state.file.picks.reason(row, state.name(annotator)) or "narrow",
            group=desk.groupings[number - first][group],
            predicted=None if plan.is_of_right_answers(desk.classes) else bool(side % 2),
            share=float(share[group, side] / max(share.sum(), 1e-300)),
        )


def _latest_first(state: State, who: str) -> Iterator[Event]:
    return reversed(state.ledger.by_annotator.get(who, {}).values())
