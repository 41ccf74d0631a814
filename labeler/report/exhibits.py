"""The charts and tables of other views, cut down to the leading gap and with their abbreviations spelled out."""

from dataclasses import replace

from labeler.display import charts, explained, threshold_charts
from labeler.display.tables import TextTable
from labeler.display.tables.report_tables import gap_label
from labeler.display.wording import leading_gap, metric_title
from labeler.display.wording.terms import capitalized
from labeler.report.figures import calibrations, data_url, densities
from labeler.results.explanation import Breakdown, Curve, Explanation
from labeler.results.status import Status


def _leading(status: Status, curve: Curve) -> tuple[int, str]:
    """The leading gap's place on the curve or, if it is not followed, the largest one's; and its name."""
    gap, gaps = leading_gap(status), curve.points[0].gaps
    at = next((at for at, each in enumerate(gaps) if (each.group, each.metric) == (gap.group, gap.metric)), 0)
    return at, f"{'Ratio' if curve.by_ratio else 'Gap'} for {gap_label(status.plan, gaps[at].group, gaps[at].metric)}"


def threshold_image(status: Status, curve: Curve) -> str:
    at, name = _leading(status, curve)
    gap = replace(threshold_charts.gap_curve(curve, at), title=name)
    return data_url([gap, threshold_charts.error_curve(curve)] if status.labels else [gap])


def threshold_table(status: Status, explanation: Explanation, curve: Curve) -> TextTable:
    """Without labels, the error would be the score's own claim."""
    whole, (at, name) = explained.threshold_table(explanation), _leading(status, curve)
    first_gap = len(whole.header) - len(curve.points[0].gaps)
    kept = [place for place in range(first_gap) if status.labels or whole.header[place] != "Error"]
    rows = [[row[place] for place in (*kept, first_gap + at)] for row in whole.rows]
    return TextTable(whole.title, [*(whole.header[place] for place in kept), name], rows)


def slice_rates(status: Status, by: Breakdown) -> TextTable:
    whole, plan = explained.slice_rates(by), status.plan
    header = [capitalized(metric_title(plan, name)) if name in plan.metrics else name for name in whole.header]
    return replace(whole, header=header)


def posterior_image(status: Status) -> str:
    gap = leading_gap(status)
    return data_url([charts.band(status, gap), densities(status, gap)])


def calibration_image(status: Status) -> str:
    gap = leading_gap(status)
    return data_url(calibrations(status, [each for each in status.groups if each.name in (gap.group, gap.reference)]))
