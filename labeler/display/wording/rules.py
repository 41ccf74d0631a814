"""The plan in sentences: what is measured, against what standard, and when the audit stops."""

from labeler.display.units import counted, percent, target_points
from labeler.display.wording.terms import SCOPES, is_flipped, metric_title, reference_name
from labeler.plan import Plan
from labeler.printable import one_line
from labeler.stats.metrics import METRICS


def aim_sentence(plan: Plan) -> str:
    titles = " and the ".join(metric_title(plan, metric) for metric in plan.metrics)
    return (
        f"Each {'tag' if plan.tags else 'group'}'s {titles} minus that of {reference_name(plan)}, {SCOPES[plan.scope]}."
    )


def definition(name: str) -> str:
    metric = METRICS[name]
    return f"The {metric.title} is the share of {metric.among} that {metric.counts}"


def standard_sentence(standard: str, plan: Plan) -> str:
    return {
        "one annotator": "The standard is one annotator's answers.",
        "panel": "The standard is the panel: two answers that agree.",
        "expert": f"The standard is the expert's answers ({', '.join(map(one_line, plan.expert))}).",
        "unchecked": "The labels are unchecked, and taken as true.",
    }[standard]


def ratio_limits(plan: Plan) -> tuple[float, float]:
    assert plan.ratio is not None
    return min(plan.ratio, 1 / plan.ratio), max(plan.ratio, 1 / plan.ratio)


def lower_harms(plan: Plan, metric: str) -> bool:
    """Of a gap or, with `--ratio`, of the ratio."""
    return METRICS[metric].higher_is_favorable(plan.yes_is) or (plan.ratio is not None and is_flipped(plan, metric))


def limit_name(plan: Plan) -> str:
    """What a verdict is about."""
    harm = " to a group's harm" if plan.worse_only else ""
    if plan.ratio is not None:
        return f"the ratio of {ratio_limits(plan)[0]:.3g}{harm}"
    return f"the tolerance of {target_points(plan.tolerance or 0)}{harm}"


def rule_sentence(plan: Plan) -> str:
    if plan.metric == "selection":
        judged = f" Each gap is held to {limit_name(plan)}." if plan.judges else ""
        return f"At once: the selection rate needs no labels.{judged}"
    rules = []
    if plan.target_width is not None:
        rules.append(f"every {percent(plan.level)} interval is at most {target_points(plan.target_width)} wide")
    if plan.judges:
        rules.append(f"every gap is shown to be within or beyond {limit_name(plan)}")
    if plan.budget is not None:
        rules.append(f"{counted(plan.budget, 'row')} have labels")
    return f"When {', or when '.join(rules or ['every row has a label'])}."
