"""The annotator's screen: one row, one key."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from string import digits
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Footer, Static

from labeler.audit import Audit
from labeler.errors import FairlabelError, NotSaved
from labeler.labeling.items import Item, Label
from labeler.labeling.leases import LEASE_SECONDS
from labeler.printable import one_line, printable
from labeler.tui.answering import AnsweringScreen, answer_keys
from labeler.tui.answers_screen import AnswersScreen
from labeler.tui.key_guard import Press
from labeler.tui.label_texts import LabelTexts
from labeler.tui.note_screen import NoteScreen

POLL_SECONDS = 0.5
# The progress and the plots wait this long after a row is drawn, so that they never hold it up.
_STANDING_DELAY = 0.02
_HELP = """\
Every answer is on disk before the next row shows. Quit whenever you like: the same command resumes.
Up, Down and Space scroll a long row.
The bottom line shows how wide the audit's interval still is. The audit stops by itself at the target."""


class LabelScreen(AnsweringScreen):
    AUTO_FOCUS = "RowView"
    QUICK_KEYS = frozenset(["y", "n", *digits, "enter"])
    HELP = _HELP
    BINDINGS: ClassVar[list[BindingType]] = [
        *answer_keys(),
        Binding("u,backspace", "undo", "Undo", tooltip="Undo your last answer; again for the one before"),
        Binding("s", "later", "Later", tooltip="Put this row off; it comes back"),
        Binding("x", "answer(None)", "Cannot tell", tooltip="Nobody could tell; it does not come back"),
        Binding("t", "note", show=False, tooltip="Add a note to the row that you could not tell"),
        Binding("e", "edit", "Edit", tooltip="Go through your answers, and change one"),
        Binding("g", "guidelines", "Guide", tooltip="Read the audit's guidelines"),
        Binding("o", "second_opinions", show=False),
        Binding("question_mark", "help", "Help", tooltip="This page"),
        Binding("q", "app.quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, audit: Audit, who: str, live: bool, stop_words: Callable[[], str]) -> None:
        super().__init__(audit, classes="live" if live else "blind")
        self._who, self._live = who, live
        self._texts = LabelTexts(audit, who, live, stop_words, self.row.gist)
        self.item: Item | None = None
        self.turn = asyncio.Lock()  # one thing is done to the audit at a time, in the order asked
        self._untold: Item | None = None
        self.closed = False
        self._saved = False  # the latest answer
        self._revision = -1
        self._leased_at = self._active_at = time.monotonic()

    def compose(self) -> ComposeResult:
        yield Static(id="title", markup=False)
        with Horizontal(id="desk"):
            with Vertical(id="work"):
                yield self.message
                yield Static(id="question", markup=False)
                yield self.picker
                yield Container(self.row, classes="room")
            if self._live:
                from labeler.tui.live_panel import LivePanel

                yield LivePanel(id="side")
            else:
                side = Static(id="side", markup=False)
                side.border_title = "Your recent answers"
                yield side
        yield Static(id="recent", markup=False)
        yield Static(id="progress", markup=False)
        yield Static(id="reason", markup=False)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._do(self._advance)
        self.set_interval(POLL_SECONDS, lambda: None if self.turn.locked() else self._do(self._poll))

    def admits(self, call: str, press: Press) -> bool:
        self._active_at = time.monotonic()
        return super().admits(call, press)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        own = {"note": self._untold is not None, "second_opinions": self.item is None}
        return own.get(action, True) and super().check_action(action, parameters)

    def action_answer(self, label: Label) -> None:
        if (item := self.item) is None:
            return
        if label is None:
            save = partial(self._audit.cannot_tell, item.id)
            said = f"Saved as cannot tell. Press {self.key_name('t')} to add a note."
        else:
            save, said = partial(self._audit.label, item.id, label), ""
        self._untold = item if label is None else None
        self._save(partial(save, self._who, live=self._live), said)

    def action_later(self) -> None:
        if self.item is not None:
            self._save(
                partial(self._audit.put_off, self.item.id, self._who, live=self._live), "Put off. It will come back."
            )

    def action_undo(self) -> None:
        self.hold_keys()
        self._do(self._undo)

    def take_back(self) -> None:
        async def undo_if_saved() -> None:
            if self._saved:
                await self._undo()
            self.take_keys()

        self.hold_keys()
        self._do(undo_if_saved)

    async def _undo(self) -> None:
        self._untold = None
        if (item := await asyncio.to_thread(self._audit.undo, self._who)) is None:
            await self._advance("There is nothing to undo.")
            return
        name = one_line(item.name, 40)
        await self._advance(f"Undid row {name}.")
        if self.item is None or self.item.id != item.id:
            self.message.say(
                f"Undid your last change to row {name} (not this one). Press {self.key_name('e')} to see it."
            )

    def action_note(self) -> None:
        def save(item: Item, note: str | None) -> None:
            if note:
                self._save(partial(self._audit.cannot_tell, item.id, self._who, note, live=self._live), "Note saved.")

        if self._untold is not None:
            self.app.push_screen(NoteScreen(), partial(save, self._untold))

    def action_edit(self) -> None:
        self._untold = None
        self.app.push_screen(AnswersScreen(self._audit, self._who, self._live, self.item))

    def action_second_opinions(self) -> None:
        self._texts.after_stop = True
        self._do(self._advance)

    def _save(self, write: Callable[[], None], said: str) -> None:
        async def save() -> None:
            self._saved = False
            try:
                await asyncio.to_thread(write)
            except FairlabelError as error:
                raise NotSaved(f"This answer was not saved; give it again. {error}") from error
            self.item, self._saved = None, True
            await self._advance(said)

        self.hold_keys()
        self._do(save)

    def _do(self, work: Callable[[], Awaitable[None]]) -> None:
        async def in_turn() -> None:
            async with self.turn:
                try:
                    if not self.closed:
                        await work()
                except FairlabelError as error:
                    if work != self._poll or not self.message.has_class("error"):
                        self.message.say(str(error), error=True)
                    self.take_keys()

        self.run_worker(in_turn())

    async def _poll(self) -> None:
        now = time.monotonic()
        if self.item is None:
            await self._advance(None)
        elif await asyncio.to_thread(self._audit.revision) != self._revision:
            await self._show_standing()
        elif now - self._leased_at > LEASE_SECONDS / 4 and now - self._active_at < LEASE_SECONDS:
            self._leased_at = now
            await asyncio.to_thread(self._texts.next)

    async def _advance(self, said: str | None = "") -> None:
        """Show what comes next. `said` replaces the message, unless it is None."""
        found = await asyncio.to_thread(self._texts.next)
        self.item, self._leased_at = found if isinstance(found, Item) else None, time.monotonic()
        self.hold_keys()
        with self.app.batch_update():
            self.show_row(found)
            if self.item is not None and not said:
                said = self._advice(self.item)
            self._set("question", self.question(self.item) if self.item else "", layout=True)
            if self._texts.lists(self.item):  # in this very frame, or the earlier answer would flash by
                self._set_lines(self._texts.recent(self.item))
            if said is not None:
                self.message.say(said)
        self.take_keys()
        self.call_after_refresh(self.set_timer, _STANDING_DELAY, partial(self._do, self._show_standing))

    def _advice(self, item: Item) -> str:
        if item.put_off:
            return f"This row was put off. Answer it, or press {self.key_name('x')} if nobody could tell."
        return f"Press {self.key_name('s')} to put this row off, and tell the lead." if self.row.lacks_picture else ""

    async def _show_standing(self) -> None:
        revision, lines = await asyncio.to_thread(self._texts.lines)
        changed, self._revision = revision != self._revision, revision
        self._set_lines(lines | self._texts.recent(self.item))
        self.query_one("#reason").display = bool(lines["reason"])
        if self._live and (changed or self.item is not None):
            await self._show_plots()

    async def _show_plots(self) -> None:
        from labeler.tui.live_panel import LivePanel

        audit, item = self._audit, self.item
        status, why = await asyncio.to_thread(lambda: (audit.status(), audit.why(item.id, self._who) if item else None))
        self.query_one(LivePanel).show(status, why)

    def _set_lines(self, lines: dict[str, str]) -> None:
        for name, text in lines.items():
            self._set(name, text, layout=name == "side")

    def _set(self, name: str, text: str, layout: bool) -> None:
        line = self.query_one(f"#{name}", Static)
        if line.content != (text := printable(text)):
            line.update(text, layout=layout)
