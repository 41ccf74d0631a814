"""One row, wrapped and scrollable."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from labeler.labeling.items import Item
from labeler.printable import one_line, printable

# Laying out more of a cell than this would make the annotator wait, so the rest is one key away.
_FIRST_CHARACTERS = 10_000


class RowView(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [("m", "more"), ("space", "page_down")]

    _item: Item | None = None

    def compose(self) -> ComposeResult:
        yield Static(markup=False)

    def show(self, item: Item) -> None:
        self._item = item
        self._fill(f"row {one_line(item.id, 40)}", _content(item, _FIRST_CHARACTERS))

    def say(self, title: str, text: str) -> None:
        self._item = None
        self._fill(title, Content(printable(text)))

    def action_more(self) -> None:
        if self._item is not None:
            self.query_one(Static).update(_content(self._item, None))

    def _fill(self, title: str, content: Content) -> None:
        self.border_title = Content(title)
        self.query_one(Static).update(content)
        self.scroll_home(animate=False, immediate=True)

    def watch_show_vertical_scrollbar(self, shown: bool) -> None:
        self.border_subtitle = "↓ more" if shown else ""


def _content(item: Item, limit: int | None) -> Content:
    if not item.fields:
        return Content(f"This audit shows no columns. Look the row up by its id: {printable(item.id)}")
    brief = all(len(text) <= 40 for text in item.fields.values())
    parts = []
    for name, text in item.fields.items():
        rest = f"\n… press m for {len(text) - limit:,} more characters" if limit and len(text) > limit else ""
        heading = "" if len(item.fields) == 1 and not brief else one_line(name) + (": " if brief else "\n")
        parts.append(
            Content.assemble((heading, "bold $text-accent"), printable(text[:limit]).expandtabs(4), (rest, "bold"))
        )
    return Content("\n" if brief else "\n\n").join(parts)
