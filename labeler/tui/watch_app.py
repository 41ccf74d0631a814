"""The lead's dashboard. It only reads."""

import asyncio
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Footer, Static, TabbedContent

from labeler.audit import Audit
from labeler.display import wording
from labeler.display.going_on import why_it_goes_on
from labeler.errors import FairlabelError
from labeler.printable import printable
from labeler.results.status import Gap, Status
from labeler.stats.metrics import METRICS
from labeler.tui.base import AuditApp
from labeler.tui.text_screen import help_screen
from labeler.tui.watch_tabs import TABS, WatchTab

POLL_SECONDS = 0.4
_HELP = """\
A gap is a group's rate minus the reference group's, in points: 5 points is 80% against 75%.
BC uses the labels and the model's scores. It is the audit's answer, and decides the stop.
BB uses the labels alone, so it is wider. Frequentist is the labels' own weighted gap.
A calibration curve shows how often rows with each score are truly yes."""


class WatchApp(AuditApp):
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "right,tab", "turn(1)", "Tab", key_display="←→", tooltip=f"Another tab (or 1 to {len(TABS)})", priority=True
        ),
        Binding("left,shift+tab", "turn(-1)", show=False, priority=True),
        *(Binding(str(index + 1), f"tab({index})", show=False, priority=True) for index in range(len(TABS))),
        Binding("g", "group(1)", "Group", tooltip="The next group (G for the one before)"),
        Binding("G", "group(-1)", show=False),
        Binding("m", "metric", "Metric", tooltip="The next metric, also those that the plan did not aim at"),
        Binding("down,pagedown", "scroll(1)", "Scroll", key_display="↑↓", tooltip="Scroll a long tab"),
        Binding("up,pageup", "scroll(-1)", show=False),
        Binding("question_mark", "help", "Help", tooltip="This page"),
        Binding("q", "quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, audit: Audit) -> None:
        super().__init__(audit)
        self._read()
        leading = wording.leading_gap(self._status)
        self._group, self._metric = leading.group, leading.metric
        self._answer, self._state = Static(id="finding", markup=False), Static(id="state", markup=False)
        self._tabs = TabbedContent()

    def compose(self) -> ComposeResult:
        yield self._answer
        yield self._state
        with self._tabs:
            for index, tab in enumerate(TABS):
                yield tab(f"{index + 1} {tab.TITLE}", id=tab.TITLE)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()
        self.run_worker(self._follow())

    def _read(self) -> None:
        audit = self.audit
        self._revision, self._status, self._reason = audit.revision(), audit.status(), why_it_goes_on(audit.progress())

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if await asyncio.to_thread(self.audit.revision) != self._revision:
                    await asyncio.to_thread(self._read)
                    self._show()
            except FairlabelError as error:
                self._revision = -1
                self._state.update(printable(str(error)))

    def on_tabbed_content_tab_activated(self) -> None:
        self._show()

    def action_tab(self, index: int) -> None:
        self._tabs.active = TABS[index % len(TABS)].TITLE

    def action_turn(self, step: int) -> None:
        self.action_tab([tab.TITLE for tab in TABS].index(self._tabs.active) + step)

    def action_group(self, step: int) -> None:
        names = [group.name for group in self._status.groups[1:]]
        self._group = names[(names.index(self._group) + step) % len(names)]
        self._show()

    def action_metric(self) -> None:
        names = list(METRICS)
        self._metric = names[(names.index(self._metric) + 1) % len(names)]
        self._show()

    def action_scroll(self, step: int) -> None:
        if self._tabs.active_pane is not None:
            self._tabs.active_pane.scroll_relative(y=3 * step, animate=False)

    def action_help(self) -> None:
        self.push_screen(help_screen(self.BINDINGS, _HELP))

    def _chosen(self, status: Status) -> Gap:
        return next(
            gap for gap in status.gaps + status.other_gaps if (gap.group, gap.metric) == (self._group, self._metric)
        )

    def _show(self) -> None:
        status = self._status
        self._answer.update(wording.finding(status))
        self._state.update(f"{wording.state_sentence(status)} {self._reason}")
        if isinstance(tab := self._tabs.active_pane, WatchTab):
            tab.show(status, self._chosen(status))
