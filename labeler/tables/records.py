"""JSON: an object on each line, or one array of objects. And the fields inside such objects."""

import io
import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from labeler.errors import InputError
from labeler.tables import limits
from labeler.tables.keys import spelling_key
from labeler.tables.request import Cells, Request


def read_json(request: Request) -> Cells:
    if ".json" not in map(str.lower, request.path.suffixes):  # an array may spread a row over many lines
        request.check_lines(quoted=False)
    text, records = request.text().rstrip(), {}
    is_array = text.lstrip().startswith("[")
    if not is_array:
        limits.check_shape(text.count("}\n"), 0)
    for number, record in enumerate(json.loads(text), 1) if is_array else _lines(text):
        if not isinstance(record, dict):
            raise InputError(
                f"{'Item' if is_array else 'Line'} {number} of {request.name} is not a JSON object. "
                "Write one object on each line, or one array of objects."
            )
        records[number] = record
        limits.check_shape(len(records), len(record))
    limits.check_shape(0, len(set().union(*records.values())))
    return Cells(pd.DataFrame(list(records.values()), index=list(records), dtype=object))


def _lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8"), 1):
        if line.strip():
            yield number, _parsed(line)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError:
        return None


def nested_field(cells: pd.DataFrame, name: str) -> "pd.Series[Any] | None":
    """`out.score` is the field `score` of the JSON in the column `out`, and `out.0` is the first item of a list."""
    for column in cells.columns:
        if spelling_key(name).startswith(f"{spelling_key(column)}."):
            steps = name.split(".")[column.count(".") + 1 :]
            found = [_inside(_parsed(cell), steps) for cell in cells[column].fillna("null").tolist()]
            if any(value is not None for value in found):
                return pd.Series(found, cells.index, dtype=object)
    return None


def _inside(value: Any, steps: list[str]) -> Any:
    for step in steps:
        if isinstance(value, list):
            value = {str(place): item for place, item in enumerate(value)}
        value = value.get(step) if isinstance(value, dict) else None
    return value
