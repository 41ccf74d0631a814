"""The pool's rows with their labels, for other tools."""

from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from labeler.errors import InputError
from labeler.labeling.state import State
from labeler.tables.files import file_sha256, whole_file
from labeler.tables.table import as_typed, spelling_key
from labeler.tables.write import SUFFIXES, write_table
from store import Event, Kind

_CELLS_PER_CHUNK = 500_000


def export(state: State, audit: Path, out: str | Path | None, rows: str, overwrite: bool) -> pd.DataFrame:
    tables = {"labeled": _labeled, "all": _all, "answers": _answers}
    if rows not in tables:
        raise InputError(f"--rows cannot be {rows!r}. Choose from: {', '.join(tables)}.")
    target = None if out is None else check_target(state, audit, out, SUFFIXES)
    with state.reading():
        ours, plan = _with_blocks(state, tables[rows](state)), state.ledger.plan
        frame = beside(_pool_rows(state, ours.index.tolist()), ours.reset_index(drop=True))
    if target is not None:
        with whole_file(target, overwrite=overwrite, sources=[audit]) as draft:
            named = dict(zip(state.columns, frame.columns, strict=False))
            ids = [named[name] for name in (plan.id,) if name] + ["annotator", "audit_group"]
            numbers = [named[name] for name in (plan.score, *plan.helper) if name]
            write_table(frame, draft, target.suffix.lower(), ids, numbers)
    return frame


def check_target(state: State, audit: Path, out: str | Path, suffixes: Collection[str]) -> Path:
    """The path to write to, which is neither the audit nor the pool, under any name."""
    target = Path(out).expanduser()
    if target.is_file() and ((audit.exists() and target.samefile(audit)) or _is_pool(state, target)):
        raise InputError(f"{target} is the audit or its pool, and is left as it is. Choose another name.")
    if target.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell the format of {target}. Its name must end in {', '.join(suffixes)}.")
    return target


def _is_pool(state: State, path: Path) -> bool:
    return path.name == state.source.pool_name or file_sha256(path) == state.source.pool_sha256


def beside(pool: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """A column of the pool that has the name of one of ours gets `pool_` in front."""
    taken = set(map(spelling_key, [*pool.columns, *ours.columns]))
    renamed = {}
    for name in pool.columns:
        if spelling_key(name) in ours.columns:
            new = name
            while spelling_key(new) in taken:
                new = f"pool_{new}"
            taken.add(spelling_key(new))
            renamed[name] = new
    return pd.concat([pool.rename(columns=renamed), ours], axis="columns")


def _pool_rows(state: State, rows: Sequence[int]) -> pd.DataFrame:
    found = state.file.rows.read(rows, range(len(state.columns)))
    step = _CELLS_PER_CHUNK // len(state.columns)
    chunks = [
        pd.DataFrame(list(islice(found, step)), columns=range(len(state.columns) + 1), dtype="str")
        for _ in range(0, max(len(rows), 1), step)
    ]
    text = pd.concat(chunks, ignore_index=True)
    return pd.DataFrame({name: as_typed(text[at], kind) for at, (name, kind) in enumerate(state.columns.items(), 1)})


def _with_blocks(state: State, table: pd.DataFrame) -> pd.DataFrame:
    """Each row's group and prediction as the audit has them, after spellings were merged and the score was cut."""
    design = state.survey.design
    group, prediction, _ = np.unravel_index(design.cell[0, table.index.to_numpy(np.intp)], design.size.shape[1:])
    return table.assign(audit_group=pd.array(list(state.groups), "str").take(group), audit_prediction=prediction)


def _table(events: Sequence[Event]) -> pd.DataFrame:
    """Indexed by row."""
    return pd.DataFrame(
        {
            "label": pd.array([event.label for event in events], "Int64"),
            "annotator": pd.array([event.who for event in events], "str"),
            "labeled_at": pd.array([event.at for event in events], "str"),
        },
        index=np.array([event.row for event in events], np.intp),
    )


def _labeled(state: State) -> pd.DataFrame:
    counted = (state.ledger.state(row).counted for row in sorted(state.ledger.answered))
    table = _table([event for event in counted if event and event.label is not None]).astype({"label": int})
    return table.assign(weight=state.survey.weights(table.index.to_numpy()))


def _all(state: State) -> pd.DataFrame:
    table = _labeled(state).astype({"label": "Int64"}).reindex(range(state.survey.design.rows))
    return table.assign(probability=state.survey.probabilities())


def _answers(state: State) -> pd.DataFrame:
    ledger = state.ledger
    latest = {
        (event.row, event.who, event.kind): event for row in sorted(ledger.by_row) for event in ledger.by_row[row]
    }
    events = [event for event in latest.values() if event.kind != Kind.LATER]
    return _table(events).assign(
        kind=pd.array([event.kind for event in events], "str"),
        via=pd.array([event.via for event in events], "str"),
        note=pd.array([event.note for event in events], "str"),
        counts=[event.row is not None and ledger.state(event.row).counted is event for event in events],
    )
