"""A `Status` as small tables of harmless text. The terminal, the notebook and the report each draw these."""

from collections.abc import Sequence
from dataclasses import dataclass

from labeler.display.units import UNDEFINED, counted, duration, gap_span, percent, rate_span, ratio_span, signed
from labeler.display.wording import aim_sentence, rule_sentence
from labeler.printable import listing, one_line, quoted
from labeler.results.status import Status
from labeler.results.team import Agreement
from labeler.stats.metrics import METRICS


@dataclass(frozen=True)
class TextTable:
    title: str
    header: Sequence[str]  # empty for a list of names and values
    rows: Sequence[Sequence[str]]


def gaps(status: Status) -> TextTable:
    plan = status.plan
    header = ["Group", "Metric", "BC (labels and scores)", "BB (labels only)", "Frequentist", "Verdict"]
    rows = [
        [
            one_line(gap.group),
            gap.metric,
            gap_span(gap.bc),
            gap_span(gap.bb),
            signed(gap.frequentist),
            gap.verdict or "",
        ]
        for gap in status.gaps
    ]
    kept = [0, *[1] * (len(plan.metrics) > 1), 2, 3, 4, *[5] * (plan.tolerance is not None)]
    title = f"The {plan.scope}'s {plan.metric} gap to {one_line(plan.reference or '')}, in points"
    return TextTable(
        f"{title} ({percent(plan.level)} intervals)",
        [header[at] for at in kept],
        [[row[at] for at in kept] for row in rows],
    )


def scopes(status: Status, planned: bool = True) -> TextTable:
    rows = [
        [one_line(gap.group), gap.metric, gap_span(gap.pool), gap_span(gap.population), ratio_span(gap.ratio)]
        if gap.undefined is None
        else [one_line(gap.group), gap.metric, f"{UNDEFINED}: {one_line(gap.undefined, 200)}", UNDEFINED, UNDEFINED]
        for gap in (status.gaps if planned else status.other_gaps)
    ]
    title = (
        "These rows, and the population that they were drawn from"
        if planned
        else "Metrics that the plan did not aim at"
    )
    return TextTable(f"{title} (BC)", ["Group", "Metric", "Gap in this pool", "In the population", "Ratio"], rows)


def rates(status: Status) -> TextTable:
    metrics = status.plan.metrics
    rows = [
        [
            one_line(group.name),
            f"{group.rows:,}",
            f"{group.labels:,}",
            *(rate_span(group.rates[metric]) for metric in metrics),
            f"{group.selection_rate:.1%} ({signed(group.selection_gap) if index else 'reference'})",
        ]
        for index, group in enumerate(status.groups)
    ]
    titles = [METRICS[metric].title.capitalize() for metric in metrics]
    return TextTable("Each group's own rates", ["Group", "Rows", "Labels", *titles, "Predicted yes (gap)"], rows)


def allocation(status: Status) -> TextTable:
    most = max(max(group.labels for group in status.groups), 1)
    rows = []
    for group in status.groups:
        sides = [[band for band in group.bands if band.predicted == side] for side in (False, True)]
        taken = [f"{sum(band.labels for band in side):,} of {sum(band.rows for band in side):,}" for side in sides]
        bar = "█" * round(14 * group.labels / most)
        rows.append([one_line(group.name), *taken, f"{group.cannot_tell:,}", f"{bar} {group.labels:,}".strip()])
    return TextTable("Where the labels went", ["Group", "Predicted no", "Predicted yes", "Cannot tell", "Labels"], rows)


def _agreed(agreement: Agreement) -> str:
    return f"{rate_span(agreement.rate)}, {counted(agreement.pairs, 'pair')}" if agreement.pairs else "no overlap"


def annotators(status: Status) -> TextTable:
    rows = [
        [
            one_line(person.name) + " (withdrawn)" * person.withdrawn,
            f"{person.labels:,}",
            f"{person.live_labels:,}",
            "" if person.seconds_per_label is None else duration(person.seconds_per_label),
            _agreed(person.agreement),
        ]
        for person in status.team.annotators
    ]
    return TextTable("Annotators", ["Name", "Labels", "With Δ in view", "Pace", "Agreement"], rows)


def agreement(status: Status) -> TextTable:
    team = status.team
    rows = [[one_line(group), _agreed(agreed)] for group, agreed in team.agreement_by_group.items()]
    return TextTable(
        "Agreement between annotators", ["Rows", "Same answer"], rows and [["All", _agreed(team.agreement)], *rows]
    )


def helpers(status: Status) -> TextTable:
    rows = [[one_line(name), f"{weight:.0%}"] for name, weight in status.helper_trust.items()]
    return TextTable("How far the labels trust each predictor", ["Column", "Weight"], rows)


def amendments(status: Status) -> TextTable:
    rows = [
        [
            each.at[:19].replace("T", " "),
            one_line(each.by),
            f"{each.option} from {each.old or 'off'} to {each.new or 'off'}",
            f"{each.labels:,}",
        ]
        for each in status.team.amendments
    ]
    return TextTable("Amendments to the plan", ["When (UTC)", "By", "Change", "Labels then"], rows)


def plan(status: Status) -> TextTable:
    plan = status.plan
    groups = ", ".join(f"{one_line(group.name)} ({group.rows:,})" for group in status.groups)
    predicted = (
        f"{quoted(plan.prediction)} says so"
        if plan.prediction
        else f"{quoted(plan.score or '')} > {plan.threshold or 0:g}"
    )
    picks = "The row that narrows the gap most" if plan.strategy == "active" else "At random"
    rows = [
        ["Pool", f"{counted(status.rows, 'row')} of {status.source.pool_name}"],
        ["Groups", f"By {listing(plan.group)}: {groups}"],
        *(["Note", note] for note in status.source.notes),
        ["Predicted yes", f"When {predicted}"],
        ["Helpers", listing(plan.helper)],
        ["Measures", aim_sentence(plan)],
        ["Stops", rule_sentence(plan)],
        ["Picks", f"{picks}, with seed {plan.seed}"],
        ["Overlap", f"{percent(plan.overlap)} of rows go to a second annotator" if plan.overlap else ""],
        ["Annotators see", listing(plan.show) or "Only the row's id"],
        ["Question", one_line(plan.question, 500)],
    ]
    return TextTable("The plan", [], [row for row in rows if row[1]])
