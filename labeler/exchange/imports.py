"""Labels that come in a file: a filled worklist, or labels that were there before the audit."""

import re

import numpy as np

from labeler.errors import InputError
from labeler.exchange.worklist import ticket
from labeler.labeling.items import Imported
from labeler.labeling.state import State
from labeler.tables.read import Tabular, read_table
from labeler.tables.table import Table, spelling_key
from labeler.tables.values import yes_or_no
from store import Event, Kind

_CANNOT_TELL = ("x", "cannot tell", "can't tell")


def import_labels(
    state: State,
    source: Tabular,
    annotator: str | None,
    label: str | None,
    positive: str | None,
    random: bool,
    encoding: str | None,
) -> Imported:
    label = label or "label"
    table = read_table(source, encoding, [label, "ticket", state.ledger.plan.id or "id"])
    is_worklist = any(table.text(column).str.match(r"\s*row\d+-").any() for column in table.find("ticket"))
    with state.reading():
        answers, blanks = _read(state, table, table.column(label, "--label"), annotator, is_worklist)
    with state.writing():
        served = state.served()
        drawn = (event._replace(drawn=random or is_worklist or served(event.row or 0)) for event in answers)
        new = [event for event in drawn if _is_new(state, event)]
        skipped = _skipped(state, {event.row for event in answers}, blanks) if is_worklist and answers else []
        state.file.events.add(new + skipped)
        dealt_with = {event.row for event in new + skipped}
        state.file.leases.drop(lease for lease in state.file.leases.all() if lease.worklist and lease.row in dealt_with)
    with state.reading():
        disputed = len({event.row for event in answers} & state.ledger.disputed.keys())
    return Imported(
        len(new), sum(not event.drawn for event in new), len(answers) - len(new), len(skipped), disputed, label
    )


def _read(
    state: State, table: Table, column: str, annotator: str | None, is_worklist: bool
) -> tuple[list[Event], dict[int, str]]:
    """The answers, and who left which row blank."""
    text = table.text(column).str.strip()
    labels, given = yes_or_no(text), (text != "").to_numpy()
    wrong = given & np.isnan(labels) & ~text.str.lower().isin(_CANNOT_TELL).to_numpy()
    remedy = "Nothing was imported. Write yes or no (or 1 or 0), x for cannot tell, or leave it blank."
    table.refuse(column, wrong, "needs a yes or a no", remedy)
    key, rows = _by_ticket(state, table) if is_worklist else _by_id(state, table)
    remedy = "Nothing was imported. Check that the file belongs to this audit, and that the column is unchanged."
    table.refuse(key, given & (np.array(rows) < 0), "names no row of this audit", remedy)
    names = [""] * len(rows) if annotator is not None else _optional(table, "annotator")
    spelled = {name.casefold(): state.name(name or annotator or "import") for name in set(names)}
    for who in spelled.values():
        state.ledger.refuse_withdrawn(who)
    answers: dict[tuple[str, int], Event] = {}
    clash = np.zeros(len(rows), bool)
    notes = _optional(table, "note")
    for at in np.flatnonzero(given).tolist():
        who, answer = spelled[names[at].casefold()], None if np.isnan(labels[at]) else int(labels[at])
        event = Event(who, Kind.ANSWER, rows[at], answer, via="import", note=notes[at])
        clash[at] = answers.setdefault((who, rows[at]), event).label != answer
    table.refuse(column, clash, "contradicts an earlier row with the same id", "Nothing was imported. Keep one.")
    blanks = {rows[at]: spelled[names[at].casefold()] for at in np.flatnonzero(~given).tolist() if rows[at] >= 0}
    return list(answers.values()), blanks


def _optional(table: Table, name: str) -> list[str]:
    return table.text(table.column(name, name)).str.strip().tolist() if table.find(name) else [""] * len(table.cells)


def _by_ticket(state: State, table: Table) -> tuple[str, list[int]]:
    """The column that names rows, and the audit's row for each of the table's, or −1."""
    column = table.column("ticket", "the ticket")
    return column, [_redeem(state, text.strip().lower()) for text in table.text(column).tolist()]


def _by_id(state: State, table: Table) -> tuple[str, list[int]]:
    planned = state.ledger.plan.id
    if planned is None and "id" in map(spelling_key, state.columns):
        raise InputError(
            "This audit was made without --id, so its ids are row numbers and not the pool's column 'id'.\n"
            "To match labels on that column, make the audit with --id id."
        )
    column = table.column(planned or "id", "the rows' ids")
    ids = table.text(column).tolist()
    bare = [id.strip().removeprefix("'") for id in ids]  # as a spreadsheet or our own CSV may have padded them
    found = state.file.rows.find(list({*ids, *bare}))
    return column, [found.get(id, found.get(other, -1)) for id, other in zip(ids, bare, strict=True)]


def _redeem(state: State, text: str) -> int:
    number = re.match(r"row(\d{1,9})-", text)
    return int(number[1]) if number and ticket(state, int(number[1])) == text else -1


def _is_new(state: State, event: Event) -> bool:
    """Not what this person's last import of the row said, so that a repeat does not undo a later change."""
    own = [old for old in state.ledger.by_row.get(event.row or 0, ()) if (old.who, old.kind) == (event.who, event.kind)]
    before = [old for old in own if old.via == "import"] or own
    if not before or (event.drawn and not state.ledger.state(event.row or 0).drawn):
        return True
    return before[-1].label != event.label or event.note not in ("", before[-1].note)


def _skipped(state: State, answered: set[int | None], blanks: dict[int, str]) -> list[Event]:
    """The rest of a worklist that comes back in part, blank or deleted. People skip hard rows, so these are put off."""
    leases = [lease for lease in state.file.leases.all() if lease.worklist and lease.expires]
    sheets = {(lease.who, lease.expires) for lease in leases if lease.row in answered}
    rest = blanks | {lease.row: lease.who for lease in leases if (lease.who, lease.expires) in sheets}
    return [
        Event(who, Kind.LATER, row, drawn=True, via="import")
        for row, who in rest.items()
        if row not in answered and who not in (*state.ledger.state(row).put_off_by, *state.ledger.state(row).opinions)
    ]
