"""The lead's dashboard. It only reads."""

import asyncio
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.events import Resize
from textual.widgets import Footer, Static, Tab, TabbedContent

from labeler.audit import Audit
from labeler.display import wording
from labeler.display.going_on import why_it_goes_on
from labeler.errors import FairlabelError
from labeler.printable import printable
from labeler.results.status import Gap, Status
from labeler.tui.base import AuditApp
from labeler.tui.text_screen import help_screen
from labeler.tui.watch_tab import WatchTab
from labeler.tui.watch_tabs import TABS
from labeler.tui.where_tab import Where

POLL_SECONDS = 0.4
# In a narrower window the tabs fit only by their first words.
_ROOM_FOR_NUMBERS = sum(len(tab.TITLE) + 4 for tab in TABS)
_HELP = """\
A gap is a group's rate minus the reference group's, in points: 5 points is 80% against 75%.
BC uses the labels and the model's scores. It is the audit's answer, and decides the stop.
BB uses the labels alone, so it is wider. Frequentist is the labels' own weighted gap.
A calibration curve shows how often rows with each score are truly yes."""


def _tab_label(index: int, width: int) -> str:
    return f"{index + 1} {TABS[index].TITLE}" if width >= _ROOM_FOR_NUMBERS else TABS[index].TITLE.split()[0]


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
        Binding("v", "model", "Model", tooltip="The next model, or version"),
        Binding("c", "column(1)", "Column", tooltip=f"In {Where.TITLE}: the next column (C for the one before)"),
        Binding("C", "column(-1)", show=False),
        Binding("r", "again", "Redo", tooltip=f"In {Where.TITLE}: take in the latest labels"),
        Binding("down,pagedown", "scroll(1)", "Scroll", key_display="↑↓", tooltip="Scroll a long tab"),
        Binding("up,pageup", "scroll(-1)", show=False),
        Binding("question_mark", "help", "Help", tooltip="This page"),
        Binding("q", "quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, audit: Audit, model: str | None = None) -> None:
        """Without `model` it follows the latest, also when one is added."""
        super().__init__(audit)
        self._model = model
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
                yield tab(_tab_label(index, self.size.width), self.audit)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()
        self.run_worker(self._follow())

    def on_resize(self, event: Resize) -> None:
        for index, tab in enumerate(self._tabs.query(Tab)):
            tab.label = _tab_label(index, event.size.width)

    def _read(self, slow_parts: Sequence[str] = ()) -> None:
        audit, model = self.audit, self._model
        revision, status = audit.revision(), audit.status(model)
        reason = why_it_goes_on(audit.progress()) if status.is_latest else ""
        for part in slow_parts:  # with many tags they take seconds, which the screen's thread must not spend
            getattr(status, part)
        if model == self._model:  # else a key has asked for another meanwhile
            self._revision, self._status, self._reason = revision, status, reason

    def _slow_parts(self) -> list[str]:
        tab = self._tabs.active_pane
        own = tab.SLOW_PARTS if isinstance(tab, WatchTab) else ()
        return [*own] if self._metric in self._status.plan.metrics else [*own, "other_gaps"]

    async def _follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if await asyncio.to_thread(self.audit.revision) != self._revision:
                    await asyncio.to_thread(self._read, self._slow_parts())
                    self._show()
            except FairlabelError as error:
                self._revision = -1
                self._state.update(printable(str(error)))

    def on_tabbed_content_tab_activated(self) -> None:
        self._show()

    def action_tab(self, index: int) -> None:
        self._tabs.active = TABS[index % len(TABS)].__name__

    def action_turn(self, step: int) -> None:
        self.action_tab([tab.__name__ for tab in TABS].index(self._tabs.active) + step)

    def action_group(self, step: int) -> None:
        names = [group.name for group in self._status.groups if not group.is_reference]
        self._group = names[(names.index(self._group) + step) % len(names)]
        self._show()

    def action_metric(self) -> None:
        names = self._metrics()
        self._metric = names[(names.index(self._metric) + 1) % len(names)]
        self._show()

    def _metrics(self) -> list[str]:
        """The plan's, then the others that have a meaning for this model."""
        return list(self._status.groups[0].rates)

    def action_model(self) -> None:
        names = [model.name for model in self._status.models]
        self._model = names[(names.index(self._status.model) + 1) % len(names)]
        try:
            self._read()
        except FairlabelError as error:
            self.hint(str(error))
        self._show()

    def action_column(self, step: int) -> None:
        self._tabs.query_one(Where).step_column(step)

    def action_again(self) -> None:
        self._tabs.query_one(Where).work_out_again()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("column", "again"):
            return self._tabs.active == Where.__name__
        return {"model": len(self._status.models) > 1, "metric": len(self._metrics()) > 1}.get(action, True)

    def action_scroll(self, step: int) -> None:
        if self._tabs.active_pane is not None:
            self._tabs.active_pane.scroll_relative(y=3 * step, animate=False)

    def action_help(self) -> None:
        self.push_screen(help_screen(self.BINDINGS, _HELP, self.get_key_display))

    def _chosen(self, status: Status) -> Gap:
        gaps = status.gaps if self._metric in status.plan.metrics else status.other_gaps
        return next(gap for gap in gaps if (gap.group, gap.metric) == (self._group, self._metric))

    def _show(self) -> None:
        status = self._status
        if self._metric not in self._metrics():
            self._metric = status.plan.metrics[0]
        self._answer.update(wording.finding(status))
        self._state.update(f"{wording.state_sentence(status)} {self._reason}")
        self.refresh_bindings()
        if isinstance(tab := self._tabs.active_pane, WatchTab):
            try:
                tab.show(status, self._chosen(status))
            except FairlabelError as error:  # a tab may read the file
                self._state.update(printable(str(error)))
