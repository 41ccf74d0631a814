"""Verdicts in sentences."""

from collections import Counter

from labeler.display.units import is_exact, percent, ratio_span, target_points
from labeler.display.wording.rules import limit_name, lower_harms, ratio_limits
from labeler.display.wording.terms import SCOPES, is_flipped, metric_title, ratio_title, reference_of
from labeler.plan import Plan
from labeler.printable import one_line
from labeler.results.status import Gap, Status


def verdict_word(gap: Gap) -> str:
    return "too small to judge" if gap.too_small else gap.verdict or ""


def verdict_sentence(gap: Gap, plan: Plan, unlabeled: str = "the rows that have no label") -> str:
    if gap.too_small:
        return f"{one_line(gap.group)} is too small to judge."
    title = metric_title(plan, gap.metric) if plan.ratio is None else ratio_title(plan, gap.metric)
    subject = f"the {title} for {one_line(gap.group)} {SCOPES[plan.scope]}"
    reference = f"that for {reference_of(plan, gap.reference)}"
    if gap.verdict == "undecided" or gap.bc is None:
        evidence = "the labels" if gap.told is None else f"allowing for {unlabeled}, the labels"
        evidence = "these rows" if gap.metric == "selection" else evidence
        return f"Undecided: {evidence} do not show whether {subject} {_within(gap, plan, reference)}."
    claim = _within(gap, plan, reference) if gap.verdict == "within" else _beyond(gap, plan, reference)
    sure = "" if is_exact(gap.bc) else f"with at least {percent(plan.level)} probability, "
    rule = "tolerance" if plan.ratio is None else "ratio"
    return f"{(gap.verdict or '').capitalize()} the {rule}: {sure}{subject} {claim}."


def _within(gap: Gap, plan: Plan, reference: str) -> str:
    is_low = lower_harms(plan, gap.metric)
    if plan.ratio is not None:
        least, most = ratio_limits(plan)
        one_side = f"at least {least:.3g}" if is_low else f"at most {most:.3g}"
        return f"is {one_side if plan.worse_only else f'{least:.3g} to {most:.3g}'} times {reference}"
    tolerance = target_points(plan.tolerance or 0)
    if plan.worse_only:
        return f"is no more than {tolerance} {'below' if is_low else 'above'} {reference}"
    return f"differs from {reference} by no more than {tolerance}"


def _beyond(gap: Gap, plan: Plan, reference: str) -> str:
    assert gap.bc is not None
    if plan.ratio is not None:
        least, most = ratio_limits(plan)
        is_low = gap.ratio is not None and gap.ratio.mean < 1
        return f"is {f'under {least:.3g}' if is_low else f'over {most:.3g}'} times {reference}"
    return f"is more than {target_points(plan.tolerance or 0)} {'below' if gap.bc.mean < 0 else 'above'} {reference}"


def ratio_sentence(gap: Gap, plan: Plan) -> str:
    if gap.ratio is None:
        return ""
    favorable = ", the favorable outcome," if is_flipped(plan, gap.metric) else ""
    return f"The ratio of the {ratio_title(plan, gap.metric)}{favorable} is {ratio_span(gap.ratio)}."


def tally_of_verdicts(status: Status) -> str:
    """For several gaps. It opens with the audit's own verdict."""
    verdict, gaps = status.verdict or "undecided", status.judged_gaps
    counts = Counter(gap.verdict for gap in gaps)
    start = "Undecided on" if verdict == "undecided" else verdict.capitalize()
    if counts[verdict] == len(gaps):
        return f"{start} {limit_name(status.plan)}: all {len(gaps)} gaps."
    rest = ", ".join(f"{counts[each]} {each}" for each in ("within", "undecided") if each != verdict and counts[each])
    return f"{start} {limit_name(status.plan)}: {counts[verdict]} of {len(gaps)} gaps ({rest})."
