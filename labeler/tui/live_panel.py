"""The posteriors beside the row, for `--live` and the demo."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from labeler.display import charts
from labeler.display.units import gap_span, percent, signed
from labeler.display.wording import why_sentence
from labeler.labeling.items import Why
from labeler.results.status import Status
from labeler.tui.chart_view import ChartView


class LivePanel(Vertical):
    def compose(self) -> ComposeResult:
        yield ChartView()
        yield Static(markup=False)

    def show(self, status: Status, why: Why | None) -> None:
        """The widest gap of the row's own group, or of all."""
        gap = max(
            status.gaps, key=lambda gap: (why is not None and gap.group == why.group, gap.bc.width if gap.bc else -1)
        )
        self.border_title = f"{status.plan.scope} gap in points, {percent(status.plan.level)}"
        self.query_one(ChartView).show(charts.densities(status, gap))
        lines = [
            f"BC  {gap_span(gap.bc)} {gap.verdict or ''}",
            f"BB  {gap_span(gap.bb)}",
            f"Frequentist {'needs more labels' if gap.frequentist is None else signed(gap.frequentist)}",
        ]
        self.query_one(Static).update("\n".join(lines + ([f"Why this row: {why_sentence(why)}"] if why else [])))
