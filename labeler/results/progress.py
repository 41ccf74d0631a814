"""How far the stop is."""

from dataclasses import replace

from labeler.errors import InputError
from labeler.labeling.desk import Audited, Desk
from labeler.results.pace import team_pace
from labeler.results.status import Forecast, Progress
from labeler.stats.intervals import widths
from labeler.stats.policy.checking import wants_first_answers
from labeler.stats.policy.forecast import remaining
from labeler.stats.policy.stopping import Standing
from labeler.stats.settings import SETTINGS


def progress_of(desk: Desk, model: str, stop_reason: str | None) -> Progress:
    ledger, standings = desk.ledger, list(desk.standings(model).values())
    defined = [float(widths(each.bounds).max()) for each in standings if each.linear.defined.any()]
    return Progress(
        labels=desk.labels,
        answers=ledger.answers,
        ties=len(ledger.tied),
        standard=ledger.standard_met,
        width=max(defined, default=None),
        target=standings[0].goal.width,
        forecast=_forecast(desk, standings, stop_reason is not None),
        stop_reason=stop_reason,
    )


def cost_of(desk: Desk, width: float | None, metric: str | None) -> Forecast:
    """What the latest model would still need, were this the only rule, or this the metric."""
    if metric is not None:
        plan = desk.plan_of(desk.latest)
        if (plan.graded or desk.classes) and (metric == "accuracy") != (plan.metric == "accuracy"):
            raise InputError(f"This audit's {plan.metric} cannot be priced as {metric}: their positives differ.")
        model = replace(desk.models[desk.latest], name="", metric=metric, against=None, width=width)
        desk = desk.with_model(Audited(model, desk.cut_of(desk.latest)))
    standings = list(desk.standings().values())
    if width is not None:
        standings = [each.with_goal(width=width, tolerance=None, ratio=None, budget=None) for each in standings]
    return _forecast(desk, standings, all(each.done.all() for each in standings))


def judge_cost(desk: Desk) -> int:
    """About how many more rows a judge would answer."""
    standings = [each.with_goal(budget=None) for each in desk.standings().values()]
    if not any(wants_first_answers(each, SETTINGS.judge_price) for each in standings):
        return 0
    return remaining(standings, desk.labels, price=SETTINGS.judge_price).labels


def _forecast(desk: Desk, standings: list[Standing], stopped: bool) -> Forecast:
    cost, pace = remaining(standings, desk.labels, desk.labels_by_people), team_pace(desk.ledger)
    if stopped:
        cost = replace(cost, low=0, labels=0, high=0, checks=0)
    answers = max(cost.checks if desk.survey.standard.judges else cost.labels + cost.checks, not stopped)
    seconds = None if pace is None else answers * pace
    return Forecast(cost.labels, cost.low, cost.high, int(answers), seconds, cost.reachable, cost.probes)
