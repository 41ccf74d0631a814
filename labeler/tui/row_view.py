"""One row, wrapped and scrollable, in a box no taller than it needs."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from labeler.labeling.items import Item
from labeler.printable import one_line, printable

# Laying out more of a row than this would make the annotator wait, so the rest comes a part at a time.
_FIRST_CHARACTERS, _MORE_CHARACTERS = 10_000, 40_000
# A line costs about as much to lay out as this many characters.
_LINE_COST = 25
# However many columns there are, each shows this much. Columns that are all so short go one to a line.
_BRIEF = 40
# Fewer columns or lines than this, of a row that has more, are not enough to answer by.
_LEAST_ROOM = (12, 2)


class RowView(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [("m", "more"), ("space", "page_down")]

    def __init__(self) -> None:
        super().__init__()
        self.item: Item | None = None
        self._text = Static(markup=False)
        self._parts: Mapping[str, slice] = {}  # what is in view of each column

    def compose(self) -> ComposeResult:
        yield self._text

    @property
    def is_readable(self) -> bool:
        seen, (columns, lines) = self.content_region.intersection(self.screen.region), _LEAST_ROOM
        return seen.width >= columns and seen.height >= max(min(lines, self._text.size.height), 1)

    def show(self, item: Item) -> None:
        self.item = item
        self._show_from(item, dict.fromkeys(item.fields, 0), _FIRST_CHARACTERS)

    def say(self, title: str, text: str) -> None:
        self.item = None
        self._fill(title, Content(printable(text)))

    def action_more(self) -> None:
        """The next part of each column that has one. After the last comes the first."""
        if (item := self.item) is None:
            return
        rests = {name: part.stop for name, part in self._parts.items() if part.stop < len(item.fields[name])}
        if rests:
            self._show_from(item, {name: part.start for name, part in self._parts.items()} | rests, _MORE_CHARACTERS)
        else:
            self.show(item)

    def _show_from(self, item: Item, starts: Mapping[str, int], characters: int) -> None:
        self._parts = _parts(item.fields, starts, characters)
        self._fill(f"row {one_line(item.name, 40)}", _content(item, self._parts))

    def _fill(self, title: str, content: Content) -> None:
        self.border_title = Content(title)
        self._text.update(content)
        self.scroll_home(animate=False, immediate=True)

    def watch_show_vertical_scrollbar(self, shown: bool) -> None:
        self.border_subtitle = "↓ more" if shown else ""


def _parts(fields: Mapping[str, str], starts: Mapping[str, int], characters: int) -> dict[str, slice]:
    most = max(_fair_share([len(text) - starts[name] for name, text in fields.items()], characters), _BRIEF)
    lines = {name: text[starts[name] : starts[name] + most].splitlines(keepends=True) for name, text in fields.items()}
    most_lines = max(_fair_share([len(each) for each in lines.values()], characters // _LINE_COST), 1)
    return {name: slice(start, start + sum(map(len, lines[name][:most_lines]))) for name, start in starts.items()}


def _fair_share(sizes: list[int], total: int) -> int:
    """The most that each may have, if the small ones stay whole and the large ones share what is left."""
    return bisect_right(range(total + 1), total, key=lambda most: sum(min(size, most) for size in sizes)) - 1


def _content(item: Item, parts: Mapping[str, slice]) -> Content:
    if not item.fields:
        return Content(f"This audit shows no columns. Look the row up: {one_line(item.name, _FIRST_CHARACTERS)}")
    brief = all(len(text) <= _BRIEF for text in item.fields.values())
    columns = []
    for name, text in item.fields.items():
        part = parts[name]
        heading = "" if len(item.fields) == 1 and not brief else one_line(name) + (": " if brief else "\n")
        before = f"… from character {part.start + 1:,}\n" if part.start else ""
        after = f"\n… press m for {len(text) - part.stop:,} more characters" if part.stop < len(text) else ""
        shown = printable(text[part]).expandtabs(4)
        columns.append(Content.assemble((heading, "bold $text-accent"), (before, "bold"), shown, (after, "bold")))
    return Content("\n" if brief else "\n\n").join(columns)
