"""A page of text over the screen: help or guidelines."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from labeler.printable import printable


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


def help_screen(bindings: Iterable[BindingType], more: str, key_of: Callable[[Binding], str]) -> TextScreen:
    """Made from the bindings' own tooltips."""
    explained: dict[str, str] = {}
    for binding in Binding.make_bindings(bindings):
        if binding.tooltip:
            explained.setdefault(binding.tooltip, key_of(binding))
    lines = [f"{key:<4}{tooltip}" for tooltip, key in explained.items()]
    return TextScreen("Help", "\n".join([*lines, "", more]))
