"""The posteriors beside the row, for `--live` and the demo."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from labeler.display import charts
from labeler.display.units import gap_span, percent, signed
from labeler.display.wording import why_sentence
from labeler.labeling.items import Why
from labeler.printable import one_line
from labeler.results.status import Gap, Status
from labeler.tui.chart_view import ChartView


class LivePanel(Vertical):
    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._spans: dict[tuple[str, str], list[float]] = {}  # of the x axis, by group and metric

    def compose(self) -> ComposeResult:
        yield ChartView()
        yield Static(markup=False)

    def show(self, status: Status, why: Why | None) -> None:
        """The widest gap of the row's own group, or of all."""
        own = [gap for gap in status.judged_gaps if why is not None and why.group in (gap.group, gap.reference)]
        gap = max(own or status.judged_gaps, key=lambda gap: gap.bc.width if gap.bc else -1)
        model = f"{one_line(status.model, 16)}: " if len(status.models) > 1 else ""
        self.border_title = Content(f"{model}{status.plan.scope} gap in points, {percent(status.plan.level)}")
        self.query_one(ChartView).show(self._steady(charts.densities(status, gap), gap))
        lines = [
            f"BC  {gap_span(gap.bc)} {gap.verdict or ''}",
            f"BB  {gap_span(gap.bb)}",
            f"Frequentist {'needs more labels' if gap.frequentist is None else signed(gap.frequentist)}",
        ]
        if why is not None:
            lines.append(f"Why this row: {why_sentence(why)}")
        self.query_one(Static).update("\n".join(lines))

    def _steady(self, chart: charts.Chart, gap: Gap) -> charts.Chart:
        """On an axis that holds every BC density so far, so that the eye sees it narrow."""
        key = gap.group, gap.metric
        seen = [*self._spans.get(key, ()), *(x for mark in chart.marks if mark.role == "bc" for x in mark.x)]
        self._spans[key] = [min(seen), max(seen)] if seen else []
        bb = [100 * gap.bb.mean] if gap.bb else []  # BB may run off the axis, but not out of sight
        return replace(chart, x_span=self._spans[key] + bb)
