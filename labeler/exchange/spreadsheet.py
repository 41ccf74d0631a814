"""A worklist as CSV or xlsx."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from labeler.exchange.choices import typed_choices
from labeler.exchange.export import beside
from labeler.exchange.tools.tasks import Task
from labeler.tables import xlsx
from labeler.tables.write import write_csv

_PARAGRAPH = 2500  # characters: about as many as a spreadsheet's tallest row shows


def write_as_csv(tasks: Sequence[Task], path: Path, guidelines: str) -> None:
    write_csv(_table(tasks), path, "utf-8-sig")  # the mark tells Excel that it is UTF-8


def write_as_xlsx(tasks: Sequence[Task], path: Path, guidelines: str) -> None:
    """The rows, with a drop-down for each answer, and a second sheet that says what to do."""
    table, item = _table(tasks), tasks[0].item
    choices = typed_choices(item.classes)
    answers = f"{'a class from the list' if item.classes else 'yes, no'}, or '{choices[-1]}' if you cannot tell"
    how = (
        f"Answer in the column `label` of the first sheet: {answers}. "
        "A row that you leave blank comes back later. You may add a `note`; leave `ticket` as it is."
    )
    with xlsx.workbook(path) as book:
        wrapped = [*table.columns[: len(item.fields)], "question"]
        sheet = xlsx.add_table(book, table, ids=table.columns, wrapped=wrapped)
        _add_guidelines(book, item.question, [how, "", *guidelines.splitlines()])
        at = list(table.columns).index("label")
        if item.classes:  # as text, so that a class such as 1-2 or 1.10 is not made a date or a number
            sheet.set_column(at, at, 30, book.add_format({"num_format": "@", "valign": "top"}))
        drop_down = {
            "validate": "list",
            "source": _add_choices(book, choices) if item.classes else choices,
            "input_message": f"Choose {answers}. The sheet Guidelines says more.",
            "show_error": False,  # other spellings are answers too
        }
        sheet.data_validation(1, at, len(table), at, drop_down)


def _table(tasks: Sequence[Task]) -> pd.DataFrame:
    shown = pd.DataFrame([task.item.fields for task in tasks], index=range(len(tasks)), dtype="str")
    ours = {
        "question": tasks[0].item.question,
        "label": "",
        "note": "",
        "id": [task.item.name for task in tasks],
        "annotator": tasks[0].holder,
        "ticket": [task.ticket for task in tasks],
    }
    return beside(shown, pd.DataFrame(ours, dtype="str"))


def _add_guidelines(book: Any, question: str, lines: Sequence[str]) -> None:
    sheet = book.add_worksheet("Guidelines")
    sheet.set_column(0, 0, 100, book.add_format({"text_wrap": True, "valign": "top"}))
    sheet.write_string(0, 0, question, book.add_format({"bold": True, "text_wrap": True}))
    parts = [line[start : start + _PARAGRAPH] for line in lines for start in range(0, len(line) + 1, _PARAGRAPH)]
    for number, part in enumerate(parts, 1):
        sheet.write_string(number, 0, part)


def _add_choices(book: Any, choices: Sequence[str]) -> str:
    """Returns their range. A list inside the drop-down itself holds only 255 characters, and no comma."""
    sheet = book.add_worksheet("Classes")
    sheet.set_column(0, 0, 50)
    for number, choice in enumerate(choices):
        sheet.write_string(number, 0, choice)
    return f"=Classes!$A$1:$A${len(choices)}"
