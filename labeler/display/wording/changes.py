"""A `Comparison` in sentences: whether a gap shrank, and who gained or lost."""

from labeler.display.units import counted, gap_span, is_exact, percent, probability, ratio_span, signed
from labeler.display.wording.rules import standard_sentence
from labeler.display.wording.terms import (
    SCOPES,
    distance_from_zero,
    is_clear,
    metric_title,
    ratio_title,
    reference_of,
    sentence,
    some,
)
from labeler.plan import Plan
from labeler.printable import one_line, quoted
from labeler.results.comparison import Change, Comparison
from labeler.stats.intervals import Interval
from labeler.stats.metrics import METRICS

_NOTHING = 1e-9


def comparison_finding(comparison: Comparison) -> str:
    change, plan = leading_change(comparison), comparison.plan
    said = [change_sentence(comparison, change), cause_sentence(comparison, change), _tally(comparison)]
    if plan.metric != "selection":
        if comparison.labels:
            said.append(standard_sentence(comparison.standard, plan))
        else:
            said.insert(0, "With no labels yet, this is only what the models' own scores suggest.")
    return " ".join(filter(None, [*reversed_warnings(comparison), *said]))


def reversed_warnings(comparison: Comparison) -> list[str]:
    return [
        f"Model {quoted(name)} runs against the labels, and is worse than chance. "
        "Check that it was read from the right column, and is not reversed."
        for name in comparison.worse_than_chance
    ]


def comparison_notes(comparison: Comparison) -> list[str]:
    said = []
    if comparison.accuracy is not None and comparison.labels:
        said.append(
            f"The accuracy over all rows changed by {gap_span(comparison.accuracy)} points. "
            f"Both models are measured on the same {counted(comparison.labels, 'label')}."
        )
    if not all(map(is_certain, comparison.changes)):
        said.append("Each change is estimated directly, so it need not equal new minus old, which are less precise.")
    if small := some(dict.fromkeys(one_line(each.group) for each in comparison.changes if each.too_small)):
        said.append(f"Too small to judge: {small}.")
    return said


def leading_change(comparison: Comparison) -> Change:
    """The one that is surely large for most rows or, failing that, is likely to be."""

    def weight(each: Change) -> tuple[float, float]:
        if (change := each.judged_change) is None:
            return -1, 0
        return distance_from_zero(change) * each.rows, abs(change.mean) * each.rows

    return max((each for each in comparison.changes if not each.too_small), key=weight)


def outcome(change: Change, plan: Plan) -> str:
    """shrank, grew, unchanged, unclear, undefined, or too small to judge. It is of the size, whatever the side."""
    if change.too_small:
        return "too small to judge"
    if change.judged_change is None or change.old is None or change.new is None:
        return "undefined"
    if _is_none(change.judged_change):
        return "unchanged"
    chances = {"shrank": change.smaller, "grew": change.larger} if is_clear(change.judged_change) else {}
    return next((way for way, chance in chances.items() if chance and chance >= plan.level), "unclear")


def changed_sides(change: Change) -> bool:
    """Whether the other group is surely ahead now."""
    old, new = change.old, change.new
    return old is not None and new is not None and is_clear(old) and is_clear(new) and old.mean * new.mean < 0


def change_sentence(comparison: Comparison, change: Change) -> str:
    plan, came_out = comparison.plan, outcome(change, comparison.plan)
    models = f"from {quoted(comparison.old)} to {quoted(comparison.new)}"
    between = f"between {one_line(change.group)} and {reference_of(plan, change.reference)}"
    if plan.ratio is None:
        gap = f"the gap in the {metric_title(plan, change.metric)} {between}"
    else:
        gap = f"the gap in the {ratio_title(plan, change.metric)} {between}, as a ratio,"
    if change.smaller is None or change.larger is None or change.old is None or change.new is None:
        return sentence(f"{gap} is undefined for one of the models, and so is its change")
    if came_out == "unchanged":
        return sentence(f"{models}, {gap} did not change")
    said = f"{models}, {gap} {_verb(change, came_out)}: "
    if plan.ratio is None:
        said += f"from {signed(change.old.mean)} to {signed(change.new.mean)} points {SCOPES[plan.scope]}, "
        said += f"a change of {gap_span(change.change)}"
    else:
        said += f"the ratio went from {ratio_span(change.old_ratio)} to {ratio_span(change.new_ratio)} "
        said += SCOPES[plan.scope]
    if is_certain(change):
        return sentence(said)
    chances = f"The probability that it shrank is {probability(change.smaller)}"
    if came_out == "unclear":
        chances += f", and that it grew, {probability(change.larger)}"
    return f"{sentence(f'{said} with {percent(plan.level)} probability')} {chances}."


def _verb(change: Change, came_out: str) -> str:
    if came_out in ("shrank", "grew"):
        return f"changed sides and {came_out}" if changed_sides(change) else came_out
    if changed_sides(change):
        return f"changed sides, and is {'as large as before' if is_certain(change) else 'not shown to differ in size'}"
    return "is not shown to have shrunk or grown"


def cause_sentence(comparison: Comparison, change: Change) -> str:
    """Whether it moved because one group gained or the other lost. It claims only what the intervals show."""
    plan, came_out = comparison.plan, outcome(change, comparison.plan)
    moves = {each.group: each.change for each in comparison.rates if each.metric == change.metric}
    own, other = moves[change.group], moves[change.reference]
    if change.judged_change is None or own is None or other is None or came_out == "unchanged":
        return ""
    higher_is_gain = METRICS[change.metric].higher_is_favorable(plan.yes_is)

    def moved(name: str, move: Interval) -> str:
        if _is_none(move):
            return f"the rate for {name} did not change"
        if distance_from_zero(move) <= _NOTHING:
            return f"{name} shows no clear change, {gap_span(move)}"
        gained = (move.mean > 0) == higher_is_gain
        return f"{name} {'gained' if gained else 'lost'}: its rate moved by {gap_span(move)} points"

    sides = [(one_line(change.group), own, 1), (one_line(change.reference), other, -1)]
    causes: list[str] = []
    rest: list[str] = []
    for name, move, sign in sides:
        drove_it = distance_from_zero(move) > _NOTHING and sign * move.mean * change.judged_change.mean > 0
        (causes if drove_it else rest).append(moved(name, move))
    if came_out not in ("shrank", "grew"):
        return f"Of the two groups, {'; '.join([*causes, *rest])}."
    if not causes:
        return f"The labels do not show which group that comes from: {'; '.join(rest)}."
    return f"It {came_out} because {', and because '.join(causes)}." + "".join(f" Meanwhile {each}." for each in rest)


def is_certain(change: Change) -> bool:
    return all(gap is None or is_exact(gap) for gap in (change.old, change.new))


def _is_none(change: Interval) -> bool:
    return is_exact(change) and abs(change.mean) < _NOTHING


def _tally(comparison: Comparison) -> str:
    outcomes = [outcome(each, comparison.plan) for each in comparison.changes if not each.too_small]
    if len(outcomes) < 2:
        return ""
    return (
        f"Of {len(outcomes)} gaps, {outcomes.count('shrank')} clearly shrank and {outcomes.count('grew')} clearly grew."
    )
