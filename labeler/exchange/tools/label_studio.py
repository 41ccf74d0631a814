"""Label Studio's tasks, labeling config and exports. The formats are those of labelstud.io/guide/task_format."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from labeler.errors import InputError
from labeler.exchange.choices import clicked_choices
from labeler.exchange.tools.tasks import Reply, Task, records
from labeler.printable import printable
from labeler.tables.table import Table

_BUTTONS = 10  # more choices than this go in a list that can be searched


def write_tasks(tasks: Sequence[Task], path: Path, guidelines: str) -> None:
    shared = {"question": tasks[0].item.question} | ({"guidelines": guidelines} if guidelines else {})
    listed = [{"data": task.data() | shared} for task in tasks]
    path.write_text(json.dumps(listed, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def config(classes: Sequence[str], guidelines: str) -> str:
    """The question and the guidelines are in the tasks, so the classes are the only text of the user's in here."""
    view, add = ElementTree.Element("View"), ElementTree.SubElement
    add(view, "Text", name="text", value="$text")
    add(view, "Header", value="$question")
    choices = clicked_choices(classes)
    layout = "vertical" if len(choices) <= _BUTTONS else "select"
    group = add(view, "Choices", name="label", toName="text", choice="single", required="true", layout=layout)
    for choice in choices:
        add(group, "Choice", value=as_shown(choice))
    add(view, "TextArea", name="note", toName="text", placeholder="A note, if you like", maxSubmissions="1")
    if guidelines:
        add(add(add(view, "Collapse"), "Panel", value="Guidelines"), "Text", name="guidelines", value="$guidelines")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode") + "\n"


def as_shown(choice: str) -> str:
    """XML cannot hold control characters, and Label Studio reads `$name` as a variable."""
    return " ".join(printable(choice).split()).replace("$", "＄")


def replies(table: Table) -> list[Reply] | None:
    """Of the export formats JSON, JSON-MIN, CSV and TSV. None for any other table."""
    columns = set(table.cells.columns)
    if {"annotation_id", "annotator", "lead_time"} <= columns:
        return _flat_replies(table)
    if not {"data", "annotations"} <= columns or "label" in columns:
        return None
    try:
        return [reply for line, task in records(table) for reply in _task_replies(line, task)]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{table.name} has `data` and `annotations`, but not as Label Studio writes them.\n"
            "Export the project again as JSON, or name the column of answers with --label."
        ) from None


def _task_replies(line: int, task: dict[str, str]) -> Iterator[Reply]:
    data, annotations = dict(json.loads(task["data"])), json.loads(task.get("annotations", "[]"))
    if not annotations:
        yield Reply(line, data)
    for each in annotations:
        skipped = bool(each.get("was_cancelled"))
        values = [] if skipped else [result["value"] for result in each.get("result") or ()]
        chosen = tuple(str(choice) for value in values for choice in value.get("choices", ()))
        note = " ".join(text for value in values if isinstance(value.get("text"), list) for text in value["text"])
        yield Reply(line, data, _account(each.get("completed_by")), chosen, skipped, note, float(each.get("id") or 0))


def _flat_replies(table: Table) -> list[Reply]:
    if "ticket" not in table.cells.columns:
        raise InputError(
            f"In {table.name}, Label Studio has put its own numbers in the place of the rows' ids.\n"
            "Export the project as JSON, which keeps the ids."
        )
    return [
        Reply(
            line,
            task,
            _account(task.get("annotator")),
            (task["label"],) if "label" in task else (),
            note=task.get("note", ""),
            order=int(task["annotation_id"]) if task.get("annotation_id", "").isdecimal() else 0,
        )
        for line, task in records(table)
    ]


def _account(user: Any) -> str:
    """An export gives the account's number, its email address, or both."""
    if isinstance(user, dict):
        user = user.get("email") or user.get("id")
    if user is None:
        return ""
    return f"user {user}" if str(user).isdecimal() else str(user)
