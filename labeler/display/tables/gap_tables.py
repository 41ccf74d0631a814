"""The gaps, and the groups' own rates."""

from labeler.display.tables.text_table import TextTable, of_records
from labeler.display.units import UNDEFINED, gap_span, is_exact, percent, rate_span, ratio_span, signed
from labeler.display.wording.terms import capitalized, is_flipped, metric_title, prediction_word, reference_name
from labeler.display.wording.verdicts import verdict_word
from labeler.plan import Plan
from labeler.printable import one_line
from labeler.results.status import Gap, Group, Status
from labeler.stats.intervals import Interval


def which(plan: Plan, group: str, metric: str) -> dict[str, str]:
    """The columns that name a gap."""
    return {"Tag" if plan.tags else "Group": one_line(group), "Metric": metric if len(plan.metrics) > 1 else ""}


def gap_title(plan: Plan, *, exact: bool = False) -> str:
    measure = "" if len(plan.metrics) > 1 else f" in the {metric_title(plan, plan.metrics[0])}"
    sure = "exact" if exact else f"{percent(plan.level)} intervals"
    return f"Gap to {reference_name(plan)}{measure}, in points ({sure})"


def ratio_cell(gap: Gap, *, of_the_rest: bool) -> str:
    if gap.ratio is None:
        return UNDEFINED if gap.bc is None or is_exact(gap.bc) else "no upper end"
    return ratio_span(gap.ratio) + (" of the rest" if of_the_rest else "")


def answer(status: Status) -> TextTable:
    """The audit's own intervals, those that are too small to judge last."""
    plan = status.plan
    # The two metrics of equalized odds are both shares predicted yes, so they flip together.
    ratio = "Ratio of the rest" if is_flipped(plan, plan.metrics[0]) else "Ratio"
    records = [
        which(plan, gap.group, gap.metric)
        | {
            "Gap": gap_span(gap.bc),
            ratio: ratio_cell(gap, of_the_rest=False) if plan.ratio else "",
            "Verdict" if plan.judges else "Note": verdict_word(gap),
        }
        for gap in sorted(status.gaps, key=lambda gap: gap.too_small)
    ]
    exact = all(gap.bc is None or is_exact(gap.bc) for gap in status.gaps)
    return of_records(gap_title(plan, exact=exact), records)


def gaps(status: Status) -> TextTable:
    """By each method."""
    plan = status.plan
    records = [
        which(plan, gap.group, gap.metric)
        | {
            "BC (labels and scores)": gap_span(gap.bc),
            "BB (labels only)": gap_span(gap.bb),
            "Frequentist": signed(gap.frequentist),
            "Verdict": verdict_word(gap),
        }
        for gap in status.gaps
    ]
    return of_records(f"{gap_title(plan)}, by method", records)


def scopes(status: Status, planned: bool = True) -> TextTable:
    def figures(gap: Gap) -> list[str]:
        if gap.undefined is not None:
            return [f"{UNDEFINED}: {one_line(gap.undefined, 200)}", UNDEFINED, UNDEFINED]
        ratio = ratio_cell(gap, of_the_rest=is_flipped(status.plan, gap.metric))
        return [gap_span(gap.pool), gap_span(gap.population), ratio]

    rows = [[one_line(gap.group), gap.metric, *figures(gap)] for gap in (status.gaps if planned else status.other_gaps)]
    title = (
        "These rows, and the population that they were drawn from"
        if planned
        else "Metrics that the plan did not aim at"
    )
    return TextTable(f"{title} (BC)", ["Group", "Metric", "Gap in this pool", "In the population", "Ratio"], rows)


def unlabeled(status: Status) -> TextTable:
    records = [
        which(status.plan, gap.group, gap.metric)
        | {"However they fall": gap_span(gap.bc), "Were they like the others": gap_span(gap.told)}
        for gap in status.gaps
        if gap.told
    ]
    return of_records("The gap, given the rows that nobody could tell and the ties", records)


def signed_otherwise(status: Status) -> TextTable:
    """The figures on record beside today's, where the same labels gave others."""
    if (record := status.signed_otherwise) is None:
        return TextTable("", [], [])
    today, records = {(gap.group, gap.metric): gap for gap in status.gaps}, []
    for gap in record.gaps:
        then = (
            None if gap.mean is None or gap.low is None or gap.high is None else Interval(gap.mean, gap.low, gap.high)
        )
        now = today.get((gap.group, gap.metric))
        records.append(
            which(status.plan, gap.group, gap.metric)
            | {
                f"Signed ({one_line(record.release)})": f"{gap_span(then)} {gap.verdict or ''}".strip(),
                "Today": f"{gap_span(now.bc)} {now.verdict or ''}".strip() if now else "",
            }
        )
    return of_records(f"The gap as signed on {record.at[:10]}, and today", records)


def rates(status: Status) -> TextTable:
    plan = status.plan

    def record(group: Group) -> dict[str, str]:
        cells = {"Group": one_line(group.name), "Rows": f"{group.rows:,}"}
        if status.needs_labels:
            cells["Labels"] = f"{group.labels:,}"
        cells |= {capitalized(metric_title(plan, metric)): rate_span(group.rates[metric]) for metric in plan.metrics}
        if status.selection is not None and status.needs_labels:
            gap = "reference" if group.is_reference else signed(group.selection_gap)
            cells[f"Predicted {prediction_word(status, True)} (gap)"] = f"{group.selection_rate:.1%} ({gap})"
        return cells

    return of_records("Each group's own rates", list(map(record, status.groups)))


def allocation(status: Status) -> TextTable:
    most, records = max(max(group.labels for group in status.groups), 1), []
    for group in status.groups:
        cells = {"Group": one_line(group.name)}
        for side in () if status.selection is None else (False, True):
            bands = [band for band in group.bands if band.predicted == side]
            taken = f"{sum(band.labels for band in bands):,} of {sum(band.rows for band in bands):,}"
            cells[f"Predicted {prediction_word(status, side)}"] = taken
        bar = "█" * round(14 * group.labels / most)
        records.append(cells | {"Cannot tell": f"{group.cannot_tell:,}", "Labels": f"{bar} {group.labels:,}".strip()})
    return of_records("Where the labels went", records)


def helpers(status: Status) -> TextTable:
    rows = [[one_line(name), f"{weight:.0%}"] for name, weight in status.helper_trust.items()]
    return TextTable("How far the labels trust each predictor", ["Column", "Weight"], rows)
