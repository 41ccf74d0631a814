"""Results as small tables of harmless text. The terminal, the notebook and the report each draw these."""

from labeler.display.tables.gap_tables import (
    allocation,
    answer,
    gaps,
    helpers,
    rates,
    scopes,
    signed_otherwise,
    unlabeled,
)
from labeler.display.tables.model_tables import changes, models, rate_changes
from labeler.display.tables.pages import compared, overview
from labeler.display.tables.plan_tables import added_models, amendments, plan
from labeler.display.tables.selection_tables import selection
from labeler.display.tables.team_tables import agreement, annotators, errors, errors_by_group, first_answers
from labeler.display.tables.text_table import TextTable, of_records

__all__ = [
    "TextTable",
    "added_models",
    "agreement",
    "allocation",
    "amendments",
    "annotators",
    "answer",
    "changes",
    "compared",
    "errors",
    "errors_by_group",
    "first_answers",
    "gaps",
    "helpers",
    "models",
    "of_records",
    "overview",
    "plan",
    "rate_changes",
    "rates",
    "scopes",
    "selection",
    "signed_otherwise",
    "unlabeled",
]
