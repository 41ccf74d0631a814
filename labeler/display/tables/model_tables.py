"""Several models: side by side, and the change from one to another."""

from labeler.display.tables.gap_tables import gap_title, which
from labeler.display.tables.text_table import TextTable, of_records
from labeler.display.units import UNDEFINED, gap_span, probability, rate_span, ratio_span, signed
from labeler.display.wording.changes import is_certain
from labeler.display.wording.choosing import measures
from labeler.display.wording.terms import metric_title, ratio_title, reference_name
from labeler.printable import one_line
from labeler.results.comparison import Change, Comparison
from labeler.results.status import Status


def models(status: Status) -> TextTable:
    """It has no rows for a single model. A model's name and accuracy stand on its first row."""
    shown = status.audited_models if len(status.audited_models) > 1 else ()
    same_measure = len(measures(shown)) == 1 and not status.aside
    records = [
        {
            "Model": "" if at else one_line(model.name),
            "Accuracy": "" if at else rate_span(model.accuracy),
            "Group": one_line(gap.group),
            "Metric": "" if same_measure else f"{gap.metric} {one_line(model.positive or '')}".strip(),
            "Gap": gap_span(gap.bc),
            "Ratio": "" if status.plan.ratio is None else ratio_span(gap.ratio),
            "Verdict": gap.verdict or "",
        }
        for model in shown
        for at, gap in enumerate(each for each in model.gaps if not each.too_small)
    ]
    return of_records(f"Each model's gap to {reference_name(status.plan)}, in points", records)


def changes(comparison: Comparison) -> TextTable:
    plan = comparison.plan

    def shrank(each: Change) -> str:
        if each.too_small:
            return "too small to judge"
        if each.smaller is None:
            return UNDEFINED
        return f"{each.smaller:.0%}" if is_certain(each) else probability(each.smaller)

    def figures(each: Change) -> dict[str, str]:
        if plan.ratio is not None:
            return {
                "Old": ratio_span(each.old_ratio),
                "New": ratio_span(each.new_ratio),
                "Chance it is nearer to 1": shrank(each),
            }
        return {
            "Old": signed(each.old.mean if each.old else None),
            "New": signed(each.new.mean if each.new else None),
            "Change": gap_span(each.change),
            "Chance it shrank": shrank(each),
        }

    records = [
        which(plan, each.group, each.metric) | figures(each)
        for each in sorted(comparison.changes, key=lambda each: each.too_small)
    ]
    if plan.ratio is not None:
        shares = " and the ".join(ratio_title(plan, metric) for metric in plan.metrics)
        return of_records(f"Ratio to {reference_name(plan)} of the {shares}", records)
    return of_records(gap_title(plan, exact=all(map(is_certain, comparison.changes))), records)


def rate_changes(comparison: Comparison) -> TextTable:
    plan = comparison.plan
    records = [
        which(plan, each.group, each.metric)
        | {"Old": rate_span(each.old), "New": rate_span(each.new), "Change": gap_span(each.change)}
        for each in comparison.rates
    ]
    title = "rates" if len(plan.metrics) > 1 else metric_title(plan, plan.metrics[0])
    return of_records(f"Each group's own {title}", records)
