"""The answer, in a few sentences."""

from labeler.display.units import is_exact, percent, points
from labeler.display.wording.rules import standard_sentence
from labeler.display.wording.terms import (
    SCOPES,
    distance_from_zero,
    is_clear,
    metric_title,
    prediction_word,
    reference_of,
    sentence,
    unlabeled_rows,
)
from labeler.display.wording.verdicts import ratio_sentence, tally_of_verdicts, verdict_sentence
from labeler.plan import Plan
from labeler.printable import one_line, quoted
from labeler.results.status import Gap, Status


def finding(status: Status) -> str:
    """The answer so far. It leads with what matters most to most people, and names its standard."""
    plan, gap, several = status.plan, leading_gap(status), len(status.judged_gaps) > 1
    said = [against_the_labels(status), no_labels(status), _which_model(status)]
    if plan.judges:
        said.append(overall_verdict(status))
    said.append(gap_sentence(gap, plan))
    if plan.ratio is not None:
        said.append(ratio_sentence(gap, plan))
    if several and not plan.judges:
        said.append(tally_of_gaps(status))
    if status.labels and status.needs_labels:
        said.append(standard_sentence(status.standard, plan))
    return " ".join(filter(None, said))


def overall_verdict(status: Status) -> str:
    if len(status.judged_gaps) > 1:
        return tally_of_verdicts(status)
    return verdict_sentence(leading_gap(status), status.plan, unlabeled_rows(status))


def leading_gap(status: Status) -> Gap:
    return ranked_gaps(status)[0]


def ranked_gaps(status: Status) -> list[Gap]:
    """Those with the audit's verdict first; then those that are surely large for most rows or else could be."""

    def weight(gap: Gap) -> tuple[bool, float, float]:
        if gap.bc is None:
            return gap.verdict == status.verdict == "undecided", -1, 0
        surely, perhaps = distance_from_zero(gap.bc), max(-gap.bc.low, gap.bc.high)
        return gap.verdict == status.verdict, surely * gap.rows, perhaps * gap.rows

    return sorted(status.judged_gaps, key=weight, reverse=True)


def gap_sentence(gap: Gap, plan: Plan) -> str:
    group, reference, title = one_line(gap.group), reference_of(plan, gap.reference), metric_title(plan, gap.metric)
    if gap.bc is None:
        return f"The {title} gap between {group} and {reference} is undefined: {one_line(gap.undefined or '', 200)}."
    start, bc = f"{SCOPES[plan.scope]}, the {title} for {group}", gap.bc
    sure = f"with {percent(plan.level)} probability"
    if is_exact(bc):
        amount = f"{_amount(bc.mean)} than" if abs(bc.mean) > 1e-9 else "the same as"
        return sentence(f"{start} is exactly {amount} for {reference}")
    if bc.low <= 0 <= bc.high:
        span = f"from {points(bc.low)} points lower to {points(bc.high)} points higher"
        return sentence(
            f"{start} could be {span} than for {reference}, {sure}; the best estimate is {_amount(bc.mean)}"
        )
    near, far = sorted((bc.low, bc.high), key=abs)
    return sentence(
        f"{start} is about {_amount(bc.mean)} than for {reference}: {sure}, {points(near)} to {_amount(far)}"
    )


def _amount(share: float) -> str:
    return f"{points(share)} points {'lower' if share < 0 else 'higher'}"


def against_the_labels(status: Status) -> str:
    if not status.worse_than_chance:
        return ""
    plan, yes = status.plan, prediction_word(status, True)
    what, column = ("model", plan.prediction) if plan.prediction else ("score", plan.score)
    return (
        f"The {what} runs against the labels, and is worse than chance: rows predicted {yes} are truly {yes} less "
        f"often than the others. Check that {quoted(column or '')} is the right column, and not reversed."
    )


def no_labels(status: Status) -> str:
    if status.labels or not status.needs_labels:
        return ""
    basis = "what the model's own scores suggest" if status.plan.score else "a guess"
    return f"With no labels yet, this is only {basis}."


def _which_model(status: Status) -> str:
    return f"Model {quoted(status.model)}:" if len(status.audited_models) > 1 else ""


def tally_of_gaps(status: Status) -> str:
    gaps = status.judged_gaps
    clear = sum(is_clear(gap.bc) for gap in gaps)
    if clear > 1:
        count = "all" if clear == len(gaps) else clear
        return f"Of {len(gaps)} gaps, {count} are clearly not zero, and this one weighs most by its size and its rows."
    return f"Of {len(gaps)} gaps, {'only this one' if clear else 'none'} is clearly not zero."
