"""The names of things, as the plan makes them. Every name is harmless, and on one line."""

from collections.abc import Iterable

from labeler.labeling.items import Label
from labeler.plan import Plan
from labeler.printable import one_line, quoted
from labeler.results.status import Status
from labeler.stats.intervals import Interval
from labeler.stats.metrics import METRICS

SCOPES = {"pool": "in this pool", "population": "in the population that this pool was drawn from"}
_COMPLEMENTS = {"tpr": "fnr", "fnr": "tpr", "fpr": "tnr", "tnr": "fpr"}
_MOST_NAMED = 6


def answer_word(label: Label) -> str:
    if isinstance(label, str):
        return one_line(label)
    return "cannot tell" if label is None else "yes" if label else "no"


def capitalized(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}"


def sentence(text: str) -> str:
    return f"{capitalized(text)}."


def some(names: Iterable[str]) -> str:
    """The first few, and how many more."""
    names = list(names)
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def distance_from_zero(figure: Interval) -> float:
    """How large it surely is."""
    return max(figure.low, -figure.high, 0)


def is_clear(figure: Interval | None) -> bool:
    """Whether it is surely not zero."""
    return figure is not None and distance_from_zero(figure) > 1e-9


def metric_title(plan: Plan, metric: str) -> str:
    """With the class or the value that is the positive, if the plan names one."""
    if plan.graded:
        return "share of right answers"
    title = METRICS[metric].title
    return title if plan.positive is None or metric == "accuracy" else f"{title} of {quoted(plan.positive)}"


def is_flipped(plan: Plan, metric: str) -> bool:
    """Whether a ratio is of the rest, since those fare better."""
    return plan.yes_is is not None and not METRICS[metric].higher_is_favorable(plan.yes_is)


def ratio_title(plan: Plan, metric: str) -> str:
    """The share that a ratio is of."""
    if not is_flipped(plan, metric):
        return metric_title(plan, metric)
    return "share predicted no" if metric == "selection" else metric_title(plan, _COMPLEMENTS[metric])


def reference_name(plan: Plan) -> str:
    return "the rows without that tag" if plan.tags else one_line(plan.reference or "")


def reference_of(plan: Plan, reference: str) -> str:
    """One gap's own."""
    return reference_name(plan) if plan.tags else one_line(reference)


def prediction_word(status: Status, predicted: bool) -> str:
    """As in "predicted yes"."""
    if not status.classes:
        return answer_word(predicted)
    name = quoted(status.plan.positive or "")
    return name if predicted else f"not {name}"


def unlabeled_rows(status: Status) -> str:
    """Those that were answered, and have no label."""
    kinds = {"the rows that nobody could tell": status.cannot_tell, "the tied rows": status.team.ties}
    return " and ".join(kind for kind, rows in kinds.items() if rows)
