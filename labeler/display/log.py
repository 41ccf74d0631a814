"""The events, in words."""

import pandas as pd

from labeler.display.wording import answer_word
from labeler.labeling.state import State
from store import Event, Kind

_VIA = {"blind": "", "live": ", with the posteriors in view", "import": ", imported", "judge": ", by a judge"}
_SAMPLE = {"random": ", declared a random sample", "carried": ", carried from an earlier audit"}


def log_table(state: State) -> pd.DataFrame:
    events = state.ledger.events
    rows = list({event.row for event in events if event.row is not None})
    ids = {row: found[0] for row, found in zip(rows, state.file.rows.read(rows), strict=True)}
    latest: dict[tuple[str, int | None], list[Event]] = {}
    records = []
    for event in events:
        earlier = latest.setdefault((event.who, event.row), [])
        id = "" if event.row is None else ids[event.row]
        records.append((event.number, event.at, event.who, event.kind, id, _what(state, event, earlier), event.note))
        if event.kind == Kind.ANSWER:
            earlier.append(event)
        elif earlier and earlier[-1].number == event.undoes:
            earlier.pop()
    return pd.DataFrame(records, columns=["number", "at", "who", "kind", "id", "what", "note"])


def _what(state: State, event: Event, earlier: list[Event]) -> str:
    said = answer_word(state.label_of(event.label))
    match event.kind:
        case Kind.ANSWER:
            if event.again:
                said += ", asked again"
            elif earlier:
                said += f", changed from {answer_word(state.label_of(earlier[-1].label))}"
            drawn = event.drawn or state.ledger.state(event.about).drawn
            return said + _VIA[event.via] + _SAMPLE.get(event.sample or "", "" if drawn else ", not drawn at random")
        case Kind.LATER:
            return "put off"
        case Kind.DECISION:
            return f"decided: {said}"
        case Kind.UNDO:
            return f"undid event {event.undoes}"
        case Kind.AMEND:
            changes = (event.changes or {}).items()
            shown = (
                f"{name} {', '.join(new) if isinstance(new, list) and new else new or 'off'}" for name, new in changes
            )
            return "amended: " + ", ".join(shown)
        case Kind.MODEL:
            return f"added the model {event.subject}"
        case Kind.JUDGE:
            return f"began to judge with {event.subject}"
        case _:
            return f"{'withdrew' if event.kind == Kind.WITHDRAW else 'restored'} the labels of {event.subject}"
