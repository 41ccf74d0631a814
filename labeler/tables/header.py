"""Where the table is in a grid of cells: below any title, and between any unnamed columns."""

from collections.abc import Collection, Sequence
from statistics import median

import pandas as pd

from labeler.errors import InputError
from labeler.tables.keys import spelling_key

# A header is looked for in this many rows.
TOP = 50


def find_header(top: Sequence[Sequence[str]], wanted: Collection[str]) -> tuple[int, tuple[int, int]]:
    """The header's index, and how well it fits: the wanted names in it, and its names.

    It is the first row with the most wanted names or, failing that, the first that is about as full as the others.
    """
    names = [[spelling_key(cell[:200]) for cell in row if cell.strip()] for row in top]
    if not any(names):
        return 0, (0, 0)
    keys = set(map(spelling_key, wanted))
    found = [len(keys.intersection(row)) if len(row) > 1 else 0 for row in names]
    usual = median(len(row) for row in names if row)
    full = [len(row) >= max(usual - 1, min(usual, 2)) for row in names]
    index = found.index(max(found)) if any(found) else full.index(True)
    return index, (found[index], len(names[index]))


def below_header(grid: pd.DataFrame, name: str, wanted: Collection[str]) -> pd.DataFrame:
    """The rows under the header, with its names. `grid` is indexed by row number."""
    if grid.empty:
        return pd.DataFrame()
    top = grid.head(TOP).fillna("").astype("str").to_numpy().tolist()
    index, _ = find_header(top, wanted)
    header, body = top[index], grid.iloc[index + 1 :]
    named = [position for position, cell in enumerate(header) if cell.strip()]
    for position in range(max(named, default=-1) + 1, len(header)):
        stray = body.index[~is_blank(body.iloc[:, position])]
        if len(stray):
            raise too_many_cells(stray[0], name)
    return body.set_axis(header, axis="columns")


def too_many_cells(row: int, name: str) -> InputError:
    return InputError(
        f"Row {row} of {name} has more cells than the header has names.\n"
        "Put quotes around text that holds the separator, or name the column."
    )


def is_blank(column: pd.Series) -> "pd.Series[bool]":
    return column.isna() | (column.astype("str").str.strip() == "")
