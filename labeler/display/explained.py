"""An `Explanation` as sentences and small tables of harmless text."""

import shlex

from labeler.display.tables import TextTable
from labeler.display.units import counted, gap_span, percent, rate_span, ratio_span
from labeler.display.wording.terms import ratio_title
from labeler.printable import listing, one_line, printable, quoted
from labeler.results.explanation import (
    Breakdown,
    Curve,
    Explanation,
    Figure,
    Finding,
    NamedGap,
    Search,
    Split,
    WrongRow,
)
from labeler.stats.metrics import METRICS

TOO_FEW = "too few labels"


def summary(explanation: Explanation) -> list[str]:
    search, by = explanation.search, explanation.by
    return [
        *gap_sentences(explanation),
        *(search_sentences(search) if search else ()),
        *(split_sentence(by, split) for split in (by.splits if by else ()) if by),
    ]


def gap_sentences(explanation: Explanation) -> list[str]:
    said = [
        f"The {METRICS[each.metric].title} gap of {one_line(each.group)} to {one_line(each.reference)} is "
        f"{gap_span(each.gap)}{' points' if each.gap else ''}."
        + (
            f" The ratio of their {ratio_title(explanation.plan, each.metric)} is {ratio_span(each.ratio)}."
            if each.ratio
            else ""
        )
        for each in explanation.gaps
    ]
    if explanation.gaps_left_out:
        said.append(f"This leaves out {counted(explanation.gaps_left_out, 'smaller gap')}, which `status` shows.")
    return said


def gap_name(gap: NamedGap, by_ratio: bool) -> str:
    return f"{'Ratio' if by_ratio else 'Δ'} {gap.metric}: {one_line(gap.group, 30)}"


# Slices


def search_sentences(search: Search) -> list[str]:
    if not search.tried:
        return [f"With {counted(search.labels, 'label')} to search, no column or word makes a slice to look in."]
    tried = f"{counted(search.tried, 'slice')} of {listing(search.columns)}"
    if not search.findings:
        return [f"In {counted(search.labels, 'label')}, errors gather in none of {tried} more than luck would explain."]
    ranked = [f"{rank}. {finding_sentence(each)}" for rank, each in enumerate(search.findings, 1)]
    return [f"Of {tried}, errors gather here:", *ranked]


def finding_name(finding: Finding) -> str:
    verb = "has the word" if finding.kind == "word" else "is"
    return f"{quoted(finding.column)} {verb} {finding.name if finding.kind == 'range' else quoted(finding.name)}"


def finding_sentence(finding: Finding) -> str:
    return (
        f"Where {finding_name(finding)}, the model is wrong on {finding.errors:,} of the {finding.labels:,} "
        f"{finding.among} that have a label. Like rows would give {finding.expected:.1f}."
    )


def _rate(figure: Figure) -> str:
    return TOO_FEW if figure.too_few else rate_span(figure.interval)


def slice_rates(by: Breakdown) -> TextTable:
    metrics = [metric for metric in by.slices[0].rates if metric != "accuracy"]
    rows = [
        [one_line(each.name, 30), f"{each.rows:,}", f"{each.labels:,}", _rate(each.error)]
        + [_rate(each.rates[metric]) for metric in metrics]
        for each in by.slices
    ]
    return TextTable(
        f"Rates by {one_line(by.column)}, over all groups", ["Slice", "Rows", "Labels", "Error", *metrics], rows
    )


def slice_gaps(by: Breakdown) -> list[TextTable]:
    """One for each group and metric."""
    rows: dict[tuple[str, str, str], list[list[str]]] = {}
    for each in by.slices:
        for gap in each.gaps:
            difference = TOO_FEW if gap.gap.too_few else gap_span(gap.gap.interval)
            rows.setdefault((gap.group, gap.reference, gap.metric), []).append(
                [one_line(each.name, 30), _rate(gap.rate), _rate(gap.reference_rate), difference]
            )
    return [
        TextTable(
            f"The {METRICS[metric].title} by {one_line(by.column)}",
            ["Slice", one_line(group, 30), one_line(reference, 30), "Gap, in points"],
            lines,
        )
        for (group, reference, metric), lines in rows.items()
    ]


