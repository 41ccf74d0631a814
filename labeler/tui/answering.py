"""The one guard on every screen that can change an answer: a key counts only if it was meant for the row in view."""

import asyncio
import math
from typing import ClassVar

from textual.events import Event, Key, Paste
from textual.message import Message
from textual.screen import Screen

from labeler.audit import Audit
from labeler.tui.base import AuditApp
from labeler.tui.key_guard import BURST_PAUSE, HELD_REPEATS, Burst, KeyGuard, Press
from labeler.tui.message_line import MessageLine
from labeler.tui.note_screen import NoteScreen
from labeler.tui.row_view import RowView

# A paste's first letter looks like any other key, so a key waits `BURST_PAUSE` for those behind it.
# A key that `take_back` can undo waits only this many seconds.
_GLANCE = 0.001
_TOO_FAST = "That key came too fast, and was ignored."
_PASTED = "Pasted text was ignored."
_TOO_SMALL = "Enlarge the window to see the row."


class AnsweringScreen(Screen[None]):
    """It shows one row. Its actions `answer` and `later` need that row to have been seen, and `undo` is rationed."""

    QUICK_KEYS: ClassVar[frozenset[str]] = frozenset()  # answers that must not wait, and that `take_back` undoes

    def __init__(self, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.row, self.message = RowView(), MessageLine()
        self._drawn_at = math.inf
        self._doubtful = False  # the latest answer may have come from a held key's first repeat

    def hold_keys(self) -> None:
        """The row is about to change."""
        self._drawn_at = math.inf

    def take_keys(self) -> None:
        """From when the row is next drawn."""
        self.call_after_refresh(self._drawn)

    def _drawn(self) -> None:
        self._drawn_at = min(self._drawn_at, Message().time)  # on the clock that keys are stamped with

    def take_back(self) -> None:
        """The latest answer came from a held key or a paste. Undo it, if it went to a row that nobody chose."""

    def admits(self, action: str, press: Press) -> bool:
        doubtful, self._doubtful = self._doubtful, False
        if action == "undo":
            return press.repeats <= HELD_REPEATS
        if action not in ("answer", "later"):
            return True
        if doubtful and press.repeats == HELD_REPEATS:
            self.take_back()
        self._doubtful = doubtful and 0 < press.repeats < HELD_REPEATS
        if self.row.item is None:
            return False
        if press.repeats or press.at < self._drawn_at:
            self.message.hint(_TOO_FAST)
            return False
        if not self.row.is_readable:
            self.message.hint(_TOO_SMALL)
            return False
        self._doubtful = press.may_be_repeat
        return True


class AnsweringApp(AuditApp):
    def __init__(self, audit: Audit) -> None:
        super().__init__(audit)
        self._guard = KeyGuard()
        self._waiting: list[tuple[Key, Press]] = []
        self._answered_in: Burst | None = None  # the burst whose first key was taken as a quick answer

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Paste) and not event.is_forwarded and not isinstance(self.screen, NoteScreen):
            self.hint(_PASTED)
        else:
            await super().on_event(event)

    async def take_key(self, event: Key) -> None:
        press = self._guard.press(event.key.lower(), event.character if event.is_printable else None, event.time)
        if not self._waiting:
            wait = _GLANCE if self._is_quick(event, press) else BURST_PAUSE
            asyncio.get_running_loop().call_later(wait, self.call_later, self._take_waiting)
        self._waiting.append((event, press))

    def _is_quick(self, event: Key, press: Press) -> bool:
        screen = self.screen
        return isinstance(screen, AnsweringScreen) and event.key.lower() in screen.QUICK_KEYS and press.opens_burst

    async def _take_waiting(self) -> None:
        waiting, self._waiting, pasted = self._waiting, [], False
        for event, press in waiting:
            for_note = isinstance(self.screen, NoteScreen) and press.line == 0
            if press.burst.is_text and not for_note:
                pasted = True
                if press.burst is self._answered_in and isinstance(self.screen, AnsweringScreen):
                    self._answered_in = None
                    self.screen.take_back()
            elif self._admits(event, press):
                self._answered_in = press.burst if self._is_quick(event, press) else None
                await super().take_key(event)
        if pasted:
            self.hint(_PASTED)

    def _admits(self, event: Key, press: Press) -> bool:
        if not isinstance(self.screen, AnsweringScreen) or (bound := self.binding_of(event)) is None:
            return True
        return self.screen.admits(bound.binding.action.partition("(")[0], press)
