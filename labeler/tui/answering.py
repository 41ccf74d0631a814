"""The one guard on every screen that can change an answer: a key counts only if it was meant for the row in view."""

import asyncio
import math
from string import digits
from typing import ClassVar

from textual.binding import ActiveBinding, Binding, BindingType
from textual.events import Event, Key, Paste
from textual.message import Message
from textual.screen import Screen

from labeler.audit import Audit
from labeler.labeling.items import Item, Label
from labeler.pool.pictures import NoPicture
from labeler.tui.base import AuditApp
from labeler.tui.class_picker import ClassPicker
from labeler.tui.key_guard import BURST_PAUSE, HELD_REPEATS, Burst, KeyGuard, Press
from labeler.tui.message_line import MessageLine
from labeler.tui.note_screen import NoteScreen
from labeler.tui.row_view import RowView
from labeler.tui.text_screen import guidelines_screen, help_screen

# A paste's first letter looks like any other key, so a key waits `BURST_PAUSE` for those behind it.
# A key that `take_back` can undo waits only this many seconds.
_GLANCE = 0.001
_TOO_FAST = "That key came too fast, and was ignored."
_PASTED = "Pasted text was ignored."
_TOO_SMALL = "Enlarge the window to see the row."
_NO_PICTURE = "A row takes no answer without its picture. Put it off, and tell the lead."
_NO_CLASS = "Type part of a class's name first."
_TYPING = """\
Type part of a class's name. Left and Right choose among the matches, Enter answers, and Esc starts again.
Letters are typed, so hold Ctrl (^) for the keys above."""


def answer_keys(yes: str = "Yes", no: str = "No") -> list[BindingType]:
    """Those that fit the audit are active."""
    return [
        Binding("y,1", "answer(True)", yes, key_display="y", tooltip="Yes (or 1)"),
        Binding("n,0", "answer(False)", no, key_display="n", tooltip="No (or 0)"),
        *(Binding(key, f"pick('{key}')", show=False) for key in digits),
        Binding("enter", "pick('enter')", show=False, priority=True),  # over a table's own Enter
        Binding("p", "picture", "Zoom", tooltip="Open the picture over the whole window"),
    ]