def split_sentence(by: Breakdown, split: Split) -> str:
    if not split.separable:
        return (
            f"How much of the {split.metric} gap of {one_line(split.group)} is mix and how much is treatment cannot be "
            f"told by {quoted(by.column)}: the two groups barely share its slices."
        )
    unsure = all(part.low < 0 < part.high for part in (split.mix, split.treatment))
    return (
        f"Of the {split.metric} gap of {one_line(split.group)}, {gap_span(split.mix)} points are a different mix of "
        f"{quoted(by.column)}, and {gap_span(split.treatment)} are different treatment of rows that are alike in it."
    ) + (" These labels cannot tell the two apart." if unsure else "")


# Thresholds


def threshold_table(explanation: Explanation) -> TextTable:
    """It has no rows where there is no curve."""
    points = explanation.thresholds.points if explanation.thresholds else ()
    by_ratio = explanation.plan.ratio is not None
    rows = [
        [
            ("decisions" if point.threshold is None else f"{point.threshold:g}") + (" (now)" if point.current else ""),
            f"{point.selection_rate:.1%}",
            rate_span(point.error),
            *(ratio_span(each.ratio) if by_ratio else gap_span(each.gap) for each in point.gaps),
        ]
        for point in points
    ]
    return TextTable(
        f"Other thresholds ({percent(explanation.plan.level)} bands, which hold at all thresholds at once)",
        ["Threshold", "Says yes", "Error", *(gap_name(each, by_ratio) for point in points[:1] for each in point.gaps)],
        rows,
    )


def threshold_sentences(explanation: Explanation, audit: str) -> list[str]:
    if (curve := explanation.thresholds) is None:
        return []
    now = next(point for point in curve.points if point.current)
    if curve.suggested is None:
        mends = "brings a ratio nearer to 1" if curve.by_ratio else "narrows a gap"
        said = f"These labels point to no threshold that {mends} at little cost in error."
        others = (point for point in curve.points if not point.current)
        chosen = min(others, key=lambda point: abs(point.selection_rate - now.selection_rate)).threshold
        lead = "To test one all the same, add it as a model and label on:"
    else:
        then = next(point for point in curve.points if point.threshold == curve.suggested)
        best = "ratio looks nearest to 1" if curve.by_ratio else "gap looks smallest"
        said = (
            f"At little cost in error, the {best} at the threshold {curve.suggested:g}, "
            f"which says yes to {then.selection_rate:.1%} of rows in place of {now.selection_rate:.1%}."
        )
        chosen, lead = curve.suggested, "To confirm it, add it as a model and label on:"
    if chosen is None or (command := confirm_command(explanation.model, curve, chosen, audit)) is None:
        return [said]
    return [f"{said} {lead}", f"  {command}"]


def confirm_command(model: str, curve: Curve, threshold: float, audit: str) -> str | None:
    if curve.score is None:
        return None
    typed = repr(threshold).removesuffix(".0")
    source = [curve.source] if curve.source else []
    words = ["add-model", audit, f"{model}-at-{typed}", *source, "--score", curve.score, "--threshold", typed]
    return printable(shlex.join(["fairlabel", *words, *(["--metric", curve.metric] if curve.metric else [])]))


# Errors


def error_table(explanation: Explanation) -> TextTable:
    """It holds rows' text."""
    rows = [
        [
            one_line(row.id, 20),
            one_line(row.group, 20),
            _mistake(row, explanation.plan.graded),
            row.established,
            one_line(" | ".join(one_line(text, 160) for text in row.shown.values()), 160),
        ]
        for row in explanation.examples
    ]
    title = f"{len(rows)} of {counted(explanation.errors, 'confirmed error')}"
    return TextTable(title, ["Id", "Group", "Error", "Label from", "Row"], rows)


def _mistake(row: WrongRow, graded: bool) -> str:
    if graded:
        return "wrong answer"
    if isinstance(row.label, bool):
        return "missed yes" if row.label else "false yes"
    return f"{one_line(str(row.predicted), 20)}, truly {one_line(row.label, 20)}"


def error_sentence(explanation: Explanation, audit: str) -> str:
    if not explanation.errors:
        return "No label contradicts the model yet."
    words = ["fairlabel", "export", audit, "errors.csv", "--rows", "errors", "--model", explanation.model]
    return printable(f"To read every confirmed error: {shlex.join(words)}")
