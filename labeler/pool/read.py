"""A table read as a pool: its ids, groups, scores and predictions, and the plan with its blanks filled in."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from labeler.plan import Plan, check_tolerance
from labeler.pool.blinding import default_show
from labeler.pool.groups import Groups
from labeler.pool.leaving_out import leave_out
from labeler.pool.models import read_model, shares_predicted
from labeler.pool.source import Source
from labeler.printable import listing
from labeler.stats.arrays import Bools, Floats
from labeler.stats.design import Design
from labeler.tables import values
from labeler.tables.files import file_sha256
from labeler.tables.parquet import parts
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
    source: Tabular,
    plan: Plan,
    encoding: str | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
    *,
    labels: str | None = None,
) -> Pool:
    """`labels` names the column of labels that the pool has already. Without one, people will label it."""
    check_tolerance(plan.tolerance)
    left_out_by = [rule.partition("=")[0] for rule in plan.leave_out]
    wanted = (*_model_and_groups(plan), plan.id, *plan.show, *left_out_by, labels)
    whole = read_table(source, encoding, [name for name in wanted if name], on_progress)
    table = leave_out(whole, plan.leave_out)
    plan = _with_columns(plan, table)
    ids = _ids(whole, table, plan.id)
    groups = Groups.read(table, plan.group, _bands(plan, table))
    model = read_model(table, plan.score, plan.threshold, plan.prediction, plan.positive)
    helpers = np.array([values.numbers(table, helper, blanks=True) for helper in plan.helper]).reshape(-1, len(ids))
    notes = [*table.notes, *groups.notes]
    plan = replace(
        plan,
        reference=groups.reference(plan.reference),
        threshold=model.threshold,
        width=plan.target_width or 0,
        seed=secrets.randbelow(1_000_000) if plan.seed is None else plan.seed,
    )
    hidden = _model_and_groups(plan)
    if revealed := [column for column in plan.show if column in hidden]:
        notes.append(f"Annotators see {listing(revealed)}, so their labels are not blind.")
    taken = [*hidden, plan.id] if plan.id else hidden
    plan = replace(plan, show=plan.show or default_show(table, model, plan.group, taken, ask=labels is None))
    notes += [*model.notes, shares_predicted(model, groups)]
    left_out = len(whole.cells) - len(table.cells)
    origin = Source(table.name, _sha256(source, whole), version("fairlabel"), None, tuple(notes), left_out)
    return Pool(plan, table, origin, ids, groups, model.score, model.predicted, helpers)


def _model_and_groups(plan: Plan) -> list[str]:
    return [column for column in (plan.score, plan.prediction, *plan.helper, *plan.group) if column]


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
    path = Path(source).expanduser()
    if path.is_dir():
        return hashlib.sha256("".join(map(file_sha256, parts(path))).encode()).hexdigest()
    return file_sha256(path)
