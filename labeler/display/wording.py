"""A `Status` in sentences. Every name in them is harmless, and on one line."""

from labeler.display.units import counted, duration, percent, points, signed, target_points
from labeler.labeling.items import Label, Why
from labeler.plan import Plan
from labeler.printable import one_line, quoted
from labeler.results.status import Forecast, Gap, Status
from labeler.stats.intervals import Interval
from labeler.stats.metrics import METRICS

SCOPES = {"pool": "in this pool", "population": "in the population that this pool was drawn from"}
# A group with fewer rows than this gets a caution.
TINY = 20
STOPS = {
    "width": "the interval is as narrow as planned",
    "verdict": "every gap has its verdict",
    "budget": "the budget of labels is spent",
    "exhausted": "no row is left whose label would tell more",
}


def answer_word(label: Label) -> str:
    if isinstance(label, str):
        return one_line(label)
    return "cannot tell" if label is None else "yes" if label else "no"


def _amount(share: float) -> str:
    return f"{points(share)} points {'lower' if share < 0 else 'higher'}"


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def gap_sentence(gap: Gap, plan: Plan) -> str:
    group, reference, title = one_line(gap.group), one_line(gap.reference), METRICS[gap.metric].title
    if gap.bc is None:
        return f"The {title} gap between {group} and {reference} is undefined: {one_line(gap.undefined or '', 200)}."
    start, sure, bc = (
        f"{SCOPES[plan.scope]}, the {title} for {group}",
        f"with {percent(plan.level)} probability",
        gap.bc,
    )
    if bc.width == 0:
        return _sentence(
            f"{start} is exactly {_amount(bc.mean) + ' than' if bc.mean else 'the same as'} for {reference}"
        )
    if bc.low <= 0 <= bc.high:
        span = f"from {points(bc.low)} points lower to {points(bc.high)} points higher"
        return _sentence(
            f"{start} could be {span} than for {reference}, {sure}; the best estimate is {_amount(bc.mean)}"
        )
    near, far = sorted((bc.low, bc.high), key=abs)
    return _sentence(
        f"{start} is about {_amount(bc.mean)} than for {reference}: {sure}, {points(near)} to {_amount(far)}"
    )


def verdict_sentence(gap: Gap, plan: Plan) -> str:
    assert plan.tolerance is not None
    subject = f"the {METRICS[gap.metric].title} for {one_line(gap.group)} {SCOPES[plan.scope]}"
    reference, tolerance = f"that for {one_line(gap.reference)}", target_points(plan.tolerance)
    if gap.verdict == "undecided" or gap.bc is None:
        evidence = (
            "the labels" if gap.cannot_tell is None else "allowing for the rows that nobody could tell, the labels"
        )
        return f"Undecided: {evidence} do not show whether {subject} is within {tolerance} of {reference}."
    sure = f"with at least {percent(plan.level)} probability"
    if gap.verdict == "within":
        return f"Within the tolerance: {sure}, {subject} differs from {reference} by no more than {tolerance}."
    side = "below" if gap.bc.mean < 0 else "above"
    return f"Beyond the tolerance: {sure}, {subject} is more than {tolerance} {side} {reference}."


def _nearest_to_zero(gap: Interval) -> float:
    return max(gap.low, -gap.high, 0)


def leading_gap(status: Status) -> Gap:
    """The gap that is most surely large or, if none is surely there, the one that could be largest."""

    def size(gap: Gap) -> tuple[bool, float, float]:
        open_question = gap.verdict == status.verdict
        return (
            (False, -1, 0)
            if gap.bc is None
            else (open_question, _nearest_to_zero(gap.bc), max(-gap.bc.low, gap.bc.high))
        )

    return max(status.gaps, key=size)


def finding(status: Status) -> str:
    """The answer so far, in two or three sentences."""
    plan, gap, sentences = status.plan, leading_gap(status), []
    if not status.labels:
        sentences.append("With no labels yet, this is only what the model's own scores suggest.")
    if len(status.gaps) > 1:
        sentences.append(_tally(status))
    elif plan.tolerance is not None:
        sentences.append(verdict_sentence(gap, plan))
    return " ".join([*sentences, gap_sentence(gap, plan)])


