"""What every screen's app shares: how a key finds its action, and how the app ends."""

import gc
import sys
from typing import ClassVar

from rich.console import RenderableType
from rich.traceback import Traceback
from textual.app import App
from textual.binding import ActiveBinding, Binding, BindingType
from textual.events import Event, Key

from labeler.audit import Audit
from labeler.printable import quoted
from labeler.tui import terminal
from labeler.tui.message_line import MessageLine
from labeler.tui.note_screen import NoteScreen

# How often to look for a reason to end, in seconds.
_ENDING_POLL = 0.25


class AuditApp(App[str]):
    CSS_PATH = "screens.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (120, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "short"), (16, "tall"), (36, "towering")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, audit: Audit) -> None:
        super().__init__()
        self.audit = audit
        self.animation_level = "none"
        self._ended_by: int | None = None  # a signal's number

    # Keys

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Key) and not event.is_forwarded:
            await self.take_key(event)
        else:
            await super().on_event(event)

    async def take_key(self, event: Key) -> None:
        """Act at once. A key that was left to bubble could reach its binding after the screen had changed."""
        if isinstance(self.screen, NoteScreen) or event.key in ("ctrl+c", "ctrl+q"):
            await super().on_event(event)
        elif (bound := self.binding_of(event)) is not None:
            self.app_focus = True
            if not await self.run_action(bound.binding.action, bound.node):
                await super().on_event(event)  # it declined, so a binding further out has its turn
        elif event.is_printable or event.key == "enter":
            key = quoted(event.character or "") if event.is_printable and event.key != "space" else event.key.title()
            advice = "Esc closes this page." if self.screen.is_modal else "The keys are listed below."
            self.hint(f"{key} does nothing here. {advice}")

    def binding_of(self, event: Key) -> ActiveBinding | None:
        """Under Caps Lock too."""
        bindings = self.active_bindings
        return bindings.get(event.key) or bindings.get(event.key.lower())

    def hint(self, text: str) -> None:
        if lines := self.screen.query(MessageLine):
            lines.first().hint(text)
        else:
            self.clear_notifications()
            self.notify(text, markup=False, timeout=2)

    # Ending

    def run_to_end(self) -> None:
        """Run, and leave the parting words in the terminal."""
        # A picture makes thousands of objects, and each full collection that they set off would walk every module too.
        gc.freeze()
        with terminal.ending_by(self._end):
            words = self.run()
        if words and not terminal.is_gone():
            print(words)
        if self._ended_by is not None:
            sys.exit(128 + self._ended_by)
        if self.return_code:
            sys.exit(self.return_code)

    def on_load(self) -> None:
        self.set_interval(_ENDING_POLL, self._quit_if_ended)

    def _end(self, signal: int) -> None:
        self._ended_by = signal

    async def _quit_if_ended(self) -> None:
        if not self.is_headless and terminal.is_gone():  # no SIGHUP need come, and Textual would spin on the input
            self._end(terminal.HANG_UP)
        if self._ended_by is not None:
            await self.action_quit()

    def panic(self, *renderables: RenderableType) -> None:
        if self.is_headless or not terminal.is_gone():  # failing to read from a lost terminal is no crash
            super().panic(*renderables)

    def _fatal_error(self) -> None:
        # Textual's own traceback prints local variables, and with them the pool's rows.
        super().panic(Traceback(show_locals=False))