class AnsweringScreen(Screen[None]):
    """It shows one row. `answer`, `pick` and `later` need that row to have been seen, and `undo` is rationed."""

    QUICK_KEYS: ClassVar[frozenset[str]] = frozenset()  # answers that must not wait, and that `take_back` undoes

    HELP: ClassVar[str] = ""

    def __init__(self, audit: Audit, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._audit, self.picker = audit, ClassPicker(audit.classes)
        self.row, self.message = RowView(audit.plan, self.key_name("n" if self.picker.is_typed else "m")), MessageLine()
        self._drawn_at = math.inf
        self._doubtful = False  # the latest answer may have come from a held key's first repeat

    def key_name(self, letter: str) -> str:
        """Where letters are typed, a command takes Ctrl."""
        return f"Ctrl+{letter}" if self.picker.is_typed else letter

    def question(self, item: Item) -> str:
        return item.question if item.classes else f"{item.question}  y / n"

    def show_row(self, found: Item | tuple[str, str]) -> None:
        """A row, or a title and text in its place."""
        before = self.row.item is None, bool(self.row.pictures)
        if isinstance(found, Item):
            self.row.show(found)
        else:
            self.row.say(*found)
        self.picker.start(isinstance(found, Item))
        if before != (self.row.item is None, bool(self.row.pictures)):
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "answer":
            return parameters[0] is None or not self._audit.classes
        if action == "pick":
            return self.picker.is_typed if parameters[0] == "enter" else parameters[0] in self.picker.keys
        return bool(self.row.pictures) if action == "picture" else True

    def action_answer(self, label: Label) -> None:
        raise NotImplementedError

    def action_pick(self, key: str) -> None:
        if (name := self.picker.picked(key)) is not None:
            self.action_answer(name)

    def action_picture(self) -> None:
        try:
            self.row.open_pictures()
        except NoPicture as error:
            self.message.say(f"This picture cannot be shown. {error}")

    def action_guidelines(self) -> None:
        self.app.push_screen(guidelines_screen(self._audit.guidelines))

    def action_help(self) -> None:
        keys, more = [each.binding for each in self.active_bindings.values() if each.node is self], [self.HELP]
        if self.picker.is_typed:
            more = [_TYPING, self.HELP, f"The classes: {' · '.join(self._audit.classes)}"]
        elif self.picker.keys:
            more.insert(0, "\n".join(f"{key:<4}{name}" for key, name in self.picker.keys.items()))
        self.app.push_screen(help_screen(keys, "\n\n".join(more), self.app.get_key_display))

    def type_key(self, event: Key, press: Press) -> None:
        """Into the name of a class, which only Enter makes an answer."""
        if press.at < self._drawn_at:
            self.message.hint(_TOO_FAST)
        else:
            self.picker.take(event)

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

    def admits(self, call: str, press: Press) -> bool:
        action = call.partition("(")[0]
        doubtful, self._doubtful = self._doubtful, False
        if action == "undo":
            return press.repeats <= HELD_REPEATS
        if action not in ("answer", "pick", "later"):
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
        if self.row.lacks_picture and call not in ("later", "answer(None)"):
            self.message.hint(_NO_PICTURE)
            return False
        if action == "pick" and self.picker.is_typed and self.picker.picked("enter") is None:
            self.message.hint(_NO_CLASS)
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

    @property
    def _is_typing(self) -> bool:
        screen = self.screen
        return isinstance(screen, AnsweringScreen) and screen.picker.is_typed and screen.picker.display

    def binding_of(self, event: Key) -> ActiveBinding | None:
        """Where letters are typed, Ctrl and a letter is that letter's command."""
        bound = super().binding_of(event)
        if bound is None and isinstance(self.screen, AnsweringScreen) and self.screen.picker.is_typed:
            letter = event.key.removeprefix("ctrl+")
            return self.active_bindings.get(letter) if len(letter) == 1 else None
        return bound

    def get_key_display(self, binding: Binding) -> str:
        shown = super().get_key_display(binding)
        return f"^{shown}" if self._is_typing and len(shown) == 1 and shown.isalpha() else shown

    async def take_key(self, event: Key) -> None:
        press = self._guard.press(event.key.lower(), event.character if event.is_printable else None, event.time)
        if not self._waiting:
            wait = _GLANCE if self._is_quick(event, press) else BURST_PAUSE
            asyncio.get_running_loop().call_later(wait, self.call_later, self._take_waiting)
        self._waiting.append((event, press))

    def _is_quick(self, event: Key, press: Press) -> bool:
        screen = self.screen
        if not isinstance(screen, AnsweringScreen) or event.key.lower() not in screen.QUICK_KEYS:
            return False
        return press.opens_burst and self.binding_of(event) is not None

    async def _take_waiting(self) -> None:
        waiting, self._waiting, pasted = self._waiting, [], False
        for event, press in waiting:
            for_note = isinstance(self.screen, NoteScreen) and press.line == 0
            screen = self.screen
            # A slow connection bunches typed letters as a paste does. They are harmless without Enter.
            if isinstance(screen, AnsweringScreen) and screen.picker.wants(event) and self._may_type(press):
                screen.type_key(event, press)
            elif press.burst.is_text and not for_note:
                pasted = True
                if press.burst is self._answered_in and isinstance(self.screen, AnsweringScreen):
                    self._answered_in = None
                    self.screen.take_back()
            elif self._admits(event, press):
                self._answered_in = press.burst if self._is_quick(event, press) else None
                await super().take_key(event)
        if pasted:
            self.hint(_PASTED)

    def _may_type(self, press: Press) -> bool:
        return not press.burst.is_text or (press.line == 0 and press.burst is not self._answered_in)

    def _admits(self, event: Key, press: Press) -> bool:
        if not isinstance(self.screen, AnsweringScreen) or (bound := self.binding_of(event)) is None:
            return True
        return self.screen.admits(bound.binding.action, press)
