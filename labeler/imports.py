"""Labels that come in a file: a filled worklist, or labels that were there before the audit."""

import re

import numpy as np

from labeler.errors import InputError
from labeler.items import Imported
from labeler.state import State
from labeler.stats.arrays import Bools
from labeler.tables.read import Tabular, read_table
from labeler.tables.table import Table
from labeler.tables.values import yes_or_no
from labeler.worklist import ticket
from store import Event, Kind

_CANNOT_TELL = ("x", "cannot tell", "can't tell")


def import_labels(
    state: State, source: Tabular, annotator: str | None, label: str, random: bool, encoding: str | None
) -> Imported:
    table = read_table(source, encoding, [label, "ticket", state.ledger.plan.id or "id"])
    with state.reading():
        answers = _read(state, table, table.column(label, "--label"), annotator)
    with state.writing():
        served = state.served()
        new = [event._replace(drawn=random or served(event.row or 0)) for event in answers if _is_new(state, event)]
        skipped = _skipped(state, {event.row for event in answers})
        state.file.events.add(new + skipped)
        dealt_with = {event.row for event in new + skipped}
        state.file.leases.drop(lease for lease in state.file.leases.all() if lease.worklist and lease.row in dealt_with)
    return Imported(len(new), sum(not event.drawn for event in new), len(answers) - len(new), len(skipped))


def _read(state: State, table: Table, column: str, annotator: str | None) -> list[Event]:
    text = table.text(column).str.strip()
    labels, given = yes_or_no(text), (text != "").to_numpy()
    wrong = given & np.isnan(labels) & ~text.str.lower().isin(_CANNOT_TELL).to_numpy()
    remedy = "Nothing was imported. Write yes or no (or 1 or 0), x for cannot tell, or leave it blank."
    table.refuse(column, wrong, "needs a yes or a no", remedy)
    rows = _rows(state, table, given)
    names = [""] * len(rows) if annotator is not None else _optional(table, "annotator")
    spelled = {name.casefold(): state.name(name or annotator or "import") for name in set(names)}
    answers: dict[tuple[str, int], Event] = {}
    clash = np.zeros(len(rows), bool)
    notes = _optional(table, "note")
    for at in np.flatnonzero(given).tolist():
        who, answer = spelled[names[at].casefold()], None if np.isnan(labels[at]) else int(labels[at])
        event = Event(who, Kind.ANSWER, rows[at], answer, via="import", note=notes[at])
        clash[at] = answers.setdefault((who, rows[at]), event).label != answer
    table.refuse(column, clash, "contradicts an earlier row with the same id", "Nothing was imported. Keep one.")
    return list(answers.values())


def _optional(table: Table, name: str) -> list[str]:
    return table.text(table.column(name, name)).str.strip().tolist() if table.find(name) else [""] * len(table.cells)


def _rows(state: State, table: Table, given: Bools) -> list[int]:
    """The audit's row for each of the table's, by ticket or else by id; −1 if it has neither that nor an answer."""
    if table.find("ticket") and table.text(column := table.column("ticket", "")).str.match(r"\s*row\d+-").any():
        rows = [_redeem(state, text.strip().lower()) for text in table.text(column).tolist()]
    else:
        name = next((name for name in (state.ledger.plan.id, "id") if name and table.find(name)), None)
        if name is None:
            raise InputError(
                f"{table.name} needs a column {state.ledger.plan.id or 'id'!r} that says which rows it labels."
            )
        ids = table.text(column := table.column(name, "the id")).tolist()
        found = state.file.rows.find([*ids, *(id.strip().removeprefix("'") for id in ids if id[:1] in " '")])
        rows = [found.get(id, found.get(id.strip().removeprefix("'"), -1)) for id in ids]
    remedy = "Nothing was imported. Check that the file belongs to this audit, and that the column is unchanged."
    table.refuse(column, given & (np.array(rows) < 0), "names no row of this audit", remedy)
    return rows


def _redeem(state: State, text: str) -> int:
    number = re.match(r"row(\d{1,9})-", text)
    return int(number[1]) if number and ticket(state, int(number[1])) == text else -1


def _is_new(state: State, event: Event) -> bool:
    """Not what this person's last import of the row said, so that a repeat does not undo a later change."""
    own = [old for old in state.ledger.by_row.get(event.row or 0, ()) if (old.who, old.kind) == (event.who, event.kind)]
    before = [old for old in own if old.via == "import"] or own
    return not before or before[-1].label != event.label


def _skipped(state: State, answered: set[int | None]) -> list[Event]:
    """The rest of a worklist that comes back in part. People skip the hard rows, so these count as put off."""
    leases = [lease for lease in state.file.leases.all() if lease.worklist and lease.expires]
    sheets = {(lease.who, lease.expires) for lease in leases if lease.row in answered}
    return [
        Event(lease.who, Kind.LATER, lease.row, drawn=True, via="import")
        for lease in leases
        if (lease.who, lease.expires) in sheets and lease.row not in answered
    ]
