"""Which tables are shown together."""

from labeler.display.tables import gap_tables, model_tables, plan_tables, selection_tables, team_tables
from labeler.display.tables.text_table import TextTable
from labeler.results.comparison import Comparison
from labeler.results.status import Status


def overview(status: Status, everything: bool = False) -> list[TextTable]:
    """What `status` shows, or with `everything` what `status --all` does."""
    shown = [gap_tables.answer(status), gap_tables.signed_otherwise(status)]
    if everything or status.needs_labels:
        shown.append(gap_tables.rates(status))
    shown.append(model_tables.models(status))
    if everything or not status.needs_labels or status.plan.ratio is not None:
        shown += selection_tables.selection(status)
    if everything or any(person.errors.wrong for person in status.team.annotators):
        shown += [team_tables.errors(status), team_tables.first_answers(status)]
    if everything:
        shown += [
            team_tables.errors_by_group(status),
            team_tables.annotators(status),
            team_tables.agreement(status),
            gap_tables.gaps(status),
            gap_tables.unlabeled(status),
            gap_tables.scopes(status),
            gap_tables.scopes(status, planned=False),
            gap_tables.helpers(status),
            gap_tables.allocation(status),
            plan_tables.plan(status),
            plan_tables.added_models(status),
        ]
    return [*shown, plan_tables.amendments(status)]


def compared(comparison: Comparison) -> list[TextTable]:
    return [model_tables.changes(comparison), model_tables.rate_changes(comparison)]
