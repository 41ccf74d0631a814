"""The next rows as a blind file, for someone without a terminal."""

import os
import random
from pathlib import Path

from labeler.errors import InputError, RowsLeased
from labeler.exchange import spreadsheet
from labeler.exchange.export import check_target
from labeler.exchange.tickets import ticket
from labeler.exchange.tools import doccano, label_studio, prodigy
from labeler.exchange.tools.tasks import Task
from labeler.labeling.state import State
from labeler.labeling.waiting import why_nothing
from labeler.printable import quoted
from labeler.tables.files import already_exists, whole_file
from store import Lease

_WRITERS = {
    ".csv": spreadsheet.write_as_csv,
    ".xlsx": spreadsheet.write_as_xlsx,
    ".json": label_studio.write_tasks,
    ".jsonl": prodigy.write_tasks,
}
# What a tool needs beside its tasks: the end of that file's name, and its text.
_SETUPS = {".json": (".xml", label_studio.config), ".jsonl": (".labels.json", doccano.labels)}


def write_worklist(state: State, out: str | Path, annotator: str, count: int) -> int:
    target = check_target(state, out, _WRITERS)
    if count < 1:
        raise InputError("A worklist needs at least one row.")
    if os.path.lexists(target):  # it may hold answers that are not yet imported
        raise already_exists(target)
    leases: list[Lease] = []
    try:
        with whole_file(target, replace=False, sources=[state.path]) as draft:
            with state.writing():
                leases = _lease(state, annotator, count)
                items = state.items([lease.row for lease in leases])
                tasks = [Task(item, each.who, ticket(state, each)) for item, each in zip(items, leases, strict=True)]
            _WRITERS[target.suffix.lower()](tasks, draft, state.guidelines)
            _write_setup(state, target)
    except BaseException:
        if leases:
            with state.writing():
                state.leases.end(leases)
        raise
    return len(leases)


def setup_path(target: Path) -> Path | None:
    """Where Label Studio's config or doccano's labels go."""
    suffix = target.suffix.lower()
    return target.with_suffix(_SETUPS[suffix][0]) if suffix in _SETUPS else None


def _lease(state: State, annotator: str, count: int) -> list[Lease]:
    who = state.person(annotator)
    if state.stop_reason():
        raise InputError("The audit has stopped, so it needs no more labels. To go on, amend its plan.")
    serving = state.serving(who)
    if not (picks := serving.next(count)):
        raise RowsLeased(
            f"Nothing is there for {quoted(who)} yet. {why_nothing(serving)}\n"
            "Import the worklists that are out, or write one for a teammate or the expert."
        )
    # The order of the picks would hint at the rows' groups and scores, and that of a sorted pool at anything.
    leases = sorted(state.leases.hand_out(picks, who, worklist=True))
    random.Random(f"{state.ledger.plan.seed} {[lease.row for lease in leases]}").shuffle(leases)
    return leases


def _write_setup(state: State, target: Path) -> None:
    if (path := setup_path(target)) is not None:
        text = _SETUPS[target.suffix.lower()][1](state.desk.classes, state.guidelines).encode()
        if not path.is_file() or path.read_bytes() != text:
            with whole_file(path, replace=False, sources=[state.path]) as draft:
                draft.write_bytes(text)
