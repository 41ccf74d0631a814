"""From a file or a DataFrame to a `Table`: the step that all formats share."""

import codecs
import csv
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np
import pandas as pd
from pyarrow import ArrowException
from python_calamine import CalamineError

from labeler.errors import InputError
from labeler.printable import listing, one_line
from labeler.tables import limits
from labeler.tables.formats import READERS, Request, from_frame
from labeler.tables.header import is_blank
from labeler.tables.table import Table, as_text

Tabular = str | Path | pd.DataFrame
_UNNAMED = re.compile(r"\s*|Unnamed: \d+")


def read_table(
    source: Tabular,
    encoding: str | None = None,
    wanted: Collection[str] = (),
    on_progress: Callable[[float], None] = lambda share: None,
) -> Table:
    """`wanted` holds names that the header should have, which tells it from a title above it."""
    if not isinstance(source, Tabular):
        raise InputError(f"A table is a path or a pandas DataFrame, not a {type(source).__name__}.")
    name = "the DataFrame" if isinstance(source, pd.DataFrame) else one_line(Path(source).name, 120)
    try:
        if isinstance(source, pd.DataFrame):
            return _tidy(from_frame(source), name)
        path = Path(source).expanduser()
        return _tidy(_reader(path)(Request(path, _codec(encoding), wanted, on_progress)), name)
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
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror or error}. Check the path.") from None
    except (ValueError, csv.Error, zipfile.BadZipFile, ArrowException, CalamineError) as error:
        raise InputError(
            f"Cannot read {name}: {one_line(str(error), 200)}\n"
            "Check that it is whole, and that its extension fits its format."
        ) from None


def _reader(path: Path) -> Callable[[Request], pd.DataFrame]:
    path.stat()
    if path.suffix.lower() not in READERS:
        raise InputError(f"Cannot tell the format of {path.name}. Its name must end in {', '.join(READERS)}.")
    return READERS[path.suffix.lower()]


def _codec(encoding: str | None) -> str:
    try:
        "".encode(encoding or "utf-8")
        name = codecs.lookup(encoding or "utf-8").name
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is unknown. Try windows-1252 or utf-16.") from None
    return "utf-8-sig" if name == "utf-8" else name


def _tidy(frame: pd.DataFrame, name: str) -> Table:
    """Everything as text, without empty rows, empty unnamed columns or pandas' index."""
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
        columns.append(text.rename(column))
        kinds.append(kind)
        empty &= blank
    if repeated := [column for column, count in Counter(str(text.name) for text in columns).items() if count > 1]:
        raise InputError(f"{name} has more than one column named {listing(repeated)}. Rename or remove one.")
    if empty.all():
        raise InputError(f"{name} is empty: it has no rows under a header. Check that it is the right file.")
    cells = pd.concat(columns, axis="columns")
    table = Table(name, cells[~empty] if empty.any() else cells, tuple(kinds))
    for column in table.cells.columns:
        too_long = (table.cells[column].str.len() > limits.CELL_CHARACTERS).to_numpy()
        table.refuse(column, too_long, f"is past the limit of {limits.CELL_CHARACTERS:,} characters", "Shorten it.")
    return table
