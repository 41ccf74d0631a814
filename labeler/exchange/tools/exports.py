"""From a tool's export to a plain table of answers, like a filled worklist."""

import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
import pandas as pd

from labeler.errors import InputError
from labeler.exchange.tickets import Ticket, redeem
from labeler.exchange.tools import doccano, label_studio, prodigy
from labeler.exchange.tools.tasks import ANYONE, Reply
from labeler.labeling.state import State
from labeler.printable import one_line
from labeler.tables import limits
from labeler.tables.read import Tabular, read_table
from labeler.tables.table import Table
from store import Kind


class File(NamedTuple):
    table: Table
    member: str = ""  # its name inside a zip, without the extension


def read_files(source: Tabular, encoding: str | None, wanted: Collection[str]) -> list[File]:
    """One, unless it is doccano's zip."""
    if not isinstance(source, str | Path) or Path(source).suffix.lower() != ".zip":
        return [File(read_table(source, encoding, wanted))]
    path, files = Path(source).expanduser(), []
    name = one_line(path.name, 120)
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
                raise InputError(f"{name} unzips to more than 1 GB, which is the limit.")
            for part in sorted(archive.namelist()):
                inner = PurePosixPath(part)
                if inner.suffix in (".jsonl", ".json", ".csv") and not inner.name.startswith("."):
                    text = archive.read(part)
                    if text.strip() not in (b"", b"[]"):  # a member who approved nothing
                        table = read_table(archive.extract(part, folder), encoding, wanted)
                        files.append(File(replace(table, name=name), inner.stem))
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"Cannot read {name}: {one_line(str(error), 200)}. Check that it is there, and whole."
        ) from None
    if not files or not all("label" in file.table.cells.columns for file in files):
        raise InputError(f"{name} is not doccano's export of a text classification project. Unzip it first.")
    return files


def tool_answers(files: Sequence[File], label: str | None) -> list[Reply] | None:
    """None unless a tool wrote them. With `label`, a file is read as the plain table that it is."""
    table, member = files[0]
    if member:
        return [reply for file in files for reply in doccano.replies(*file) or ()]
    if label is not None:
        return None
    return label_studio.replies(table) or prodigy.replies(table) or doccano.replies(table, "")


def answer_table(state: State, name: str, replies: Sequence[Reply]) -> Table:
    """A line for each task and account, of the worklists that somebody has begun."""
    by_worklist: dict[str, list[Reply]] = defaultdict(list)
    for reply in sorted(replies, key=lambda reply: reply.order):
        by_worklist[_ticket(state, reply).worklist].append(reply)
    begun = [each for each in by_worklist.values() if any(reply.chosen or reply.skipped for reply in each)]
    if not begun:
        raise InputError(f"{name} has no answers yet. Export it again when the tasks are done.")
    owners = [_owner(state, each) for each in begun]
    known_as = {account: holder for owner in owners for account, holder in owner.items() if account}
    lines: dict[tuple[str, int | str], tuple[Reply, str]] = {}
    for worklist, owner in zip(begun, owners, strict=True):
        # The last answer of an account stands, and a skip does not take it back.
        for reply in sorted(worklist, key=lambda reply: bool(reply.chosen)):
            account = reply.account if reply.chosen or reply.skipped else next(iter(owner), "")
            who = (known_as | owner).get(account, account) or str(
                reply.data.get("holder") or reply.data.get("annotator", "")
            )
            lines[who, str(reply.data.get("ticket", "")) or reply.line] = reply, who
    return _table(state, name, sorted(lines.values(), key=lambda each: (each[0].order, each[0].line)))


def _ticket(state: State, reply: Reply) -> Ticket:
    return redeem(state, str(reply.data.get("ticket", "")))


def _owner(state: State, worklist: Sequence[Reply]) -> dict[str, str]:
    """The account that is the worklist's holder, if one is, with that name.

    It is the only one that answered, or the one that was the only one at an earlier import.
    """
    holder = str(worklist[0].data.get("holder", ANYONE))
    if holder == ANYONE:
        return {}
    answers = [reply for reply in worklist if reply.chosen] or [reply for reply in worklist if reply.skipped]
    accounts = list(dict.fromkeys(reply.account for reply in answers))
    if len(accounts) == 1:
        return {accounts[0]: holder}
    imported = {
        ticket.row
        for ticket in (_ticket(state, reply) for reply in answers)
        for event in state.ledger.by_row.get(ticket.row, ())
        if (event.who, event.kind, event.via) == (holder, Kind.ANSWER, "import") and event.number > ticket.since
    }
    if not imported or holder.casefold() in map(str.casefold, accounts):
        return {}
    return {next(reply.account for reply in answers if _ticket(state, reply).row in imported): holder}


def _table(state: State, name: str, lines: Sequence[tuple[Reply, str]]) -> Table:
    classes = {label_studio.as_shown(each): each for each in state.desk.classes}
    keys = [key for key in {"id", "ticket", state.ledger.plan.id} if key and any(key in each.data for each, _ in lines)]
    cells = [
        {key: str(reply.data.get(key, "")) for key in sorted(keys)}
        | {"label": ", ".join(classes.get(each, each) for each in reply.chosen), "annotator": who, "note": reply.note}
        for reply, who in lines
    ]
    frame = pd.DataFrame(cells, index=[reply.line for reply, _ in lines], dtype="str")
    table = Table(name, frame, ("text",) * len(frame.columns))
    several = np.array([len(reply.chosen) > 1 for reply, _ in lines])
    table.refuse("label", several, "has more than one choice", "Nothing was imported. Keep one, and export again.")
    return table
