"""One writer for each format. No text becomes a formula in a spreadsheet."""

import json
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from labeler.errors import InputError
from labeler.tables.table import as_list
from labeler.tables.values import NUMBER

_FORMULA = r"(?s)(?:[\t\r]|\s*[=+\-@＝＋－＠]).*"
# Numbers that a spreadsheet shows as they were written: not 007, and not an id of 19 digits.
_PLAIN_NUMBER = r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE]-[0-9]{1,2})?"
_SHEET_ROWS, _SHEET_CHARACTERS = 1_048_575, 32_767


def _defused(text: "pd.Series[str]") -> "pd.Series[str]":
    risky = text.str.fullmatch(_FORMULA)
    return (
        text.mask(risky & ~text.str.replace(",", ".").str.fullmatch(f"{NUMBER}%?"), "'" + text) if risky.any() else text
    )


def write_csv(frame: pd.DataFrame, path: Path, encoding: str = "utf-8") -> None:
    safe = frame.apply(lambda column: _defused(column) if column.dtype == "str" else column) if len(frame) else frame
    header = _defused(pd.Series(frame.columns, dtype="str")).tolist()
    safe.to_csv(path, index=False, header=header, encoding=encoding, lineterminator="\r\n")


def write_json_lines(frame: pd.DataFrame, path: Path) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    names, columns = list(frame.columns), [as_list(frame[name]) for name in frame.columns]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(encode(dict(zip(names, row, strict=True))) + "\n" for row in zip(*columns, strict=True))


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    frame.to_parquet(path, index=False)


def write_xlsx(frame: pd.DataFrame, path: Path, wrapped: tuple[str, ...] = ()) -> None:
    from xlsxwriter import Workbook

    longest = max((text.str.len().fillna(0).max() for _, text in frame.items() if text.dtype == "str"), default=0)
    if len(frame) > _SHEET_ROWS or longest > _SHEET_CHARACTERS:
        raise InputError(f"xlsx holds {_SHEET_ROWS:,} rows of {_SHEET_CHARACTERS:,} characters a cell. Use .csv.")
    options = {"constant_memory": True, "tmpdir": path.parent, "nan_inf_to_errors": True}
    with path.open("wb") as file, Workbook(file, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for position, name in enumerate(frame.columns):
            # A format costs time in every cell, and only tall rows need one.
            look = book.add_format({"text_wrap": name in wrapped, "valign": "top"}) if wrapped else None
            sheet.set_column(position, position, 70 if name in wrapped else 16, look)
            sheet.write_string(0, position, name, book.add_format({"bold": True}))
        writers = {
            str: sheet.write_string,
            bool: sheet.write_boolean,
            int: sheet.write_number,
            float: sheet.write_number,
        }
        for number, row in enumerate(zip(*(_sheet_cells(frame[name]) for name in frame.columns), strict=True), 1):
            for position, cell in enumerate(row):
                if cell is not None and cell != "":
                    writers[type(cell)](number, position, cell)


def _sheet_cells(column: pd.Series) -> list[object]:
    """A column of numbers becomes numbers, as does a negative number anywhere. Long integers become text."""
    if column.dtype != "str" and not pd.api.types.is_integer_dtype(column):
        return as_list(column)
    text = column.astype("str").fillna("")
    numeric = text.str.fullmatch(_PLAIN_NUMBER)
    if not (numeric | (text == "")).all():
        numeric &= text.str.startswith("-")
    return [float(cell) if number else cell for cell, number in zip(text.tolist(), numeric.tolist(), strict=True)]


WRITERS: dict[str, Callable[[pd.DataFrame, Path], None]] = {
    ".csv": write_csv,
    ".jsonl": write_json_lines,
    ".parquet": write_parquet,
    ".xlsx": write_xlsx,
}
