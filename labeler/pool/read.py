"""A table read as a pool: its ids, groups, scores and predictions, and the plan with its blanks filled in."""

import hashlib
import secrets
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from labeler.errors import InputError
from labeler.plan import PLAIN_QUESTION, Plan, check_tolerance
from labeler.pool.blinding import default_show
from labeler.pool.classes import class_number, class_numbers, classes_of
from labeler.pool.cutting import Cut
from labeler.pool.goal import goals_of
from labeler.pool.groups import Groups
from labeler.pool.leaving_out import leave_out
from labeler.pool.models import Model, other_decisions, read_planned_model, shares_predicted
from labeler.pool.pictures import picture_columns, picture_folder
from labeler.pool.source import Source
from labeler.pool.tags import read_tags
from labeler.printable import listing
from labeler.stats.arrays import Floats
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
    groupings: tuple[Groups, ...]  # one for --group, or one for each tag
    classes: tuple[str, ...]  # none for yes and no
    model: Model
    helpers: tuple[Floats, ...]

    def cut(self) -> Cut:
        splits = [(groups.codes, len(groups.names)) for groups in self.groupings]
        return self.model.cut(self.plan, self.classes, splits, self.helpers)

    def labels(self, column: str, option: str, *, blanks: bool, skip: Collection[str] = ()) -> Floats:
        """1 or 0, or a class's number."""
        column = self.table.column(column, option)
        if self.classes:
            return class_numbers(self.table, column, self.classes, blanks=blanks, skip=skip)
        return values.labels(self.table, column, blanks=blanks, positive=self.plan.positive, skip=skip)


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
    if plan.pictures is not None:
        plan = replace(plan, pictures=picture_folder(plan.pictures))
    left_out_by = [rule.partition("=")[0] for rule in plan.leave_out]
    wanted = (*_model_and_groups(plan), plan.id, *plan.show, *left_out_by, labels)
    whole = read_table(source, encoding, [name for name in wanted if name], on_progress)
    table = leave_out(whole, plan.leave_out)
    plan = _with_columns(plan, table)
    ids = _ids(whole, table, plan.id)
    groupings = read_tags(table, plan.tags) if plan.tags else (Groups.read(table, plan.group, _bands(plan, table)),)
    classes = _classes(table, plan, labels)
    plan = _with_defaults(plan, classes)
    model = read_planned_model(table, plan, classes)
    helpers = tuple(values.numbers(table, helper, blanks=True) for helper in plan.helper)
    notes = [*table.notes, *groupings[0].notes]
    plan = replace(
        plan, reference=None if plan.tags else groupings[0].reference(plan.reference), threshold=model.threshold
    )
    goals_of(plan, [groups.names for groups in groupings], [groups.sizes for groups in groupings])  # it may refuse
    output = [plan.prediction] if plan.graded and plan.prediction else []
    hidden = _model_and_groups(plan)
    if revealed := [column for column in plan.show if column in hidden and column not in output]:
        notes.append(f"Annotators see {listing(revealed)}, so their labels are not blind.")
    show = plan.show
    if plan.pictures is not None:
        show = _with_pictures(table, plan.pictures, show, hidden)
    elif not show:
        taken = [*hidden, plan.id] if plan.id else hidden
        show = default_show(table, model, plan.group, taken, ask=labels is None and plan.metric != "selection")
    plan = replace(plan, show=[*show, *output])
    notes += [*model.notes, *other_decisions(table, model, [*hidden, labels]), *shares_predicted(model, groupings)]
    left_out = len(whole.cells) - len(table.cells)
    origin = Source(table.name, _sha256(source, whole), version("fairlabel"), None, tuple(notes), left_out)
    return Pool(plan, table, origin, ids, groupings, classes, model, helpers)


def _with_pictures(table: Table, folder: str, show: Sequence[str], hidden: Sequence[str]) -> Sequence[str]:
    """What annotators see: by default, the one column of pictures."""
    found = picture_columns(table, folder, show or [name for name in table.cells.columns if name not in hidden])
    if not show and len(found) > 1:
        raise InputError(
            f"Several columns of {table.name} name pictures: {listing(found)}.\n"
            "Name those that annotators should see with --show COL, and none that gives away the answer."
        )
    return show or found


def _classes(table: Table, plan: Plan, labels: str | None) -> tuple[str, ...]:
    """Those that the model predicts and the plan names; where the pool has labels, those of the labels too."""
    if plan.graded or plan.prediction is None:
        return ()
    classes = classes_of(table, plan.prediction, plan.classes)
    if classes and labels is not None and table.find(labels):
        with_labels = classes_of(table, table.column(labels, "the labels"), classes)
        if len(with_labels) <= len(classes) * 3 // 2:  # with more, the column is of something else, and is refused
            return with_labels or classes
    return classes


def _with_defaults(plan: Plan, classes: Sequence[str]) -> Plan:
    of_right_answers = plan.graded or (classes and plan.positive is None)
    plan = replace(plan, metric=plan.metric or ("accuracy" if of_right_answers else "tpr"))
    if plan.graded and plan.metric != "accuracy":
        raise InputError("With --graded the metric is accuracy: the share of answers that are right.")
    if plan.worse_only and not plan.judges:
        raise InputError("--worse-only needs a --tolerance or a --ratio.")
    if plan.question == PLAIN_QUESTION and (plan.graded or classes):
        plan = replace(plan, question="Is the model's answer right?" if plan.graded else "Which class is this row?")
    if classes and plan.positive is not None:
        plan = replace(plan, positive=classes[class_number(classes, plan.positive, "--positive")])
    seed = secrets.randbelow(1_000_000) if plan.seed is None else plan.seed
    return replace(plan, width=plan.target_width or 0, seed=seed)


def _model_and_groups(plan: Plan) -> list[str]:
    return [column for column in (plan.score, plan.prediction, *plan.helper, *plan.group, *plan.tags) if column]


def _with_columns(plan: Plan, table: Table) -> Plan:
    """The plan with every column spelled as the header spells it."""

    def each(names: Sequence[str], option: str) -> list[str]:
        return [table.column(name, option) for name in names]

    score = plan.score and table.column(plan.score, "--score")
    return replace(
        plan,
        score=score,
        group=each(plan.group, "--group"),
        tags=each(plan.tags, "--tags"),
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
