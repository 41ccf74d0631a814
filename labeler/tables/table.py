"""A table as text, whatever format it came in."""

import json
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from labeler.errors import InputError
from labeler.printable import listing, quoted
from labeler.stats.arrays import Bools, Floats
from labeler.tables.keys import spelling_key

# The kinds of column that get their type back in an export, by what pandas infers. Any other is text.
_KINDS = {"integer": "integer", "floating": "number", "mixed-integer-float": "number", "boolean": "boolean"}


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    cells: pd.DataFrame  # text, or missing where the format has nulls; indexed by the row numbers that a user sees
    kinds: tuple[str, ...]
    notes: tuple[str, ...] = ()  # what reading it decided, such as which sheet

    def find(self, name: str) -> list[str]:
        return [column for column in self.cells.columns if spelling_key(column) == spelling_key(name)]

    def column(self, name: str, option: str) -> str:
        """The header's own spelling of the column that an option names."""
        match self.find(name):
            case [column]:
                return column
            case []:
                raise InputError(
                    f"{self.name} has no column {quoted(name)} for {option}.\n"
                    f"Its columns are {listing(self.cells.columns, 40)}."
                )
            case several:
                raise InputError(f"{option} {quoted(name)} matches the columns {listing(several)}. Rename one.")

    def text(self, column: str) -> "pd.Series[str]":
        return self.cells[column].fillna("")

    def refuse(self, column: str, wrong: Bools, problem: str, remedy: str) -> None:
        """Raise an error that names the wrong rows and their values, if there are any."""
        if wrong.any():
            shown = self.text(column)[wrong].head(8)
            rows = ", ".join(
                f"row {row} ({quoted(value) if value.strip() else 'blank'})" for row, value in shown.items()
            )
            more = f" and {wrong.sum() - len(shown):,} more" if wrong.sum() > len(shown) else ""
            raise InputError(f"In {self.name}, column {quoted(column)} {problem}: {rows}{more}.\n{remedy}")


def as_text(values: "pd.Series[Any]") -> "tuple[pd.Series[str], str]":
    """A typed column as text that loses nothing, and its kind."""
    inferred = pd.api.types.infer_dtype(values, skipna=True)
    kind = _KINDS.get(inferred, "text")
    if inferred == "string":
        return values.astype("str"), kind
    if values.dtype.kind == "f" and (size := values.dtype.itemsize) < 8:  # type: ignore[union-attr]
        values = pd.Series(_widened(values.to_numpy(f"f{size}", na_value=np.nan)), values.index)
    text = pd.Series([_cell_text(value) for value in values.tolist()], values.index, dtype="str").mask(values.isna())
    return text, kind if _fits(text.dropna(), inferred) else "text"


def _fits(text: "pd.Series[str]", inferred: str) -> bool:
    """Whether the column's type holds every value, in JSON too."""
    largest = {"integer": 2**63, "mixed-integer-float": 2**53}.get(inferred, math.inf)
    long = text[text.str.fullmatch(r"-?[0-9]{16,}")]
    return all(abs(int(integer)) < largest for integer in long) and not text.isin(["inf", "-inf"]).any()


def _widened(narrow: NDArray[Any]) -> Floats:
    """0.3 and not 0.30000001, which a threshold of 0.3 would tell apart."""
    return narrow.astype(str).astype(float)


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        if 1e16 <= abs(value) < 1e40:  # a long id, which `str` would give an exponent
            return np.format_float_positional(value, trim="-")
        return str(value).removesuffix(".0")
    if isinstance(value, list | dict | np.ndarray):
        return json.dumps(value, ensure_ascii=False, default=_json_value)
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def _json_value(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "f":
            return _widened(np.asarray(value)).tolist()
        return value.astype(str).tolist() if value.dtype.kind in "mM" else value.tolist()
    return _cell_text(value)


def as_typed(text: "pd.Series[Any]", kind: str) -> "pd.Series[Any]":
    """The inverse of `as_text`."""
    text = text.astype("str")
    if kind == "text":
        return text
    if kind == "boolean":
        return text.map({"True": True, "False": False}).astype("boolean")
    if kind == "integer":
        return text.astype("int64[pyarrow]").astype("Int64")
    return text.astype("float64[pyarrow]").astype("Float64")


def as_list(column: "pd.Series[Any]") -> list[Any]:
    """Python's own values, with None for those that are missing."""
    return (
        pa.array(column).to_numpy(zero_copy_only=False).tolist()
        if column.dtype == "str"
        else pa.array(column).to_pylist()
    )
