"""A blind sheet of the next rows, for someone without a terminal."""

import time
import zlib
from pathlib import Path

import pandas as pd

from labeler.errors import InputError, RowsLeased
from labeler.exchange.export import beside, check_target
from labeler.labeling.serving import Serving
from labeler.labeling.state import State
from labeler.tables.files import whole_file
from labeler.tables.write import write_csv, write_xlsx
from store import Lease

LEASE_SECONDS = 7 * 24 * 3600.0


def ticket(state: State, row: int) -> str:
    """Names a row of this audit in a way that no spreadsheet changes, as it does the id 007."""
    return f"row{row}-{zlib.crc32(f'{state.source.created_at} {state.source.pool_sha256} {row}'.encode()):08x}"


def write_worklist(state: State, audit: Path, out: str | Path, annotator: str, count: int) -> int:
    target = check_target(state, audit, out, (".csv", ".xlsx"))
    if count < 1:
        raise InputError("A worklist needs at least one row.")
    leases: list[Lease] = []
    try:
        # An existing sheet may hold answers that are not yet imported.
        with whole_file(target, replace=False, sources=[audit]) as draft:
            sheet = _lease(state, annotator, count, leases)
            if target.suffix.lower() == ".csv":
                write_csv(sheet, draft, "utf-8-sig")  # the mark tells Excel that it is UTF-8
            else:
                write_xlsx(sheet, draft, (*state.ledger.plan.show, "question"))
    except BaseException:
        if leases:
            with state.writing():
                state.file.leases.end(leases)
        raise
    return len(leases)


def _lease(state: State, annotator: str, count: int, leases: list[Lease]) -> pd.DataFrame:
    """Add to `leases`, and return the sheet."""
    with state.writing():
        who = state.name(annotator)
        if state.stop_reason():
            raise InputError("The audit has stopped, so it needs no more labels. To go on, amend its plan.")
        picks = Serving.of(state.ledger, state.survey, state.leases(), who).next(count)
        if not picks:
            raise RowsLeased("The rows that the audit still needs are leased to others. Import their worklists first.")
        # In the pool's order: the order of the picks would hint at the rows' groups and scores.
        rows, expires = sorted(pick.row for pick in picks), time.time() + LEASE_SECONDS
        leases += [Lease(row, who, expires, worklist=True) for row in rows]
        state.file.leases.put(leases)
        items = state.items(rows)
    shown = pd.DataFrame([item.fields for item in items], index=range(len(items)), dtype="str")
    ours = {
        "question": state.ledger.plan.question,
        "label": "",
        "note": "",
        "id": [item.id for item in items],
        "annotator": who,
        "ticket": [ticket(state, row) for row in rows],
    }
    return beside(shown, pd.DataFrame(ours, dtype="str"))
