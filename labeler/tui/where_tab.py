"""The dashboard's tab that says where the gap lies."""

import asyncio
from dataclasses import replace

from rich.console import Group, RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Static

from labeler.audit import Audit
from labeler.display import explained, threshold_charts
from labeler.display.terminal import rich_tables
from labeler.display.units import counted
from labeler.errors import FairlabelError
from labeler.printable import printable
from labeler.results.explanation import Breakdown, Explanation, NamedGap, SliceGap, Split
from labeler.results.status import Gap, Status
from labeler.tui.chart_view import ChartView
from labeler.tui.explainer import Explained, work_out
from labeler.tui.watch_tab import WatchTab


class Where(WatchTab):
    TITLE = "Where the gap lies"

    def __init__(self, heading: str, audit: Audit) -> None:
        super().__init__(heading, audit)
        self._found: Explained | None = None
        self._column: str | None = None  # the one that is asked for
        self._step = 1
        self._afresh = self._is_working = False

    def compose(self) -> ComposeResult:
        yield Static(id="basis", markup=False)
        with Vertical(id="explained"):
            with Container(id="halves"):
                yield Vertical(Static(id="findings"), Static(id="slices"))
                yield Vertical(Container(ChartView(), ChartView(), id="curves"), Static(id="advice"), id="thresholds")
            yield Static(id="errors")

    def show(self, status: Status, chosen: Gap) -> None:
        self._status, self._chosen = status, chosen
        if not self._is_working and self._wants_work():
            self._is_working = True
            self.run_worker(self._work())
        self._draw()

    def step_column(self, step: int) -> None:
        if self._found is not None and self._found.columns:
            self._column, self._step = self._found.beside(self._column, step), step
            self.show(self._status, self._chosen)
            if self.screen.has_class("narrow"):
                self.scroll_to_widget(self.query_one("#slices"), top=True, animate=False)

    def work_out_again(self) -> None:
        self._afresh = True
        self.show(self._status, self._chosen)

    def _standing(self) -> Explained | None:
        found = self._found
        return found if found and found.stands_for(self._status) and not self._afresh else None

    def _wants_work(self) -> bool:
        return (found := self._standing()) is None or found.column != self._column

    async def _work(self) -> None:
        """One piece of work at a time. Keys and labels that come meanwhile are served by the next."""
        try:
            while self.display and self._wants_work():
                kept, column, self._afresh = self._standing(), self._column, False
                self._found = await asyncio.to_thread(
                    work_out, self._audit.path, self._status, kept, column, self._step
                )
                if self._column == column:
                    self._column = self._found.column
                self._draw()
        except FairlabelError as error:
            self.query_one("#basis", Static).update(printable(f"{error} Press r to try again."))
        finally:
            self._is_working = False

    def _draw(self) -> None:
        found = self._found if self._found and self._found.status.model == self._status.model else None
        self.query_one("#basis", Static).update(self._basis(found))
        self.query_one("#explained").display = found is not None
        if found is None:
            return
        whole, path = found.whole, str(self._audit.path)
        gap = _followed(whole, self._chosen)
        breakdowns = [found.by] if found.by else [finding.breakdown for finding in found.findings]
        wrong = [rich_tables(explained.error_table(whole))] if whole.examples else []
        texts: dict[str, RenderableType] = {
            "findings": _lines(explained.search_sentences(whole.search) if whole.search else []),
            "slices": Group(*(part for by in breakdowns for part in _slices(by, gap))),
            "advice": _lines(explained.threshold_sentences(whole, path)),
            "errors": Group(*wrong, Text(explained.error_sentence(whole, path))),
        }
        for name, text in texts.items():
            self.query_one(f"#{name}", Static).update(text)
        self.query_one("#thresholds").display = whole.thresholds is not None
        if (curve := whole.thresholds) is not None:
            place = [_name(each) for each in curve.points[0].gaps].index(_name(gap))
            self.plot(threshold_charts.gap_curve(curve, place), threshold_charts.error_curve(curve))

    def _basis(self, found: Explained | None) -> str:
        if found is None:
            return "Working it out…"
        said = [f"From {counted(found.whole.labels, 'label')}."]
        if self._wants_work():
            said.append("Working it out…")
        elif found.status is not self._status:
            said.append("Press r to take in what has come since.")
        if _name(_followed(found.whole, self._chosen)) != _name(self._chosen):
            said.append("It follows only the plan's largest gaps.")
        return " ".join(said)


def _name(gap: Gap | NamedGap | SliceGap | Split) -> tuple[str, str]:
    return gap.group, gap.metric


def _followed(whole: Explanation, chosen: Gap) -> NamedGap:
    """The chosen gap, or else another of its group, or else the largest."""
    return max(whole.gaps, key=lambda gap: (gap.group == chosen.group, _name(gap) == _name(chosen)))


def _lines(sentences: list[str]) -> Text:
    return Text("\n".join(sentences))


def _slices(by: Breakdown, gap: NamedGap) -> list[RenderableType]:
    """With this gap alone."""
    slices = (replace(each, gaps=tuple(own for own in each.gaps if _name(own) == _name(gap))) for each in by.slices)
    shown = rich_tables(*explained.slice_gaps(replace(by, slices=tuple(slices))), explained.slice_rates(by))
    splits = [explained.split_sentence(by, split) for split in by.splits if _name(split) == _name(gap)]
    return [_lines([*splits, ""]), shown, Text()] if splits else [shown, Text()]
