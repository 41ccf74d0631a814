"""An audit's explanation, from its file."""

import numpy as np

from labeler.labeling.state import State
from labeler.labeling.stored_pool import pool_columns, stored_cells, stored_rows
from labeler.pool.models import read_planned_model, read_scores
from labeler.results.explained.breakdown import breakdown
from labeler.results.explained.column import Column
from labeler.results.explained.curve import curve
from labeler.results.explained.errors import examples, wrong_rows
from labeler.results.explained.followed import Followed
from labeler.results.explained.search import Suspects, searched_rows
from labeler.results.explanation import Curve, Explanation, Search


def explain(state: State, model: str, by: str | None) -> Explanation:
    desk, followed = state.desk, Followed.of(state.desk, model)
    sliced = None
    if by is not None:
        [name] = pool_columns(state, "--by", by)
        sliced = breakdown(followed, name, *Column(name, stored_cells(state, [name]).text(name)).slices())
    wrong = wrong_rows(state, model)
    return Explanation(
        model=model,
        plan=desk.plan_of(model),
        labels=desk.labels,
        gaps=followed.gaps,
        gaps_left_out=followed.left_out,
        by=sliced,
        search=_search(state, followed) if by is None else None,
        thresholds=_curve(state, followed),
        errors=len(wrong),
        examples=examples(state, model, wrong),
    )


def _search(state: State, followed: Followed) -> Search:
    suspects = Suspects.among(followed, stored_rows(state, searched_rows(followed).tolist()))
    return suspects.measured(stored_cells(state, [suspect.column for suspect in suspects.found]))


def _curve(state: State, followed: Followed) -> Curve | None:
    desk, model = state.desk, state.desk.models[followed.model]
    if desk.classes or desk.ledger.plan.graded or model.score is None:
        return None
    plan, score, as_read = desk.plan_of(model.name), state.stored.score(model.name), model.prediction is None
    if model.source is None and (score is None or not as_read):
        table = stored_cells(state, [name for name in (model.score, model.prediction) if name])
        score = read_planned_model(table, plan, ()).score
        # Beside a column of decisions, a score may be their confidence, which no threshold can be put on.
        as_read = as_read or np.array_equal(score, read_scores(table, model.score, plan.positive)[0])
    assert score is not None
    return curve(followed, score, model.score if as_read else None)
