"""The rows on which people have found the model wrong."""

import numpy as np

from labeler.labeling.state import State
from labeler.results.explanation import WrongRow
from labeler.stats.arrays import Ints
from labeler.stats.sample.answers import Basis

_EXAMPLES = 5


def wrong_rows(state: State, model: str) -> Ints:
    """A judge's answer confirms nothing, and neither does a tie."""
    answers = state.desk.survey.answers
    confirmed = answers.labeled & (answers.basis != Basis.JUDGE)
    return answers.rows[confirmed & (answers.label != _predicted(state, model, answers.rows))]


def examples(state: State, model: str, wrong: Ints) -> tuple[WrongRow, ...]:
    """Settled rows first, and among them those of which the model was surest."""
    desk, answers = state.desk, state.desk.survey.answers
    cells, places = desk.cut_of(model).cells, np.searchsorted(answers.rows, wrong)
    sureness = cells[0].odds[0].ravel()[cells[0].cell[0, wrong]] * (2 * cells[0].side_of(wrong) - 1)
    places = places[np.lexsort((-sureness, answers.basis[places] != Basis.SETTLED))[:_EXAMPLES]]
    rows, found = answers.rows[places].tolist(), []
    predicted = _predicted(state, model, answers.rows[places]).tolist()
    for row, item, said, label in zip(rows, state.items(rows), predicted, answers.label[places].tolist(), strict=True):
        groups = [(names, int(each.group_of(row))) for names, each in zip(desk.groupings, cells, strict=True)]
        group = ";".join(names[at] for names, at in groups if at or not desk.ledger.plan.tags)
        outcome, named = state.ledger.state(row).outcome, desk.classes or (False, True)
        assert outcome is not None
        found.append(WrongRow(item.id, group, named[said], named[label], outcome.established, dict(item.fields)))
    return tuple(found)


def _predicted(state: State, model: str, rows: Ints) -> Ints:
    classes = state.stored.predicted_class(model)
    return state.desk.cut_of(model).cells[0].side_of(rows) if classes is None else classes[rows]
