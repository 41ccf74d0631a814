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
    cells = text.iloc[:, 1:].set_axis(columns, axis="columns").set_axis(text.index + 1)
    return text[0], Table(state.source.pool_name, cells, tuple(state.columns[name] for name in columns))
