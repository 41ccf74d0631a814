"""A further model, from a column of the pool or from a file that is joined by id."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from labeler.errors import InputError
from labeler.labeling.desk import Audited, Desk, change_plan
from labeler.labeling.state import State
from labeler.labeling.stored_pool import pool_columns, stored_cells, stored_ids
from labeler.plan import ModelPlan
from labeler.pool.classes import class_number
from labeler.pool.cutting import change_between
from labeler.pool.models import Model, read_planned_model
from labeler.printable import listing, quoted
from labeler.stats.arrays import Floats
from labeler.tables.keys import spelling_key
from labeler.tables.read import Tabular, read_table
from labeler.tables.table import Table
from store import Event, Kind


def add_model(
    state: State, asked: ModelPlan, source: Tabular | None, lead: str, encoding: str | None
) -> tuple[str, ...]:
    """Returns what reading it decided."""
    with state.reading():
        asked, desk = checked(state.desk, asked), state.desk
        names = [name for name in (asked.score, asked.prediction) if name]
        if source is None:
            table = stored_cells(state, pool_columns(state, "the model", *names))
        else:
            table = _joined(state, read_table(source, encoding, [*names, state.ledger.plan.id or "id"]))
            asked = replace(asked, source=table.name)
        (audited, model), models = read_and_cut(desk, asked, table), len(desk.models)
    with state.writing():
        if len(desk.models) != models:
            raise InputError("Somebody else added a model just now. Nothing was changed; try again.")
        state.stored.add(audited, model.score, model.predicted_class)
        state.file.events.add([Event(state.name(lead), Kind.MODEL, subject=asked.name)])
    return model.notes


def checked(desk: Desk, asked: ModelPlan) -> ModelPlan:
    name, plan = asked.name.strip(), desk.ledger.plan
    if plan.graded:
        raise InputError("Graded labels are about one model's own answers, so another model needs its own audit.")
    if not name or name.casefold() in map(str.casefold, desk.models):
        raise InputError(f"A model needs a name of its own. This audit has {listing(desk.models, 40)}.")
    if asked.score is None and asked.prediction is None:
        raise InputError("Give the model's --score, or its --prediction.")
    if asked.threshold is not None and asked.prediction is not None:
        raise InputError("Give --threshold or --prediction, not both.")
    asked = replace(asked, name=name, against=asked.against and desk.named(asked.against))
    asked = measured(desk, replace(asked, metric=None), asked.positive, asked.metric)
    replace(asked.within(plan), width=asked.width)  # a plan refuses what is out of range
    if asked.width is None and asked.against is not None:
        return replace(asked, width=change_plan(asked.within(plan)).width)
    if asked.width is None and asked.metric not in (None, plan.metric):  # the plan's width is not for this metric
        return replace(asked, width=asked.within(plan).width)
    return asked


def measured(desk: Desk, model: ModelPlan, positive: str | None, metric: str | None) -> ModelPlan:
    """Naming one of several classes asks for its TPR, unless the metric is already about a class."""
    plan = model.within(desk.ledger.plan)
    if plan.graded and metric != "accuracy":
        raise InputError("With --graded the metric is accuracy: the share of answers that are right.")
    if desk.classes and positive is not None:
        positive = desk.classes[class_number(desk.classes, positive, "--positive")]
        metric = metric or ("tpr" if plan.metric == "accuracy" else None)
    return replace(model, positive=positive or model.positive, metric=metric or model.metric)


def read_and_cut(desk: Desk, asked: ModelPlan, table: Table) -> tuple[Audited, Model]:
    """`table` has the pool's rows, in the pool's order."""
    score = asked.score and table.column(asked.score, "--score")
    asked = replace(asked, score=score, prediction=asked.prediction and table.column(asked.prediction, "--prediction"))
    plan = asked.within(desk.ledger.plan)
    model = read_planned_model(table, plan, desk.classes)
    own = model.cut(plan, desk.classes, desk.cut_of(desk.latest).splits, _earlier_models(desk, model, plan.metric))
    change = None if asked.against is None else change_between(desk.cut_of(asked.against), own)
    return Audited(replace(asked, threshold=model.threshold), own, change), model


def _earlier_models(desk: Desk, model: Model, metric: str | None) -> list[Floats]:
    """One helper: the average chance of a positive under the earlier models that share this one's positives."""
    of_right_answers, chances = bool(desk.classes) and metric == "accuracy", []
    for name in desk.models:
        estimate = desk.survey.estimate_of(desk.own_questions(name)[0])
        chance, yes = expit(estimate.question.cells.odds_of(estimate.blend)), estimate.question.yes
        if not desk.classes:
            chances.append(chance)
        elif of_right_answers and not isinstance(yes, int):
            chances.append(np.where(yes == model.predicted_class, chance, 1 - chance))
    return [np.mean(chances, axis=0)] if chances else []


def _joined(state: State, table: Table) -> Table:
    """The table's rows in the pool's order."""
    planned = state.ledger.plan.id
    if planned is None and "id" in map(spelling_key, state.columns):
        raise InputError(
            "This audit was made without --id, so its ids are row numbers and not the pool's column 'id'.\n"
            "To join a file on that column, make the audit with --id id."
        )
    column = table.column(planned or "id", "the rows' ids")
    theirs, ours = pd.Index(table.text(column).str.strip()), pd.Index(stored_ids(state).str.strip())
    unchanged = "Nothing was changed."
    if not theirs.is_unique:
        table.refuse(column, theirs.duplicated(keep=False), "has a repeated id", f"Keep one row for each. {unchanged}")
    found = theirs.get_indexer(ours)
    if (missing := found < 0).any():
        raise InputError(
            f"{table.name} lacks {missing.sum():,} of the pool's ids in {quoted(column)}, "
            f"such as {listing(ours[missing][:8])}.\n"
            f"The model must score every row. {unchanged}"
        )
    if len(theirs) - len(ours) > state.source.left_out:
        remedy = f"Remove those rows or, for a pool that grew, use `init --from`. {unchanged}"
        table.refuse(column, ~theirs.isin(ours), "has ids that are not in the pool", remedy)
    return replace(table, cells=table.cells.iloc[found])
