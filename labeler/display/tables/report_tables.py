"""Tables for a reader who was not there."""

from collections.abc import Sequence

from labeler.display.tables.gap_tables import which
from labeler.display.tables.plan_tables import prediction
from labeler.display.tables.text_table import TextTable, of_records
from labeler.display.units import counted, gap_span, rate_span, ratio_span
from labeler.display.wording.changes import outcome
from labeler.display.wording.choosing import largest_gap, measured_classes
from labeler.display.wording.rules import standard_sentence
from labeler.display.wording.state import STOPS, state_sentence
from labeler.display.wording.summary import limit_sentence, measure_sentences
from labeler.display.wording.terms import metric_title, reference_name, some
from labeler.plan import PLAIN_QUESTION, Plan
from labeler.printable import listing, one_line, quoted
from labeler.results.comparison import Comparison
from labeler.results.explanation import Breakdown
from labeler.results.status import Status


def audited(status: Status) -> TextTable:
    plan, others = status.plan, len(status.audited_models) - 1
    kind, how = prediction(status)
    model = f"{quoted(status.model)}. {kind}{':' if plan.graded else ''} {how[0].lower()}{how[1:]}."
    if others:
        model += f" The next section sets it beside {counted(others, 'other model')}."
    left_out = f" ({status.source.left_out:,} more were left out)" if status.source.left_out else ""
    rows = [
        ["Model", model],
        [
            "Data",
            f"A pool of {counted(status.rows, 'row')} from {one_line(status.source.pool_name)}{left_out}, by "
            f"{listing(plan.tags or plan.group, 4)}. Each {'tag' if plan.tags else 'group'} is compared with "
            f"{reference_name(plan)}.",
        ],
        ["Measure", measure_sentences(status)],
        ["Limit", limit_sentence(plan)],
        ["Labels", _labeled_by(status)],
        ["State", state_sentence(status) if status.stop_reason else ""],
    ]
    return TextTable("What was audited", [], [row for row in rows if row[1]])


def _labeled_by(status: Status) -> str:
    if not status.needs_labels or not status.labels:
        return ""
    team = [each for each in status.team.annotators if each.labels and not each.withdrawn]
    names = some(one_line(each.name, 20) + (" (a machine)" if each.role == "judge" else "") for each in team)
    asked = "" if status.plan.question == PLAIN_QUESTION else f" to “{one_line(status.plan.question, 100)}”"
    return f"Answers{asked}{names and f' from {names}'}. {standard_sentence(status.standard, status.plan)}"


def labels(status: Status) -> TextTable:
    counts = {
        "Rows with a label": status.labels,
        "Answers from people, checks included": status.answers,
        "Rows whose first answer was checked": status.checked,
        "Ties, which have no label yet": status.team.ties,
        "Rows that nobody could tell": status.cannot_tell,
        "Rows that only a judge answered": status.judged,
        "Brought in, and declared a random sample": status.declared_random,
        "Brought in, and not drawn at random": status.known,
        "Carried over from an earlier audit": status.carried,
    }
    return TextTable("The labels", [], [[name, f"{count:,}"] for name, count in counts.items() if count])


def stops(status: Status) -> TextTable:
    rows = [
        [each.at[:10], f"{each.labels:,}", STOPS.get(each.stop_reason or "", ""), one_line(each.release)]
        for each in status.signed
        if each.occasion == "stop"
    ]
    return TextTable("The latest stops whose figures are on record", ["Date", "Labels", "Why", "Release"], rows[-5:])


def choice(status: Status) -> TextTable:
    """One row to a model."""
    records, has_accuracy = [], status.labels and not any(measured_classes(status).values())
    by_ratio = status.plan.ratio is not None
    for model in status.audited_models:
        gap, verdicts = largest_gap(model, status.plan), [each.verdict for each in model.gaps if each.verdict]
        records.append(
            {
                "Model": one_line(model.name),
                "Accuracy, all rows": rate_span(model.accuracy) if has_accuracy else "",
                "Ratio furthest from 1": ratio_span(gap.ratio if gap else None) if by_ratio else "",
                "Largest gap, in points": "" if by_ratio else gap_span(gap.bc if gap else None),
                "For": one_line(gap.group) if gap else "",
                "Verdicts": ", ".join(f"{verdicts.count(each)} {each}" for each in sorted(set(verdicts))),
            }
        )
    return of_records("The models at a glance", records)


def head_to_head(comparisons: Sequence[Comparison]) -> TextTable:
    def record(comparison: Comparison) -> dict[str, str]:
        def groups(came_out: str) -> str:
            changed = (each for each in comparison.changes if outcome(each, comparison.plan) == came_out)
            return some(gap_label(comparison.plan, each.group, each.metric) for each in changed) or "none"

        measure = "" if comparison.plan.ratio is None else ", as ratios"
        return {
            "From": one_line(comparison.old),
            "To": one_line(comparison.new),
            "Accuracy changes by": gap_span(comparison.accuracy) if comparison.labels else "",
            f"Gaps that clearly shrank{measure}": groups("shrank"),
            f"Gaps that clearly grew{measure}": groups("grew"),
        }

    return of_records("Head to head, in points", list(map(record, comparisons)))


def gap_label(plan: Plan, group: str, metric: str) -> str:
    return one_line(group) + (f" ({metric_title(plan, metric)})" if len(plan.metrics) > 1 else "")


def slice_gaps(plan: Plan, by: Breakdown) -> TextTable:
    """Of all groups in one table, without those that have too few labels."""
    records = [
        {"Slice": one_line(each.name, 30)}
        | which(plan, gap.group, gap.metric)
        | {
            "Its rate": rate_span(gap.rate.interval),
            f"Rate for {reference_name(plan)}": rate_span(gap.reference_rate.interval),
            "Gap, in points": gap_span(gap.gap.interval),
        }
        for each in by.slices
        for gap in each.gaps
        if gap.gap.interval
    ]
    return of_records("The gap within each slice, where there are enough labels", records)


def splits(plan: Plan, by: Breakdown) -> TextTable:
    records = [
        which(plan, each.group, each.metric)
        | {
            "Gap": gap_span(each.gap),
            "From a different mix": gap_span(each.mix) if each.separable else "cannot be told",
            "From different treatment": gap_span(each.treatment)
            if each.separable
            else "the groups barely share slices",
        }
        for each in by.splits
    ]
    return of_records(f"Mix against treatment by {quoted(by.column)}, in points", records)
