"""A table read as answers: which row each line is about, what it says, and who said it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labeler.errors import InputError
from labeler.exchange.choices import cannot_tell_words
from labeler.exchange.tickets import TICKET, Ticket, redeem
from labeler.labeling.state import State
from labeler.pool.classes import class_numbers
from labeler.printable import listing, quoted
from labeler.stats.arrays import Bools, Floats
from labeler.tables import values
from labeler.tables.formulas import undefused
from labeler.tables.keys import spelling_key
from labeler.tables.table import Table

_BOOKKEEPING = ("id", "ticket", "annotator", "note", "question", "audit_group", "audit_prediction")


@dataclass(frozen=True)
class AnswerFile:
    """Each list has an entry for every line of the table."""

    table: Table
    column: str
    has_tickets: bool
    tickets: list[Ticket]  # one that is made from an id has only the row
    given: Bools
    labels: list[int | None]  # None is cannot tell, where an answer is given
    names: list[str]
    notes: list[str]
    skipped: int  # answers to ids that are not in the pool
    exported: int  # lines of this audit's own export that nobody changed, which are no new answers

    @cached_property
    def rows(self) -> list[int]:
        """−1 for a line that names no row."""
        return [ticket.row for ticket in self.tickets]

    @cached_property
    def worklists(self) -> set[str]:
        """The marks of those that its tickets name."""
        return {ticket.worklist for ticket in self.tickets if ticket.row >= 0} - {""}

    @cached_property
    def answered(self) -> dict[int, int | None]:
        """An answer for each row that has any."""
        return {self.rows[at]: self.labels[at] for at in np.flatnonzero(self.given).tolist()}


def read_answers(state: State, table: Table, label: str | None, positive: str | None, skip_unknown: bool) -> AnswerFile:
    column = _answer_column(state, table, positive) if label is None else table.column(label, "--label")
    cannot_tell = cannot_tell_words(state.desk.classes)
    try:
        labels = _labels(state, table, column, positive)
    except InputError as error:
        raise InputError(f"{error} Nothing was imported. If you cannot tell, write {quoted(cannot_tell[0])}.") from None
    given = ~np.isnan(labels) | values.is_one_of(table.text(column), cannot_tell)
    has_tickets = any(
        table.text(name).str.strip().str.lower().str.fullmatch(TICKET).any() for name in table.find("ticket")
    )
    key, tickets = _by_ticket(state, table) if has_tickets else _by_id(state, table)
    unknown = given & np.array([ticket.row < 0 for ticket in tickets])
    none_known = unknown.sum() == given.sum()
    if none_known or not skip_unknown:
        remedy = "Nothing was imported. Check that the file belongs to this audit"
        remedy += "." if none_known else ", or pass over such rows with --skip-unknown."
        table.refuse(key, unknown, "names no row of this audit", remedy)
    answers = [None if np.isnan(value) else int(value) for value in labels.tolist()]
    names = list(map(undefused, _optional(table, "annotator")))
    notes = _optional(table, "note")
    exported = given & _as_exported(state, table, tickets, answers)
    given &= ~unknown & ~exported
    counts = int(unknown.sum()), int(exported.sum())
    return AnswerFile(table, column, has_tickets, tickets, given, answers, names, notes, *counts)


def _as_exported(state: State, table: Table, tickets: list[Ticket], answers: list[int | None]) -> Bools:
    """Taken for somebody else's, such a line would look like a second person who agrees."""
    ledger, times = state.ledger, _optional(table, "labeled_at")
    return np.array(
        [
            any(
                (each.at, each.label) == (at, label) and each.who not in ledger.withdrawn
                for each in ledger.by_row.get(row, ())
            )
            for (row, _, _), at, label in zip(tickets, times, answers, strict=True)
        ]
    )


def _labels(state: State, table: Table, column: str, positive: str | None) -> Floats:
    cannot_tell = cannot_tell_words(state.desk.classes)
    if state.desk.classes:
        return class_numbers(table, column, state.desk.classes, blanks=True, skip=cannot_tell)
    return values.labels(table, column, blanks=True, positive=positive, skip=cannot_tell)