def _tally(status: Status) -> str:
    start = f"Of {len(status.gaps)} gaps against {one_line(status.gaps[0].reference)}"
    if status.plan.tolerance is not None:
        beyond, within, undecided = map([gap.verdict for gap in status.gaps].count, ("beyond", "within", "undecided"))
        tolerance = f"the tolerance of {target_points(status.plan.tolerance)}"
        return f"{start}: {beyond} beyond {tolerance}, {within} within it, {undecided} undecided."
    clear = sum(gap.bc is not None and _nearest_to_zero(gap.bc) > 0 for gap in status.gaps)
    if not clear:
        return f"{start}, each could still go either way; the one that could be largest follows."
    return f"{start}, " + (
        "one is clearly not zero." if clear == 1 else f"{clear} are clearly not zero; the clearest follows."
    )


def to_go(forecast: Forecast) -> str:
    time = "" if (forecast.seconds or 0) < 60 else f", {duration(forecast.seconds or 0)} at this pace"
    return f"about {forecast.labels:,} more ({forecast.low:,} to {forecast.high:,}){time}"


def state_sentence(status: Status) -> str:
    labeled = f"{counted(status.labels, 'label')} of {counted(status.rows, 'row')}"
    if status.source.created_at is None:  # an estimate, which picks no rows
        return f"From {labeled}, taken to be a random sample."
    if status.stop_reason:
        return f"Stopped at {labeled}: {STOPS[status.stop_reason]}."
    return f"Not finished: {labeled}, and {to_go(status.forecast)}."


def cautions(status: Status) -> list[str]:
    """What a reader must know before relying on the finding."""
    said, team = [], status.team
    if not status.forecast.reachable:
        said.append(
            "This pool is too small to reach the target for the population, even with every row labeled. "
            "Widen the target or bring more rows."
        )
    if misled := [one_line(group.name) for group in status.groups if group.score_misleads]:
        said.append(
            f"The score misleads for {', '.join(misled)}: the labels contradict it, so that group needs more labels."
        )
    if tiny := [f"{one_line(each.name)} ({counted(each.rows, 'row')})" for each in status.groups if each.rows < TINY]:
        said.append(f"Too small to say much beyond their own rows: {', '.join(tiny)}.")
    if status.cannot_tell:
        by_group = ", ".join(f"{one_line(each.name)} {each.cannot_tell}" for each in status.groups if each.cannot_tell)
        said.append(f"Nobody could tell {counted(status.cannot_tell, 'row')} ({by_group}).")
    said += [
        f"If those rows all fell one way, the {METRICS[gap.metric].title} gap for {one_line(gap.group)} could be "
        f"from {signed(gap.cannot_tell.low)} to {signed(gap.cannot_tell.high)} points."
        for gap in status.gaps
        if gap.cannot_tell
    ]
    if team.put_off:
        said.append(f"Put off and still to be answered: {counted(team.put_off, 'row')}.")
    if team.disagreements:
        rows = counted(team.disagreements, "row")
        said.append(f"Annotators disagree on {rows}. The first answer counts until the lead reviews them.")
    if status.known:
        said.append(f"Not drawn at random, and so counted only for their own rows: {counted(status.known, 'label')}.")
    return said


def why_sentence(why: Why) -> str:
    block = f"rows predicted {answer_word(why.predicted)} in {quoted(why.group)}"
    return {
        "random": "It is next in a random order.",
        "probe": f"A check that the score hides nothing among {block}.",
        "put off": "It was put off, and the audit cannot stop without it.",
        "check": "A check of an earlier answer.",
        "tie": "Its answers are tied.",
        "second opinion": "It is in the overlap, and wants a second opinion.",
    }.get(why.reason, f"{why.share:.0%} of the doubt about Δ comes from {block}.")


def aim_sentence(plan: Plan) -> str:
    titles = " and the ".join(METRICS[metric].title for metric in plan.metrics)
    return f"Each group's {titles} minus that of {one_line(plan.reference or '')}, {SCOPES[plan.scope]}."


def rule_sentence(plan: Plan) -> str:
    rules = []
    if plan.target_width is not None:
        rules.append(f"every {percent(plan.level)} interval is at most {target_points(plan.target_width)} wide")
    if plan.tolerance is not None:
        rules.append(f"every gap is shown to be within or beyond ±{target_points(plan.tolerance)}")
    if plan.budget is not None:
        rules.append(f"{counted(plan.budget, 'row')} have labels")
    return f"When {', or when '.join(rules or ['every row has a label'])}."


def meaning_sentence(name: str) -> str:
    metric = METRICS[name]
    better = "higher" if metric.higher_is_better else "lower"
    return f"The {metric.title} is the share of {metric.among} that {metric.counts}; {better} is better."
