"""A table read as a pool: its ids, groups, scores and predictions, and the plan with its blanks filled in."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from labeler.errors import InputError
from labeler.plan import Plan, check_tolerance
from labeler.pool.blinding import free_text_columns
from labeler.pool.groups import Groups
from labeler.pool.leaving_out import leave_out
from labeler.pool.source import Source
from labeler.printable import listing, quoted
from labeler.stats.arrays import Bools, Floats
from labeler.stats.design import Design
from labeler.tables import values
from labeler.tables.files import file_sha256
from labeler.tables.read import Tabular, read_table
from labeler.tables.table import Table


@dataclass(frozen=True, eq=False)
class Pool:
    plan: Plan
    table: Table
    source: Source
    ids: "pd.Series[str]"
    groups: Groups
    score: Floats
    predicted: Bools
    helpers: Floats  # [helper, row]

    def design(self) -> Design:
        assert self.plan.seed is not None
        groups = self.groups
        return Design.cut(groups.codes, len(groups.names), self.predicted, self.score, self.helpers, self.plan.seed)

    def labels(self, column: str, option: str, *, blanks: bool) -> Floats:
        return values.labels(self.table, self.table.column(column, option), blanks=blanks, positive=self.plan.positive)


def read_pool(
    source: Tabular, plan: Plan, encoding: str | None = None, on_progress: Callable[[float], None] = lambda share: None
) -> Pool:
    check_tolerance(plan.tolerance)
    whole = read_table(source, encoding, [plan.score, *plan.group], on_progress)
    table = leave_out(whole, plan.leave_out)
    plan = _with_columns(plan, table)
    groups = Groups.read(table, plan.group, _bands(plan, table))
    score = values.numbers(table, plan.score)
    helpers = np.array([values.numbers(table, helper, blanks=True) for helper in plan.helper]).reshape(-1, len(score))
    if plan.prediction is None:
        predicted = _over_threshold(score, plan)
    else:
        predicted = values.labels(table, plan.prediction, blanks=False, positive=plan.positive) == 1
    hidden = {plan.score, plan.prediction, *plan.group, *plan.helper} - {None}
    notes = [*table.notes, *groups.notes]
    if revealed := [column for column in plan.show if column in hidden]:
        notes.append(f"Annotators see {listing(revealed)}, so their labels are not blind.")
    plan = replace(
        plan,
        reference=groups.reference(plan.reference),
        show=plan.show or free_text_columns(table, plan.group, {str(column) for column in (*hidden, plan.id)}),
        width=plan.target_width or 0,
        seed=secrets.randbelow(1_000_000) if plan.seed is None else plan.seed,
    )
    origin = Source(
        table.name,
        _sha256(source, whole),
        version("fairlabel"),
        None,
        tuple(notes),
        len(whole.cells) - len(table.cells),
    )
    return Pool(plan, table, origin, _ids(whole, table, plan.id), groups, score, predicted, helpers)


def _with_columns(plan: Plan, table: Table) -> Plan:
    """The plan with every column spelled as the header spells it."""

    def each(names: Sequence[str], option: str) -> list[str]:
        return [table.column(name, option) for name in names]

    score = table.column(plan.score, "--score")
    return replace(
        plan,
        score=score,
        group=each(plan.group, "--group"),
        id=plan.id and table.column(plan.id, "--id"),
        show=each(plan.show, "--show"),
        prediction=plan.prediction and table.column(plan.prediction, "--prediction"),
        helper=[helper for helper in each(plan.helper, "--helper") if helper != score],
    )


def _bands(plan: Plan, table: Table) -> dict[str, str]:
    return {table.column(name, "--bands"): cuts for name, _, cuts in (each.rpartition("=") for each in plan.bands)}


def _over_threshold(score: Floats, plan: Plan) -> Bools:
    predicted = score > plan.threshold
    span = f"{quoted(plan.score)} runs from {score.min():g} to {score.max():g}"
    if predicted.all() or not predicted.any():
        raise InputError(
            f"--threshold {plan.threshold:g} puts every row on one side: {span}.\n"
            "Give a --threshold in that range, or the model's real decisions with --prediction."
        )
    if plan.threshold == Plan.threshold and score.min() >= 0 and np.median(score) > 1:
        raise InputError(
            f"{span}, so it is no probability and the threshold 0.5 does not fit it.\n"
            "Give the model's own --threshold, such as 50 for percentages, or its decisions with --prediction."
        )
    return predicted


def _ids(whole: Table, table: Table, column: str | None) -> "pd.Series[str]":
    if column is None:  # a row keeps its number when others are left out
        numbers = pd.Series(whole.cells.index.get_indexer(table.cells.index) + 1)
        return numbers.astype("int64[pyarrow]").astype("string[pyarrow]").astype("str")
    ids = table.text(column)
    remedy = "Give each row its own id, or leave out --id to use row numbers."
    table.refuse(column, (ids.str.strip() == "").to_numpy(), "needs an id", remedy)
    if not ids.is_unique:
        table.refuse(column, ids.duplicated(keep=False).to_numpy(), "has a repeated id", remedy)
    return ids


def _sha256(source: Tabular, table: Table) -> str:
    if isinstance(source, pd.DataFrame):
        return hashlib.sha256(
            pd.util.hash_pandas_object(table.cells, index=False, categorize=False).to_numpy().tobytes()
        ).hexdigest()
    return file_sha256(Path(source).expanduser())
