"""One reader for each format. Each gives the cells under their header, indexed by row number, and judges none."""

import csv
import io
import json
import zipfile
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from labeler.errors import InputError
from labeler.tables import limits
from labeler.tables.header import TOP, below_header, find_header

_SEPARATORS = ",;\t|"
# The start of a text file that is searched for its header.
_TOP_CHARACTERS = 200_000
_CELLS_PER_CHUNK = 100_000


@dataclass(frozen=True)
class Request:
    path: Path
    encoding: str
    wanted: Collection[str]  # names that the header should hold
    on_progress: Callable[[float], None]


def read_delimited(request: Request) -> pd.DataFrame:
    limits.check_shape(_least_rows(request.path) - TOP, 0)
    others_limit = csv.field_size_limit(limits.CELL_CHARACTERS)
    try:
        with request.path.open(encoding=request.encoding, newline="") as file:
            start = file.read(_TOP_CHARACTERS)
        if "\0" in start[:10]:
            raise UnicodeError("UTF-16 without a byte-order mark decodes as text full of NULs")
        lines = io.StringIO(start, newline="").readlines()
        tops = {mark: list(islice(csv.reader(lines, delimiter=mark), TOP)) for mark in _SEPARATORS}
        separator = max(tops, key=lambda mark: find_header(tops[mark], request.wanted)[1])
        try:
            sheet = _sheet(request, separator, quoted=True)
        except _StrayQuote:
            if separator != "\t":
                raise
            sheet = _sheet(request, separator, quoted=False)  # in plain TSV a quote is only a character
    finally:
        csv.field_size_limit(others_limit)
    return below_header(sheet.fillna(""), request.path.name, request.wanted)


def _least_rows(path: Path) -> int:
    """The lines up to the first quote, which are quick to count, so that a file far too long is refused at once."""
    lines = 0
    with path.open("rb") as file:
        while lines <= 2 * limits.ROWS and (block := file.read(2**24)) and b'"' not in block:
            lines += block.count(b"\n")
    return lines


class _StrayQuote(InputError):
    """Read leniently, a stray quote would swallow the rows up to the next one."""


def _sheet(request: Request, separator: str, quoted: bool) -> pd.DataFrame:
    rows: list[tuple[str, ...]] = []
    chunks, cells, done = [], 0, 0
    with request.path.open("rb") as raw, io.TextIOWrapper(raw, request.encoding, newline="") as file:
        try:
            for row in csv.reader(
                file, delimiter=separator, strict=True, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
            ):
                rows.append(tuple(row))  # the garbage collector soon stops looking at a tuple of strings
                if (cells := cells + len(row) + 1) > _CELLS_PER_CHUNK:
                    chunks.append(_chunk(rows, done))
                    rows, cells, done = [], 0, done + len(rows)
                    request.on_progress(raw.tell() / request.path.stat().st_size)
        except csv.Error as error:
            place = f"Row {done + len(rows) + 1} of {request.path.name}"
            if "field limit" in str(error):
                raise InputError(
                    f"{place} has a cell past the limit of {limits.CELL_CHARACTERS:,} characters. Shorten it."
                ) from None
            raise _StrayQuote(
                f"{place} has a stray or unclosed quote. Put quotes around the whole cell, and double those inside it."
            ) from None
    return numbered(pd.concat([*chunks, _chunk(rows, done)]))


def _chunk(rows: list[tuple[str, ...]], done: int) -> pd.DataFrame:
    limits.check_shape(done + len(rows) - TOP, max(map(len, rows), default=0))
    return pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), index=range(len(rows)), dtype="str")


def read_workbook(request: Request) -> pd.DataFrame:
    """The first sheet that has the wanted columns."""
    from python_calamine import CalamineWorkbook

    with zipfile.ZipFile(request.path) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"{request.path.name} unzips to more than 1 GB, which is the limit. Save it as CSV.")
    with CalamineWorkbook.from_path(request.path) as book:
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
        tops = [[list(map(str, row)) for row in sheet.to_python(nrows=TOP)] for sheet in sheets]
        fits = [(find_header(top, request.wanted)[1][0], bool(top)) for top in tops]
        cells = pd.DataFrame(sheets[fits.index(max(fits))].to_python(skip_empty_area=False), dtype=object)
    return below_header(numbered(cells.mask(cells == "")), request.path.name, request.wanted)


def read_parquet(request: Request) -> pd.DataFrame:
    from pyarrow import parquet

    with parquet.ParquetFile(request.path) as file:
        limits.check_shape(file.metadata.num_rows, len(file.schema_arrow))
        return from_frame(file.read().to_pandas(integer_object_nulls=True))


def read_json_lines(request: Request) -> pd.DataFrame:
    records = {}
    with request.path.open(encoding=request.encoding) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                records[number] = _record(line, number, request.path.name)
                limits.check_shape(len(records), len(records[number]))
    limits.check_shape(0, len(set().union(*records.values())))
    return pd.DataFrame(list(records.values()), index=list(records), dtype=object)


def _record(line: str, number: int, name: str) -> dict[str, object]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError:
        record = None
    if not isinstance(record, dict):
        raise InputError(f"Line {number} of {name} is not a JSON object. JSON Lines has one object on each line.")
    return record


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A named index, such as the ids, is a column like any other."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return numbered(frame.reset_index(named) if named else frame)


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


READERS: dict[str, Callable[[Request], pd.DataFrame]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".xlsx": read_workbook,
    ".parquet": read_parquet,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
