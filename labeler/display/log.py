"""The events, in words."""

import json

import pandas as pd

from labeler.display.wording import answer_word
from labeler.labeling.state import State
from store import Event, Kind


def log_table(state: State) -> pd.DataFrame:
    events = state.ledger.events
    rows = list({event.row for event in events if event.row is not None})
    ids = {row: found[0] for row, found in zip(rows, state.file.rows.read(rows), strict=True)}
    latest: dict[tuple[str, int | None], list[Event]] = {}
    records = []
    for event in events:
        earlier = latest.setdefault((event.who, event.row), [])
        note = event.note if event.kind == Kind.ANSWER else ""
        id = "" if event.row is None else ids[event.row]
        records.append((event.number, event.at, event.who, event.kind, id, _what(event, earlier), note))
        if event.kind == Kind.ANSWER:
            earlier.append(event)
        elif earlier and earlier[-1].number == event.undoes:
            earlier.pop()
    return pd.DataFrame(records, columns=["number", "at", "who", "kind", "id", "what", "note"])


def _what(event: Event, earlier: list[Event]) -> str:
    match event.kind:
        case Kind.ANSWER:
            changed = f", changed from {answer_word(earlier[-1].label)}" if earlier else ""
            how = {"blind": "", "live": ", with the posteriors in view", "import": ", imported"}[event.via]
            return f"{answer_word(event.label)}{changed}{how}{'' if event.drawn else ', not drawn at random'}"
        case Kind.LATER:
            return "put off"
        case Kind.DECISION:
            return f"decided: {answer_word(event.label)}"
        case Kind.UNDO:
            return f"undid event {event.undoes}"
        case Kind.AMEND:
            return "amended: " + ", ".join(f"{name} {new or 'off'}" for name, new in json.loads(event.note).items())
        case _:
            return f"{'withdrew' if event.kind == Kind.WITHDRAW else 'restored'} the labels of {event.note}"
