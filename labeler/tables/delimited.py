"""CSV and TSV."""

import csv
import io
import re
from itertools import islice

import pandas as pd

from labeler.errors import InputError
from labeler.tables import limits
from labeler.tables.header import TOP, below_header, find_header, too_many_cells
from labeler.tables.quotes import row_of_stray_quote
from labeler.tables.request import Cells, Request, numbered

_SEPARATORS = ",;\t|"
# The start of the file that is searched for its header. The csv module refuses a cell of 131,072 characters.
_TOP_CHARACTERS = 131_000
_CELLS_PER_CHUNK = 500_000


def read_delimited(request: Request) -> Cells:
    request.check_lines(quoted=True, spare=TOP)
    text = request.text()
    lines = io.StringIO(text[:_TOP_CHARACTERS], newline="").readlines()
    tops = {mark: list(islice(csv.reader(lines, delimiter=mark), TOP)) for mark in _SEPARATORS}
    separator = max(tops, key=lambda mark: find_header(tops[mark], request.wanted)[1])
    top = tops[separator]
    if not top:
        return Cells(pd.DataFrame())
    header = top[find_header(top, request.wanted)[0]]
    width = max(map(len, top))
    limits.check_shape(0, width)
    content = text.encode()
    del text
    stray = row_of_stray_quote(content, separator.encode(), len(header))
    if stray is not None and separator != "\t":
        raise InputError(
            f"Row {stray} of {request.name} has a stray or unclosed quote. "
            "Put quotes around the whole cell, and double those inside it."
        )
    # Plain TSV has no quoting, but spreadsheets and pandas quote it anyway.
    grid = _grid(request, content, separator, width, quoted=stray is None)
    return Cells(below_header(grid, request.name, request.wanted))


def _grid(request: Request, content: bytes, separator: str, width: int, quoted: bool) -> pd.DataFrame:
    file, chunks, rows = io.BytesIO(content), [], 0
    try:
        with pd.read_csv(
            file,
            sep=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            header=None,
            names=range(width + 1),  # a later row may end in a separator
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            chunksize=_CELLS_PER_CHUNK // (width + 1),
        ) as reader:
            for chunk in reader:
                chunks.append(chunk)
                rows += len(chunk)
                limits.check_shape(rows - TOP, 0)
                request.on_progress(file.tell() / len(content))
    except pd.errors.ParserError as error:
        if long := re.search(r"fields in line (\d+)", str(error)):
            raise too_many_cells(int(long[1]), request.name) from None
        raise
    return numbered(pd.concat(chunks))
