"""From a file or a DataFrame to a `Table`: the step that all formats share."""

import codecs
import csv
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import ArrowException
from python_calamine import CalamineError

from labeler.errors import InputError
from labeler.printable import listing, one_line
from labeler.tables import limits
from labeler.tables.delimited import read_delimited
from labeler.tables.header import is_blank
from labeler.tables.parquet import read_parquet
from labeler.tables.records import nested_field, read_json
from labeler.tables.request import Cells, Request, from_frame
from labeler.tables.table import Table, as_text
from labeler.tables.workbook import read_workbook

Tabular = str | Path | pd.DataFrame
_UNNAMED = re.compile(r"\s*|Unnamed: \d+")
Reader = Callable[[Request], Cells]
_TEXT_READERS: dict[str, Reader] = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_delimited),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
}
_READERS: dict[str, Reader] = {
    **_TEXT_READERS,
    ".xlsx": read_workbook,
    ".parquet": read_parquet,
}
# What the libraries raise for a file that is damaged, or is not what its name says.
_DAMAGED = (
    ValueError,
    OverflowError,
    EOFError,
    csv.Error,
    zlib.error,
    zipfile.BadZipFile,
    ArrowException,
    CalamineError,
)


def read_table(
    source: Tabular,
    encoding: str | None = None,
    wanted: Collection[str] = (),
    on_progress: Callable[[float], None] = lambda share: None,
) -> Table:
    """`wanted` holds names that the header should have, which tells it from a title above it.

    One that names a nested field, such as `out.score`, becomes a column.
    """
    if not isinstance(source, Tabular):
        raise InputError(f"A table is a path or a pandas DataFrame, not a {type(source).__name__}.")
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else _name(Path(source))
    try:
        if isinstance(source, pd.DataFrame):
            return _with_fields(_tidy(from_frame(source), name), wanted)
        path = Path(source).expanduser()
        cells = _reader(path, name)(Request(path, name, _codec(encoding), wanted, on_progress))
        return _with_fields(_tidy(cells, name), wanted)
    except InputError:
        raise
    except UnicodeEncodeError as error:
        raise InputError(
            f"{name} holds half of a character, {error.object[error.start]!a}, as a cut-off emoji leaves. Remove it."
        ) from None
    except UnicodeError:
        raise InputError(
            f"{name} is not {encoding or 'UTF-8'} text. Name its encoding with --encoding,\n"
            "such as --encoding windows-1252 (Excel's CSV) or --encoding utf-16 (Excel's Unicode text)."
        ) from None
    except RecursionError:
        raise InputError(f"{name} has a value that is nested too deeply to read. Flatten or remove it.") from None
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}. Check the path.") from None
    except _DAMAGED as error:
        raise InputError(
            f"Cannot read {name}: {one_line(str(error), 200)}\n"
            "Check that it is whole, and that its extension fits its format."
        ) from None


def _name(path: Path) -> str:
    """A file's name is bytes, which need not be text."""
    return one_line(os.fsencode(path.name or path).decode(errors="replace"), 120)


def _reader(path: Path, name: str) -> Reader:
    path.stat()
    if path.is_dir():
        return read_parquet
    suffix = path.suffix.lower()
    reader = _TEXT_READERS.get(Path(path.stem).suffix.lower()) if suffix == ".gz" else _READERS.get(suffix)
    if reader is None:
        raise InputError(
            f"Cannot tell the format of {name}. Its name must end in {', '.join(_READERS)}; text may add .gz."
        )
    return reader


def _codec(encoding: str | None) -> str:
    try:
        "".encode(encoding or "utf-8")
        name = codecs.lookup(encoding or "utf-8").name
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is unknown. Try windows-1252 or utf-16.") from None
    return "utf-8-sig" if name == "utf-8" else name


def _with_fields(table: Table, wanted: Collection[str]) -> Table:
    for name in wanted:
        if not table.find(name) and (field := nested_field(table.cells, name)) is not None:
            text, kind = as_text(field)
            cells = pd.concat([table.cells, text.rename(name)], axis="columns")
            table = replace(table, cells=cells, kinds=(*table.kinds, kind))
    return table


def _tidy(read: Cells, name: str) -> Table:
    """Everything as text, without empty rows, empty unnamed columns, exact repeats of a column or pandas' index."""
    frame = read.frame
    limits.check_shape(len(frame), 0)
    names = [str(column) for column in frame.columns]
    limits.check_shape(0, sum(not _UNNAMED.fullmatch(column) for column in names))
    columns: list[pd.Series[str]] = []
    kinds, empty = [], np.ones(len(frame), bool)
    for position, column in enumerate(names):
        text, kind = as_text(frame.iloc[:, position])
        blank = is_blank(text).to_numpy()
        if _UNNAMED.fullmatch(column):
            if blank.all() or (not columns and text[~blank].str.isdigit().all()):
                continue
            column = f"column {position + 1}"
        if any(other.name == column and other.equals(text) for other in columns):
            continue
        columns.append(text.rename(column))
        kinds.append(kind)
        empty &= blank
    if repeated := [column for column, count in Counter(str(text.name) for text in columns).items() if count > 1]:
        raise InputError(f"{name} has more than one column named {listing(repeated)}. Rename or remove one.")
    if empty.all():
        raise InputError(f"{name} is empty: it has no rows under a header. Check that it is the right file.")
    cells = pd.concat(columns, axis="columns")
    table = Table(name, cells[~empty] if empty.any() else cells, tuple(kinds), read.notes)
    for column in table.cells.columns:
        too_long = (table.cells[column].str.len() > limits.CELL_CHARACTERS).to_numpy()
        table.refuse(column, too_long, f"is past the limit of {limits.CELL_CHARACTERS:,} characters", "Shorten it.")
    return table
