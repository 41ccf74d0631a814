"""The pool's columns, read back from the audit file."""

from collections.abc import Sequence

import pandas as pd

from labeler.labeling.state import State
from labeler.tables.table import Table


def pool_columns(state: State, option: str = "", *names: str) -> list[str]:
    """These names as the pool's header spells them."""
    header = Table(state.source.pool_name, pd.DataFrame(columns=list(state.columns)), ())
    return [header.column(name, option) for name in names]


def stored_pool(state: State, columns: Sequence[str]) -> tuple["pd.Series[str]", Table]:
    """Every row's id, and these columns."""
    columns = list(dict.fromkeys(columns))
    chunks = state.file.rows.scan([list(state.columns).index(name) for name in columns])
    text = pd.concat([pd.DataFrame(dict(enumerate(chunk)), dtype="str") for chunk in chunks], ignore_index=True)
    return text[0], _table(state, text.iloc[:, 1:].set_axis(columns, axis="columns"))


def stored_ids(state: State) -> "pd.Series[str]":
    return pd.concat([pd.Series(ids, dtype="str") for ids in state.file.rows.ids()], ignore_index=True)


def stored_cells(state: State, columns: Sequence[str]) -> Table:
    """These columns of every row, without the ids."""
    columns = list(dict.fromkeys(columns))
    parts = state.file.rows.columns([list(state.columns).index(name) for name in columns]) if columns else [[]]
    frames = [pd.DataFrame(dict(zip(columns, part, strict=True)), dtype="str") for part in parts]
    return _table(state, pd.concat(frames, ignore_index=True))


def stored_rows(state: State, rows: Sequence[int]) -> Table:
    """Every column of these rows."""
    found = [cells for _, *cells in state.file.rows.read(rows, range(len(state.columns)))]
    return _table(state, pd.DataFrame(found, columns=list(state.columns), dtype="str"))


def _table(state: State, cells: pd.DataFrame) -> Table:
    kinds = tuple(state.columns[name] for name in cells.columns)
    return Table(state.source.pool_name, cells.set_axis(cells.index + 1), kinds)
