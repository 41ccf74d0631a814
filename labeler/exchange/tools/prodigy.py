"""Tasks for Prodigy's `choice` interface, which doccano reads too, and what `prodigy db-out` writes.

The formats are those of prodi.gy/docs/api-interfaces.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from labeler.errors import InputError
from labeler.exchange.choices import clicked_choices
from labeler.exchange.tools.tasks import Reply, Task, records, texts
from labeler.printable import listing
from labeler.tables import values
from labeler.tables.table import Table

_BUTTONS = {"accept": ("yes",), "reject": ("no",), "ignore": ()}
_OWN_KEYS = {"accept", "options", "_input_hash", "_task_hash", "_view_id", "_annotator_id", "_session_id"}
# A session that nobody named is called after the time at which the server started.
_UNNAMED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d$")


def write_tasks(tasks: Sequence[Task], path: Path, guidelines: str) -> None:
    item = tasks[0].item
    options = [{"id": choice, "text": choice} for choice in clicked_choices(item.classes)]
    shared = {"meta": {"question": item.question}, "options": options}
    # All in ASCII, since a reader may take U+2028 for the end of a line.
    path.write_text("".join(json.dumps(task.data() | shared) + "\n" for task in tasks), encoding="ascii")


def replies(table: Table) -> list[Reply] | None:
    """None for any other table."""
    columns = set(table.cells.columns)
    pressed = set(table.text("answer")) if "answer" in columns else set()
    has_signs = bool(columns & _OWN_KEYS) or ("ignore" in pressed and "label" not in columns)
    if not (pressed and pressed <= _BUTTONS.keys() and has_signs):
        return None
    tasks = list(records(table))
    claims = {task["label"] for _, task in tasks if "label" in task and not _is_choice(task)}
    if len(claims) > 1 or any(values.YES_NO.get(values.value_key(claim)) == 0 for claim in claims):
        raise InputError(
            f"In {table.name}, accept stands for {listing(sorted(claims))}, so it need not mean yes.\n"
            "Nothing was imported. Label with --view-id choice, or with one label that means yes."
        )
    return [_reply(line, task) for line, task in tasks]


def _is_choice(task: dict[str, str]) -> bool:
    return "accept" in task or task.get("_view_id") == "choice"


def _reply(line: int, task: dict[str, str]) -> Reply:
    """Beside a choice, reject says only that the task was bad."""
    chosen: tuple[str, ...] = _BUTTONS[task["answer"]]
    if _is_choice(task):
        chosen = texts(task.get("accept", "")) if task["answer"] == "accept" else ()
    session = task.get("_annotator_id") or task.get("_session_id", "")  # the dataset, a hyphen and the name
    account = "" if _UNNAMED_SESSION.search(session) else session.split("-", 1)[-1]
    return Reply(line, task, account, chosen, skipped=not chosen, order=line)
