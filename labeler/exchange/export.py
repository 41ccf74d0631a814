"""The pool's rows with their labels, for other tools."""

from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from labeler.errors import InputError
from labeler.labeling.desk import Desk
from labeler.labeling.state import State
from labeler.labeling.votes import RowState
from labeler.results.explained.errors import wrong_rows
from labeler.stats.arrays import Ints
from labeler.tables.files import file_sha256, whole_file
from labeler.tables.keys import spelling_key
from labeler.tables.table import as_typed
from labeler.tables.write import SUFFIXES, write_table
from store import Event

_CELLS_PER_CHUNK = 500_000


def export(state: State, out: str | Path | None, rows: str, model: str | None, overwrite: bool) -> pd.DataFrame:
    tables = {"labeled": _labeled, "all": _all, "answers": _answers, "errors": _errors}
    if rows not in tables:
        raise InputError(f"--rows cannot be {rows!r}. Choose from: {', '.join(tables)}.")
    target = None if out is None else check_target(state, out, SUFFIXES)
    with state.reading():
        model, plan = state.desk.named(model), state.ledger.plan
        ours = _with_models(state, tables[rows](state, model), model)
        frame = beside(_pool_rows(state, ours.index.tolist()), ours.reset_index(drop=True))
    if target is not None:
        with whole_file(target, overwrite=overwrite, sources=[state.path]) as draft:
            named = dict(zip(state.columns, frame.columns, strict=False))
            ids = [named[name] for name in (plan.id,) if name] + ["annotator", "audit_group"]
            numbers = [named[name] for name in (plan.score, *plan.helper) if name]
            write_table(frame, draft, target.suffix.lower(), ids, numbers)
    return frame


def check_target(state: State, out: str | Path, suffixes: Collection[str]) -> Path:
    """The path to write to, which is neither the audit nor the pool, under any name."""
    target = Path(out).expanduser()
    if target.is_file() and ((state.path.exists() and target.samefile(state.path)) or _is_pool(state, target)):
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


def _with_models(state: State, table: pd.DataFrame, model: str) -> pd.DataFrame:
    """Each row's group and predictions as the audit has them, after spellings were merged and scores were cut."""
    desk, rows = state.desk, table.index.to_numpy(np.intp)
    columns = {"audit_group": _groups(desk, rows), "audit_prediction": _predictions(state, model, rows)}
    for name in desk.models if len(desk.models) > 1 else ():
        if desk.models[name].source is not None and (score := state.stored.score(name)) is not None:
            columns[f"{name}_score"] = score[rows]
        columns[f"{name}_prediction"] = _predictions(state, name, rows)
    return table.assign(**columns)


def _groups(desk: Desk, rows: Ints) -> Any:
    cells = desk.cut_of(desk.latest).cells
    if not desk.ledger.plan.tags:
        return pd.array(list(desk.groupings[0]), "str").take(cells[0].group_of(rows))
    packed = np.packbits([each.group_of(rows) == 1 for each in cells], axis=0)  # eight tags to a byte sort faster
    distinct, index = np.unique(packed, axis=1, return_inverse=True)
    sets = np.unpackbits(distinct, axis=0)
    return pd.array([";".join(desk.groupings[tag][1] for tag in np.flatnonzero(each)) for each in sets.T], "str").take(
        index
    )


def _predictions(state: State, model: str, rows: Ints) -> Any:
    if (predicted := state.stored.predicted_class(model)) is not None:
        return pd.array(list(state.desk.classes), "str").take(predicted[rows])
    return state.desk.cut_of(model).cells[0].side_of(rows).astype(np.int64)


def _table(state: State, events: Sequence[Event]) -> pd.DataFrame:
    """Indexed by row."""
    labels = [event.label for event in events]
    return pd.DataFrame(
        {
            "label": pd.array([None if at is None else state.desk.classes[at] for at in labels], "str")
            if state.desk.classes
            else pd.array(labels, "Int64"),
            "annotator": pd.array([event.who for event in events], "str"),
            "labeled_at": pd.array([event.at for event in events], "str"),
        },
        index=np.array([event.row for event in events], np.intp),
    )


def _labeled(state: State, model: str) -> pd.DataFrame:
    estimate = state.desk.survey.estimate_of(state.desk.own_questions(model)[0])
    answers = estimate.answers
    outcomes = [
        outcome for row in answers.rows[answers.labeled].tolist() if (outcome := state.ledger.state(row).outcome)
    ]
    table = _table(state, [outcome.counted for outcome in outcomes if outcome.counted])
    return table.astype({} if state.desk.classes else {"label": int}).assign(
        weight=estimate.as_given(answers.label).sample.weights,
        chance=estimate.chance[answers.labeled],
        established=pd.array([outcome.established for outcome in outcomes], "str"),
    )


def _errors(state: State, model: str) -> pd.DataFrame:
    return _labeled(state, model).loc[wrong_rows(state, model)]


def _all(state: State, model: str) -> pd.DataFrame:
    table = (
        _labeled(state, model).astype({} if state.desk.classes else {"label": "Int64"}).reindex(range(state.desk.rows))
    )
    for row in state.ledger.answered.keys() - set(table.index[table["label"].notna()]):
        if (outcome := state.ledger.state(row).outcome) is not None:
            table.loc[row, "established"] = outcome.established
    return table


def _answers(state: State, model: str) -> pd.DataFrame:
    """Each person's answers that stand, a withdrawn person's too."""
    ledger = state.ledger
    states = (RowState.of(ledger.by_row[row], ()) for row in sorted(ledger.by_row))
    events = [event for each in states for event in (*each.votes, each.decision) if event]
    return _table(state, events).assign(
        kind=pd.array([event.kind for event in events], "str"),
        via=pd.array([event.via for event in events], "str"),
        note=pd.array([event.note for event in events], "str"),
        counts=[ledger.state(event.about).counted is event for event in events],
    )
