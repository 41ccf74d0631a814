"""doccano's labels, and its export of a text classification project: a zip with a file for each member."""

import json
from collections.abc import Sequence

from labeler.exchange.choices import clicked_choices
from labeler.exchange.tools.tasks import Reply, records, texts
from labeler.tables.table import Table

_SHARED = "all"  # the one file of a project whose members share their annotations


def labels(classes: Sequence[str], guidelines: str) -> str:
    """For the page Labels to import."""
    return json.dumps([{"text": choice} for choice in clicked_choices(classes)], indent=1) + "\n"


def replies(table: Table, member: str) -> list[Reply] | None:
    """`member` is the file's name inside the zip, if it came in one. None for any other table."""
    columns = set(table.cells.columns)
    if "label" not in columns:
        return None
    if not (member or {"holder", "Comments"} <= columns or table.text("label").str.fullmatch(r'\[(".*")?\]').all()):
        return None
    account = "" if member == _SHARED else member
    return [
        Reply(line, task, account, texts(task.get("label", "")), note=" ".join(texts(task.get("Comments", ""))))
        for line, task in records(table)
    ]
