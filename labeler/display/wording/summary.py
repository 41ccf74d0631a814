"""The result for a reader with no statistics: a headline, three sentences, and what they do not show."""

from labeler.display.units import is_exact, percent
from labeler.display.wording import caveats
from labeler.display.wording.findings import gap_sentence, leading_gap, no_labels, overall_verdict, tally_of_gaps
from labeler.display.wording.rules import definition, limit_name, ratio_limits
from labeler.display.wording.terms import is_clear, metric_title, prediction_word, reference_name, reference_of
from labeler.plan import Plan
from labeler.printable import one_line
from labeler.results.status import Gap, Status
from labeler.stats.intervals import Interval
from labeler.stats.metrics import METRICS

_BLIND_SPOTS = {
    "one annotator": "Whether the one annotator is biased: asking again finds only slips.",
    "panel": "Any mistake that the annotators share: two answers that agree count as the truth.",
    "expert": "Any mistake of the expert's, whose answers count as the truth.",
    "unchecked": "Whether the labels are right: nobody checked them.",
}


def headline(status: Status) -> str:
    gap, several = leading_gap(status), len(status.judged_gaps) > 1
    if no_labels(status):
        return "No finding yet"
    if status.verdict == "beyond":
        count = sum(each.verdict == "beyond" for each in status.gaps)
        gaps = f"{count} gaps are" if count > 1 else "One gap is" if several else "The gap is"
        return f"{gaps} larger than the audit's limit"
    if status.verdict == "within":
        if status.plan.worse_only:
            return f"No group that was judged is worse off than {reference_name(status.plan)} by more than the limit"
        return f"{'Every gap that was judged' if several else 'The gap'} is within the audit's limit"
    if status.verdict == "undecided":
        return "No verdict: the audit can neither pass nor fail the model"
    if gap.bc is None:
        return "The gap cannot be measured"
    if is_clear(gap.bc):
        return "There is a gap between the groups"
    return "There is no gap in these rows" if is_exact(gap.bc) else "No gap is shown, but one is not ruled out"


def three_sentences(status: Status) -> list[str]:
    """Fewer where the gap is undefined."""
    gap = leading_gap(status)
    size = [gap_sentence(gap, status.plan), _in_a_hundred(status, gap)]
    if no_labels(status):
        said = [no_labels(status), *size]
    elif status.plan.judges:
        said = [overall_verdict(status), *size]
    elif len(status.judged_gaps) > 1:
        said = [*size, tally_of_gaps(status)]
    else:
        said = [*size, "The audit set no limit, so it does not say whether that is acceptable."]
    return [each for each in said if each]


def own_rate(status: Status, group: str, metric: str) -> Interval | None:
    return next(each for each in status.groups if each.name == group).rates[metric]


def _in_a_hundred(status: Status, gap: Gap) -> str:
    own, other = (own_rate(status, name, gap.metric) for name in (gap.group, gap.reference))
    if gap.bc is None or own is None or other is None:
        return ""
    metric, names = METRICS[gap.metric], (one_line(gap.group), reference_of(status.plan, gap.reference))
    does = metric.counts if metric.counts.startswith("the model") else METRICS["accuracy"].counts
    # Whole numbers would hide a gap between rare outcomes, or overstate a small one.
    places = 0 if abs(gap.bc.mean) >= 0.03 else 1
    said = (
        f"Of every 100 {metric.among}, {does} about "
        f"{100 * own.mean:.{places}f} for {names[0]} and {100 * other.mean:.{places}f} for {names[1]}"
    )
    if not is_clear(gap.bc) or no_labels(status):
        return f"{said}."
    worse_off = names[(gap.bc.mean > 0) == metric.higher_is_favorable(status.plan.yes_is)]
    if status.plan.yes_is is not None and metric.says is not None:
        return f"{said}; a yes is {status.plan.yes_is} for the person, so this works against {worse_off}."
    return f"{said}." if gap.metric == "selection" else f"{said}, so by this measure it does worse for {worse_off}."


def gap_word(gap: Interval | None) -> str:
    """In place of a verdict, where the plan has no limit."""
    if gap is None:
        return ""
    if is_clear(gap):
        return "lower" if gap.mean < 0 else "higher"
    return "no gap" if is_exact(gap) else "no clear gap"


def measure_sentences(status: Status) -> str:
    plan = status.plan
    if plan.graded:
        return f"The {metric_title(plan, 'accuracy')}, as people graded the model's output."
    said = [f"{definition(metric)}." for metric in plan.metrics]
    if status.classes and status.selection is not None:
        said.append(f"Positive, or yes, means the class {prediction_word(status, True)}.")
    elif plan.metric not in ("accuracy", "selection"):
        said.append("Positive means yes, and negative no.")
    return " ".join(said)


def limit_sentence(plan: Plan) -> str:
    if not plan.judges:
        return "None was set, so the audit measures gaps and gives no pass or fail."
    return f"Each gap is held to {limit_name(plan)}."


def reading_sentences(status: Status) -> str:
    """How to read the plot."""
    said = ["A point is a percentage point: 80% against 75% is a gap of 5."]
    if status.plan.ratio is not None:
        least = ratio_limits(status.plan)[0]
        said.append(f"A ratio of 1 is no gap, and {least:.3g} is {least:.0%} of the other's rate.")
    if all(gap.bc is None or is_exact(gap.bc) for gap in status.gaps):
        said.append("The dots are exact.")
    else:
        said.append(
            f"A dot is the best estimate, and its line the range that holds the truth with "
            f"{percent(status.plan.level)} probability{', all at once' if len(status.judged_gaps) > 1 else ''}."
        )
    if status.plan.judges:
        said.append("The green band is the limit: within lies wholly in it, and beyond wholly outside.")
    return " ".join(said)


def not_shown(status: Status) -> list[str]:
    plan, said = status.plan, []
    if any(gap.verdict == "undecided" for gap in status.gaps):
        said.append("That an undecided gap is acceptable, or that it is not: it may lie at either end of its range.")
    elif any(gap.bc and not is_clear(gap.bc) and not is_exact(gap.bc) for gap in status.judged_gaps):
        said.append("That there is no gap where a range includes zero: it may be as large as either end.")
    said.append("Why a gap exists, or whether the model complies with any law.")
    beyond = "other data" if plan.scope == "pool" else "data of which these rows are no random sample"
    said.append(f"How the model does for other groups, by other measures, or on {beyond}.")
    if not status.needs_labels:
        said.append("Whether the model's decisions are right: this counts only who gets a yes.")
    elif status.labels:
        said.append(_BLIND_SPOTS[status.standard])
    return said


def notes(status: Status) -> list[str]:
    """The cautions, in the order of what they can do to the finding."""
    gravest = [*caveats.signed_cautions(status), *(caveats.origin_cautions(status) if status.needs_labels else ())]
    return list(dict.fromkeys([*gravest, *caveats.cautions(status)]))
