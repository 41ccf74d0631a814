"""What the lead does: amends the plan, withdraws an annotator, and reviews disagreements."""

from dataclasses import replace
from typing import Any

from labeler.errors import InputError
from labeler.labeling.items import Opinion
from labeler.labeling.state import State
from labeler.plan import AMENDABLE, check_tolerance, flag
from labeler.printable import listing, quoted
from store import Event, Kind

# For these, None would be the default.
_OFF_AT_0 = ("width", "overlap")


def amend(state: State, lead: str, changes: dict[str, Any]) -> None:
    if not changes or changes.keys() - AMENDABLE:
        raise InputError(f"Name what to amend: {', '.join(map(flag, AMENDABLE))}. Nothing else can change.")
    check_tolerance(changes.get("tolerance"))
    with state.writing():
        old, model = state.ledger.plan, state.desk.models[state.desk.latest]
        wanted: dict[str, Any] = {name: value or (0 if name in _OFF_AT_0 else None) for name, value in changes.items()}
        if wanted.get("expert") and old.overlap == 0:  # an expert is there to check
            wanted.setdefault("overlap", None)
        if wanted.get("tolerance") or wanted.get("ratio"):  # one takes the other's place
            wanted = {"tolerance": None, "ratio": None} | wanted
        new = replace(old, **wanted).to_dict()
        own_width = model.width is not None
        before = old.to_dict() | ({"width": model.width} if own_width else {})
        if changed := {name: new[name] for name in wanted if new[name] != before[name]}:
            subject = model.name if own_width and "width" in changed else None
            state.file.events.add([Event(state.name(lead), Kind.AMEND, changes=changed, subject=subject)])


def count_or_not(state: State, kind: Kind, annotator: str, lead: str) -> None:
    with state.writing():
        who, known = state.name(annotator), state.ledger.by_annotator
        if who not in known:
            raise InputError(f"{quoted(who)} has no answers here. The annotators are: {listing(known) or 'none'}.")
        if (who in state.ledger.withdrawn) != (kind == Kind.WITHDRAW):
            state.file.events.add([Event(state.name(lead), kind, subject=who)])
            state.leases.release(who, worklists=True)


def disagreements(state: State) -> list[list[Opinion]]:
    with state.reading():
        ledger = state.ledger
        return [state.opinions(ledger.state(row).by_people) for row in ledger.tied | ledger.disputed]
