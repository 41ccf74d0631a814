"""A blind spreadsheet of the next rows, for someone without a terminal."""

import random
from itertools import takewhile
from pathlib import Path

import pandas as pd

from labeler.errors import InputError, RowsLeased
from labeler.exchange.export import beside, check_target
from labeler.exchange.tickets import ticket
from labeler.labeling.state import State
from labeler.tables import xlsx
from labeler.tables.files import whole_file
from labeler.tables.write import write_csv
from store import Lease

_HOW = (
    "Answer in the column `label` of the first sheet: yes, no, or x if you cannot tell. "
    "A row that you leave blank comes back later. You may add a `note`; leave `ticket` as it is."
)
_PARAGRAPH = 2500  # characters: about as many as a spreadsheet's tallest row shows


def write_worklist(state: State, out: str | Path, annotator: str, count: int) -> int:
    target = check_target(state, out, (".csv", ".xlsx"))
    if count < 1:
        raise InputError("A worklist needs at least one row.")
    leases: list[Lease] = []
    try:
        # An existing sheet may hold answers that are not yet imported.
        with whole_file(target, replace=False, sources=[state.path]) as draft:
            sheet = _lease(state, annotator, count, leases)
            if target.suffix.lower() == ".csv":
                write_csv(sheet, draft, "utf-8-sig")  # the mark tells Excel that it is UTF-8
            else:
                _write_xlsx(sheet, draft, state.ledger.plan.question, state.guidelines)
    except BaseException:
        if leases:
            with state.writing():
                state.leases.end(leases)
        raise
    return len(leases)


def _lease(state: State, annotator: str, count: int, leases: list[Lease]) -> pd.DataFrame:
    """Add to `leases`, and return the sheet."""
    with state.writing():
        who = state.person(annotator)
        if state.stop_reason():
            raise InputError("The audit has stopped, so it needs no more labels. To go on, amend its plan.")
        picks = state.serving(who).next(count)
        if not picks:
            raise RowsLeased("The rows that the audit still needs are leased to others. Import their worklists first.")
        # The order of the picks would hint at the rows' groups and scores, and that of a sorted pool at anything.
        rows = sorted(pick.row for pick in picks)
        random.Random(f"{state.ledger.plan.seed} {rows}").shuffle(rows)
        leases += state.leases.hand_out(picks, who, worklist=True)
        items = state.items(rows)
    shown = pd.DataFrame([item.fields for item in items], index=range(len(items)), dtype="str")
    ours = {
        "question": state.ledger.plan.question,
        "label": "",
        "note": "",
        "id": [item.name for item in items],
        "annotator": who,
        "ticket": [ticket(state, row) for row in rows],
    }
    return beside(shown, pd.DataFrame(ours, dtype="str"))


def _write_xlsx(sheet: pd.DataFrame, path: Path, question: str, guidelines: str) -> None:
    """The rows, with a drop-down for each answer, and a second sheet that says what to do."""
    shown = list(takewhile(lambda name: name != "question", sheet.columns))
    with xlsx.workbook(path) as book:
        rows = xlsx.add_table(book, sheet, ids=sheet.columns, wrapped=[*shown, "question"])
        at = list(sheet.columns).index("label")
        choices = {
            "validate": "list",
            "source": ["yes", "no", "x"],
            "input_message": "yes, no, or x for cannot tell. The sheet Guidelines says more.",
            "show_error": False,  # 1, 0, true and false are answers too
        }
        rows.data_validation(1, at, len(sheet), at, choices)
        about = book.add_worksheet("Guidelines")
        about.set_column(0, 0, 100, book.add_format({"text_wrap": True, "valign": "top"}))
        about.write_string(0, 0, question, book.add_format({"bold": True, "text_wrap": True}))
        lines = [_HOW, "", *guidelines.splitlines()]
        parts = [line[start : start + _PARAGRAPH] for line in lines for start in range(0, len(line) + 1, _PARAGRAPH)]
        for number, part in enumerate(parts, 1):
            about.write_string(number, 0, part)
