"""How far the audit is, and why it picked a row."""

from labeler.display.units import counted, duration, points, target_points
from labeler.display.wording.terms import answer_word, unlabeled_rows
from labeler.labeling.items import Why
from labeler.printable import listing, quoted
from labeler.results.status import Forecast, Status

STOPS = {
    "width": "the interval is as narrow as planned",
    "verdict": "every gap has its verdict",
    "budget": "the budget of labels is spent",
    "exhausted": "no row is left whose label would tell more",
}


def to_go(forecast: Forecast) -> str:
    time = "" if (forecast.seconds or 0) < 60 else f", {duration(forecast.seconds or 0)} at this pace"
    if forecast.answers and not forecast.labels:
        return f"about {counted(forecast.answers, 'more answer')} to check them{time}"
    # A few checks are lost in the forecast's own range.
    is_apart = not forecast.low <= forecast.answers <= forecast.high
    answers = f", for {counted(forecast.answers, 'answer')} from people" if is_apart else ""
    return f"about {forecast.labels:,} more ({forecast.low:,} to {forecast.high:,}){answers}{time}"


def state_sentence(status: Status) -> str:
    if not status.needs_labels:
        return f"No labels are needed: the model's decisions on all {counted(status.rows, 'row')} give this."
    labeled = f"{counted(status.labels, 'label')} of {counted(status.rows, 'row')}"
    if status.answers > status.labels + status.cannot_tell:
        labeled += f" ({status.answers:,} answers)"
    if status.source.created_at is None:  # an estimate, which picks no rows
        return f"From {labeled}, taken to be a random sample."
    if status.aside:
        return f"From {labeled}, which were picked for the audit's own metric and not for this one."
    if not status.is_latest:
        return f"From {labeled}. New labels go to {quoted(status.models[-1].name)}, and count for this model too."
    if status.stop_reason:
        return f"Stopped at {labeled}: {stop_clause(status)}.{_remedy(status)}"
    return f"Not finished: {labeled}, and {to_go(status.forecast)}.{_wait(status)}{_aim_of_change(status)}"


def _wait(status: Status) -> str:
    if not status.waits_for_expert:
        return ""
    return f" It waits for an expert ({listing(status.plan.expert)}): nobody else can go on until then."


def stop_clause(status: Status) -> str:
    if is_held_up(status):
        goal = "a verdict open" if status.verdict == "undecided" else "the interval wider than planned"
        return f"{unlabeled_rows(status)} keep {goal}, and new rows would not help"
    against = status.own_model.against
    if against is not None and status.stop_reason == "width":
        return f"the change from {quoted(against)} is as narrow as planned, though this model's own gaps may be wider"
    is_wider = status.stop_reason == "width" and (status.width or 0) > (status.own_model.width or 0)
    if (is_wider and status.verdict is None) or (status.stop_reason, status.verdict) == ("verdict", "undecided"):
        return "it met its target under an earlier release's method, and today's is more cautious"
    return STOPS[status.stop_reason or ""]


def is_held_up(status: Status) -> bool:
    """Whether it stopped short of its target because some rows have no label."""
    if status.stop_reason != "exhausted" or not unlabeled_rows(status):
        return False
    target = status.own_model.width
    if status.own_model.against is not None:
        return (status.width or 0) > (target or 0)
    return any(
        gap.told and gap.bc and gap.verdict in (None, "undecided") and gap.bc.width > (target or 0)
        for gap in status.judged_gaps
    )


def _remedy(status: Status) -> str:
    if not is_held_up(status):
        return ""
    ties = " Decide the ties with `fairlabel review`." if status.team.ties else ""
    untold = " `fairlabel export --rows answers` lists the cannot-tell rows; `fairlabel import` takes labels for them."
    return ties + (untold if status.cannot_tell else "")


def _aim_of_change(status: Status) -> str:
    model = status.own_model
    if model.against is None or not model.width or status.width is None:
        return ""
    return (
        f" They go to the change from {quoted(model.against)}, which is {points(status.width)} points wide "
        f"and is to be {target_points(model.width)}."
    )


def why_sentence(why: Why) -> str:
    rows = "rows" if why.predicted is None else f"rows predicted {answer_word(why.predicted)}"
    block = f"{rows} in {quoted(why.group)}"
    return {
        "random": "It is next in a random order.",
        "probe": f"A check that the score hides nothing among {block}.",
        "put off": "It was put off, and the audit cannot stop without it.",
        "check": "A check of an earlier answer.",
        "tie": "Its answers are tied.",
        "second opinion": "It is in the overlap, and wants a second opinion.",
    }.get(why.reason, f"{why.share:.0%} of the doubt about Δ comes from {block}.")
