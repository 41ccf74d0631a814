"""Workbooks, in which text stays text and only a number that reads the same becomes a number."""

import io
import tempfile
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from labeler.errors import InputError
from labeler.tables.table import as_list
from labeler.tables.values import NUMBER

# Numbers that a spreadsheet shows as they were written: not 007, 1.10, -0 or 1e5.
_PLAIN_NUMBER = r"0|-?[1-9][0-9]*|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]"
_DIGITS = 15  # that a spreadsheet keeps
_ROWS, CELL_UNITS = 1_048_575, 32_767  # a cell's limit is in UTF-16 units, of which an emoji takes two


@contextmanager
def workbook(path: Path) -> Iterator[Any]:
    """An xlsxwriter `Workbook`, saved when the block ends well. A failure is an `OSError`, and leaves nothing."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    zipped = io.BytesIO()  # a zip file that meets a full disk raises again when it is collected
    with tempfile.TemporaryDirectory(".part", ".fairlabel-", path.parent) as scratch:
        book = Workbook(
            zipped, {"constant_memory": True, "tmpdir": scratch, "nan_inf_to_errors": True, "use_zip64": True}
        )
        try:
            yield book
            book.close()
        except BaseException as error:
            cause = error.args[0] if isinstance(error, FileCreateError) else error
            traceback.clear_frames(cause.__traceback__)  # closes the zip file while its buffer is still open
            raise cause from None
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
    path.write_bytes(zipped.getbuffer())


def add_table(
    book: Any,
    frame: pd.DataFrame,
    *,
    ids: Collection[str] = (),
    numbers: Collection[str] = (),
    wrapped: Collection[str] = (),
) -> Any:
    """A new sheet. The columns in `ids` stay text, and those in `numbers` become numbers however they are written."""
    texts = [pd.Series(frame.columns, dtype="str"), *(text for _, text in frame.items() if text.dtype == "str")]
    if len(frame) > _ROWS or any(map(_overflows, texts)):
        raise InputError(f"xlsx holds {_ROWS:,} rows of {CELL_UNITS:,} characters a cell. Use .csv.")
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    for position, name in enumerate(frame.columns):
        # A format costs time in every cell, and only tall rows need one.
        look = book.add_format({"text_wrap": name in wrapped, "valign": "top"}) if wrapped else None
        sheet.set_column(position, position, 70 if name in wrapped else 16, look)
        sheet.write_string(0, position, name, book.add_format({"bold": True}))
    writers = {str: sheet.write_string, bool: sheet.write_boolean, int: sheet.write_number, float: sheet.write_number}
    columns = [
        as_list(column) if name in ids and column.dtype == "str" else _cells(column, name in numbers)
        for name, column in frame.items()
    ]
    for number, row in enumerate(zip(*columns, strict=True), 1):
        for position, cell in enumerate(row):
            if cell is not None and cell != "":
                writers[type(cell)](number, position, cell)
    return sheet


def _overflows(text: "pd.Series[str]") -> bool:
    long = text[text.str.len() > CELL_UNITS // 2]
    return any(len(cell.encode("utf-16-le")) > 2 * CELL_UNITS for cell in long)


def _cells(column: pd.Series, is_numbers: bool) -> list[object]:
    """A column of plain numbers becomes numbers, as does a negative one anywhere. Long integers become text."""
    if column.dtype != "str" and not pd.api.types.is_integer_dtype(column):
        return as_list(column)
    text = column.astype("str").fillna("")
    if is_numbers:
        numeric = text.str.fullmatch(NUMBER)
    else:
        digits = text.str.len() - text.str.startswith("-") - text.str.contains(".", regex=False)
        numeric = text.str.fullmatch(f"(?:{_PLAIN_NUMBER})") & (digits <= _DIGITS)
        if not (numeric | (text == "")).all():
            numeric &= text.str.startswith("-")
    return [float(cell) if number else cell for cell, number in zip(text.tolist(), numeric.tolist(), strict=True)]