def _worklist_rows(state: State) -> set[int | None]:
    """The rows that are out on a worklist, or may have come back on one."""
    imported = {event.row for event in state.ledger.events if event.via == "import" and event.drawn}
    return imported | {lease.row for lease in state.leases.on_worklists()}


def _answer_column(state: State, table: Table, positive: str | None) -> str:
    """`label`, or else the one column of yes and no. Beside others, a column of the pool may be the model's."""
    if table.find("label"):
        return table.column("label", "--label")
    plan = state.ledger.plan
    planned = (plan.id, plan.score, plan.prediction, *plan.group, *plan.tags, *plan.helper)
    taken = {spelling_key(name) for name in (*_BOOKKEEPING, *planned) if name}
    others = [name for name in table.cells.columns if spelling_key(name) not in taken]
    if len(others) == 1 and len(table.cells.columns) == 2 and spelling_key(others[0]) not in _pool_keys(state):
        return others[0]
    usable = [name for name in others if _has_answers(state, table, name, positive)]
    if len(usable) == 1 and (len(table.cells.columns) == 2 or spelling_key(usable[0]) not in _pool_keys(state)):
        return usable[0]
    raise InputError(
        f"{table.name} has no column 'label'. Name the column of answers with --label.\n"
        f"Its columns are {listing(table.cells.columns, 40)}."
    )


def _pool_keys(state: State) -> set[str]:
    return set(map(spelling_key, state.columns))


def _has_answers(state: State, table: Table, column: str, positive: str | None) -> bool:
    try:
        labels = _labels(state, table, column, positive)
    except InputError:
        return False
    return len(np.unique(labels[~np.isnan(labels)])) > 1


def _optional(table: Table, name: str) -> list[str]:
    return table.text(table.column(name, name)).str.strip().tolist() if table.find(name) else [""] * len(table.cells)


def _by_ticket(state: State, table: Table) -> tuple[str, list[Ticket]]:
    """The column that names rows, and what it says on each line."""
    column = table.column("ticket", "the ticket")
    tickets = [redeem(state, text) for text in table.text(column).tolist()]
    if table.find("id"):
        # A spreadsheet may change an id, but it does not turn it into that of another line.
        listed, (ids, by_id) = {ticket.row for ticket in tickets} - {-1}, _by_column(state, table, "id")
        moved = np.array(
            [named.row != own.row and named.row in listed for named, own in zip(by_id, tickets, strict=True)]
        )
        remedy = (
            "Nothing was imported. Was one column sorted alone? Put it right, or delete whichever of the two is wrong."
        )
        table.refuse(ids, moved & (moved.sum() > 1), "does not go with the ticket beside it", remedy)
    return column, tickets


def _by_id(state: State, table: Table) -> tuple[str, list[Ticket]]:
    planned = state.ledger.plan.id
    if planned and table.find(planned):
        return _by_column(state, table, planned)
    if planned is None and "id" not in _pool_keys(state):
        return _by_column(state, table, "id")
    # A worklist calls its column `id` whatever the pool does. In any other file that may be another numbering.
    if table.find("id"):
        column, tickets = _by_column(state, table, "id")
        if {ticket.row for ticket in tickets} <= _worklist_rows(state):
            return column, tickets
    if planned is None:
        raise InputError(
            "This audit was made without --id, so its ids are row numbers and not the pool's column 'id'.\n"
            "To match labels on that column, make the audit with --id id."
        )
    return _by_column(state, table, planned)


def _by_column(state: State, table: Table, name: str) -> tuple[str, list[Ticket]]:
    column = table.column(name, "the rows' ids")
    ids = table.text(column).tolist()
    bare = [undefused(id.strip()) for id in ids]  # as a spreadsheet or our own CSV may have padded them
    found = state.file.rows.find(list({*ids, *bare}))
    rows = [found.get(id, found.get(other, -1)) for id, other in zip(ids, bare, strict=True)]
    return column, [Ticket(row) if row >= 0 else redeem(state, id) for row, id in zip(rows, ids, strict=True)]
