"""xlsx, as the person who saved it sees it."""

import re
import zipfile
from typing import IO

import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from labeler.errors import InputError
from labeler.printable import quoted
from labeler.tables import limits
from labeler.tables.header import TOP, below_header, find_header
from labeler.tables.request import Cells, Request, numbered

# The column and row of a cell that has more than a format.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)([0-9]+)"[^>]*+(?<!/)>')
# A grid up to this size is cheap, however empty. A larger one has to be filled to this share.
_SMALL_GRID, _LEAST_FILLED = 1_000_000, 0.02


def read_workbook(request: Request) -> Cells:
    """The first visible sheet that has the wanted columns."""
    _check_size(request)
    with request.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheets = [
            book.get_sheet_by_name(each.name, load_merged_cells=True)
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        ]
        if not sheets:
            return Cells(pd.DataFrame())
        sheet = max(sheets, key=lambda sheet: _fit(sheet, request))
        notes = (f"Read the sheet {quoted(sheet.name)}.",) if len(book.sheet_names) > 1 else ()
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = pd.DataFrame(
        [[cell.value if isinstance(cell, CellError) else cell for cell in row] for row in rows], dtype=object
    )
    cells = below_header(numbered(grid.mask(grid == "")), request.name, request.wanted)
    return Cells(_with_merged_cells(cells, sheet), notes)


def _fit(sheet: CalamineSheet, request: Request) -> tuple[int, bool]:
    top = [list(map(str, row)) for row in sheet.to_python(nrows=TOP)]
    return find_header(top, request.wanted)[1][0], bool(top)


def _with_merged_cells(cells: pd.DataFrame, sheet: CalamineSheet) -> pd.DataFrame:
    """A cell that is merged down several rows speaks for each. The file has its value only in the first."""
    grid = cells.to_numpy(object, copy=True)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        if top + 1 in cells.index and column < len(cells.columns):
            first = top + 1 - cells.index[0]
            grid[first : first + bottom - top + 1, column] = grid[first, column]
    return pd.DataFrame(grid, cells.index, cells.columns, dtype=object)


def _check_size(request: Request) -> None:
    with zipfile.ZipFile(request.path) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"{request.name} unzips to more than 1 GB, which is the limit. Save it as CSV.")
        for name in archive.namelist():
            if "worksheets/" in name:
                with archive.open(name) as xml:
                    _check_extent(xml, request.name)


def _check_extent(xml: IO[bytes], name: str) -> None:
    """calamine builds a dense grid out to the farthest cell, so one stray space can take gigabytes."""
    filled, last_row, columns, rest = 0, 0, set(), b""
    while block := xml.read(2**22):
        whole, bracket, after = (rest + block).rpartition(b"<")
        rest, found = bracket + after, _FILLED_CELL.findall(whole)
        filled += len(found)
        columns |= {column.decode() for column, _ in found}
        last_row = max([last_row, *(int(row) for _, row in found)])
    last_column = max(columns, key=_column_number, default="")
    if last_row * _column_number(last_column) > max(_SMALL_GRID, filled / _LEAST_FILLED):
        raise InputError(
            f"A sheet of {name} has stray cells far from its table, out to row {last_row:,} and column {last_column}.\n"
            "Delete the rows and columns past the table, or copy the table to a new workbook."
        )


def _column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - ord("A") + 1) for place, letter in enumerate(reversed(letters)))
