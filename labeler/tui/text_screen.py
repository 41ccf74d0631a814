"""A page of text over the screen: help or guidelines."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from labeler.printable import printable

_KEY_NAMES = {"question_mark": "?", "u,backspace": "u"}


class TextScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,q,question_mark,g,enter", "dismiss")]

    def __init__(self, title: str, text: str) -> None:
        super().__init__()
        self._heading, self._text = title, printable(text)

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="page") as page:
            page.border_title, page.border_subtitle = self._heading, "Esc closes"
            yield Static(self._text, markup=False)


def guidelines_screen(guidelines: str) -> TextScreen:
    return TextScreen("Guidelines", guidelines or "This audit has no guidelines.")


def help_screen(bindings: Iterable[BindingType], more: str) -> TextScreen:
    """Made from the bindings' own tooltips."""
    explained = [binding for binding in bindings if isinstance(binding, Binding) and binding.tooltip]
    lines = [f"{each.key_display or _KEY_NAMES.get(each.key, each.key):<4}{each.tooltip}" for each in explained]
    return TextScreen("Help", "\n".join([*lines, "", more]))
