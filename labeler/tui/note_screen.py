"""Asks why a row could not be told."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import ModalScreen
from textual.widgets import Input


class NoteScreen(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]

    def compose(self) -> ComposeResult:
        field = Input(classes="page")
        field.border_title, field.border_subtitle = "Why could you not tell?", "Enter saves, Esc cancels"
        yield field

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.is_active:  # Enter may come twice
            self.dismiss(event.value.strip())
