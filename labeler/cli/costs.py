"""What a plan should cost. Where that is dear: why, and the cheaper questions."""

from collections.abc import Callable, Sequence

from labeler.display.tables import TextTable
from labeler.display.units import counted, target_points
from labeler.plan import Plan, default_width
from labeler.printable import quoted
from labeler.results.status import Forecast, Status
from labeler.stats.metrics import METRICS

Cost = Callable[[float | None, str | None], Forecast]  # by width and metric
# Labels, at the top of the forecast's range. A plan is dear sooner where the score is to blame.
_DEAR, _DEAR_BY_SCORE = 2000, 500


def cost_words(cost: Forecast) -> str:
    if not cost.reachable:
        return "out of reach"
    if not cost.high:
        return "no labels"
    span = f" ({cost.low:,} to {cost.high:,})" if cost.low < cost.high else ""
    return f"about {counted(cost.labels, 'label')}{span}"


def metrics_for(plan: Plan, classes: Sequence[str]) -> list[str]:
    """Those that the plan could measure with no other change."""
    if plan.is_of_right_answers(classes):
        return ["accuracy"]
    metrics = ["tpr", "fpr", "ppv", "npv", "equalized-odds", "selection"]
    return metrics if classes else [*metrics[:2], "accuracy", *metrics[2:]]


def why_dear(status: Status) -> list[str]:
    """Nothing for a plan that is not dear."""
    plan, cost, reasons = status.plan, status.forecast, []
    if not cost.reachable:
        return []
    if cost.high >= _DEAR_BY_SCORE:
        if cost.probes >= 0.5:
            reasons.append(f"{cost.probes:.0%} of its labels only make sure that confident scores hide nothing.")
        if _is_flat(status):
            lack = "With no --score, nothing tells" if plan.score is None else "The score does not tell"
            reasons.append(f"{lack} the sure rows from the doubtful ones.")
    if cost.labels > status.rows / 2:
        reasons.append(f"It takes {cost.labels / status.rows:.0%} of the pool.")
    if not reasons and cost.high < _DEAR:
        return []
    judged = [group for group in status.groups if not group.too_small] or status.groups
    rarest = min(judged, key=lambda group: group.selection_rate)
    if rarest.selection_rate < 0.05 and {"tpr", "fnr"} & set(plan.metrics):
        reasons.append(f"Positives seem rare in {quoted(rarest.name)}, so missed ones are hard to find.")
    if len(status.judged_gaps) > 2:
        reasons.append(f"All {len(status.judged_gaps)} gaps must meet the target at once.")
    if plan.judges and plan.target_width is None:
        reasons.append("A gap near the limit takes long to settle. A --budget caps that.")
    return reasons or ["The target is narrow: half the width takes up to four times the labels."]


def _is_flat(status: Status) -> bool:
    """Whether the score says no more than the decision does. It goes by odds, since 0.001 is far from 0.01."""
    bands = [band for group in status.groups for band in group.bands if band.rows]
    sides = [[_odds(band.score) for band in bands if band.predicted == side] for side in (False, True)]
    return all(max(odds) < 1.5 * min(odds) for odds in sides if odds)


def _odds(chance: float) -> float:
    return (chance + 1e-9) / (1 - chance + 1e-9)


def cost_table(status: Status, cost: Cost) -> TextTable:
    """This plan, a wider target and a narrower one."""
    width, forecast = status.plan.target_width, status.forecast
    rows = [["This plan", cost_words(forecast)]]
    if checks := max(forecast.answers - forecast.labels, 0):
        rows.append(["Its checks", f"about {counted(checks, 'more answer')}"])
    if width is not None and not why_dear(status):
        rows += [
            [f"Width {each:g} ({target_points(each)})", cost_words(cost(each, None))]
            for each in (width * 1.5, width / 2)
            if each < 2
        ]
    return TextTable("What it should still cost" if status.labels else "What it should cost", [], rows)


def cheaper_table(status: Status, cost: Cost) -> TextTable:
    """Two wider targets, and the metrics that save at least a third."""
    plan, now = status.plan, status.forecast.labels
    usual = default_width(plan.metric or "tpr")
    widths = [usual, usual * 2] if plan.target_width is None else [plan.target_width * 1.5, plan.target_width * 2]
    wider = {f"--width {each:g} ({target_points(each)})": cost(each, None) for each in widths if each < 1}
    others = {
        _metric_words(metric): cost(None, metric)
        for metric in metrics_for(plan, status.classes)
        if metric in METRICS and metric != plan.metric
    }
    offers = [(name, each) for name, each in wider.items() if each.labels < now]
    offers += [(name, each) for name, each in others.items() if each.labels < now * 2 / 3]
    return TextTable("Cheaper questions", [], [[name, cost_words(each)] for name, each in offers if each.reachable])


def _metric_words(metric: str) -> str:
    title = METRICS[metric].title
    return f"--metric {metric}" if title == metric else f"--metric {metric} ({title})"
