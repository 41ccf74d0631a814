"""What goes out to a tool for each row, and what comes back."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from labeler.labeling.items import Item
from labeler.tables.table import Table

ANYONE = "worklist"  # the holder of a worklist that was written for nobody in particular


@dataclass(frozen=True)
class Task:
    item: Item
    holder: str
    ticket: str

    def data(self) -> dict[str, str]:
        """Each tool hands these back in its export. Label Studio would overwrite a key called `annotator`."""
        return {"id": self.item.name, "text": self._text(), "holder": self.holder, "ticket": self.ticket}

    def _text(self) -> str:
        fields = self.item.fields
        parts = fields.values() if len(fields) == 1 else (f"{name}: {text}" for name, text in fields.items())
        return "\n\n".join(parts) or self.item.name  # doccano refuses an empty text


@dataclass(frozen=True)
class Reply:
    """What one of the tool's accounts did with one task."""

    line: int  # the task's place in the export
    data: Mapping[str, Any]
    account: str = ""
    chosen: tuple[str, ...] = ()
    skipped: bool = False
    note: str = ""
    order: float = 0  # grows with time, where the export says


def records(table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line's number, and its cells that are not blank."""
    cells = table.cells.fillna("")
    for line, row in zip(cells.index.tolist(), cells.to_numpy(object).tolist(), strict=True):
        yield line, {name: cell for name, cell in zip(cells.columns, row, strict=True) if cell}


def texts(cell: str) -> tuple[str, ...]:
    """The items of a JSON list, or else the cell itself."""
    try:
        items = json.loads(cell)
    except json.JSONDecodeError:
        items = None
    if isinstance(items, list):
        return tuple(map(str, items))
    return (cell,) if cell else ()
