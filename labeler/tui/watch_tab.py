"""What the dashboard's tabs share."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.widgets import Static, TabPane

from labeler.audit import Audit
from labeler.display import charts, tables
from labeler.display.terminal import rich_tables
from labeler.results.status import Gap, Status
from labeler.tui.chart_view import ChartView


class WatchTab(TabPane):
    TITLE: ClassVar[str]
    SLOW_PARTS: ClassVar[tuple[str, ...]] = ()  # those that it shows, of what a status works out on first use

    def __init__(self, heading: str, audit: Audit) -> None:
        super().__init__(heading, id=type(self).__name__)
        self._audit = audit

    def compose(self) -> ComposeResult:
        yield Static(markup=False)

    def show(self, status: Status, chosen: Gap) -> None:
        raise NotImplementedError

    def plot(self, *shown: charts.Chart) -> None:
        for view, chart in zip(self.query(ChartView), shown, strict=False):
            view.show(chart)

    def say_if_exact(self, status: Status) -> bool:
        """In place of plots of an uncertainty that is not there."""
        note = self.query_one(".exact", Static)
        note.display = not status.needs_labels
        for plots in self.query(".plots"):
            plots.display = status.needs_labels
        if note.display:
            note.update(rich_tables(*tables.selection(status)))
        return note.display
