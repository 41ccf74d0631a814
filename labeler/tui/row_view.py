"""One row, wrapped and scrollable, in a box no taller than it needs."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from labeler.labeling.items import Item
from labeler.plan import Plan
from labeler.pool.pictures import NoPicture, picture_fields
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
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m,ctrl+n", "more", show=False),
        Binding("space", "page_down", show=False),
    ]

    def __init__(self, plan: Plan, more_key: str) -> None:
        super().__init__()
        self._folder, self._more_key = plan.pictures, more_key
        self._output = plan.prediction if plan.graded else None
        self.pictures: list[str] = []  # the cells whose pictures are in view
        self.lacks_picture = False
        self._gallery = None
        if self._folder is not None:
            from labeler.tui.pictures import Pictures

            self._gallery = Pictures(len(plan.show))
        self._fields: Mapping[str, str] = {}  # the columns of text
        self.item: Item | None = None
        self._text = Static(markup=False)
        self._parts: Mapping[str, slice] = {}  # what is in view of each column

    def compose(self) -> ComposeResult:
        if self._gallery is not None:
            yield self._gallery
        yield self._text

    @property
    def is_readable(self) -> bool:
        seen, (columns, lines) = self.content_region.intersection(self.screen.region), _LEAST_ROOM
        needed = lines if self.pictures else max(min(lines, self._text.size.height), 1)
        return seen.width >= columns and seen.height >= needed

    def show(self, item: Item) -> None:
        self.item = item
        self._fields = self._show_pictures(item.fields)
        if self._output in self._fields:
            self._fields = {
                f"The model's answer ({name})" if name == self._output else name: text
                for name, text in self._fields.items()
            }
        self._show_from(item, dict.fromkeys(self._fields, 0), _FIRST_CHARACTERS)

    def _show_pictures(self, fields: Mapping[str, str]) -> Mapping[str, str]:
        """Returns the other columns, and in place of each picture that cannot be shown, why."""
        if self._folder is None or self._gallery is None:
            return fields
        from labeler.tui.pictures import read_picture

        texts, read, named = dict(fields), {}, picture_fields(self._folder, fields)
        for name in named:
            try:
                read[name] = read_picture(self._folder, texts.pop(name))
            except NoPicture as error:
                texts[name] = f"This picture cannot be shown. {error}"
        self.pictures, self.lacks_picture = [fields[name] for name in read], len(read) < len(named)
        if fields and not any(cell.strip() for cell in fields.values()):
            texts, self.lacks_picture = dict.fromkeys(fields, "This row names no picture."), True
        self._gallery.show(list(read.values()))
        self.set_class(bool(read), "with-pictures")
        return texts

    def open_pictures(self) -> None:
        if self._folder is not None:
            from labeler.tui.pictures import PictureScreen

            self.app.push_screen(PictureScreen(self._folder, self.pictures))

    def gist(self, item: Item) -> str:
        """Without the names of files, which may give away the answer or the group."""
        named = picture_fields(self._folder, item.fields) if self._folder else []
        return replace(item, fields={name: text for name, text in item.fields.items() if name not in named}).gist

    def say(self, title: str, text: str) -> None:
        self.item = None
        self._show_pictures({})
        self._fill(title, Content(printable(text)))

    def action_more(self) -> None:
        """The next part of each column that has one. After the last comes the first."""
        if (item := self.item) is None:
            return
        rests = {name: part.stop for name, part in self._parts.items() if part.stop < len(self._fields[name])}
        if rests:
            self._show_from(item, {name: part.start for name, part in self._parts.items()} | rests, _MORE_CHARACTERS)
        else:
            self.show(item)

    def _show_from(self, item: Item, starts: Mapping[str, int], characters: int) -> None:
        self._parts = _parts(self._fields, starts, characters)
        content = _content(self._fields, self._parts, self._more_key)
        if not item.fields:
            content = Content(f"This audit shows no columns. Look the row up: {one_line(item.name, _FIRST_CHARACTERS)}")
        self._fill(f"row {one_line(item.name, 40)}", content)

    def _fill(self, title: str, content: Content) -> None:
        self.border_title = Content(title)
        self._text.update(content)
        self._text.display = bool(content) or not self.pictures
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


def _content(fields: Mapping[str, str], parts: Mapping[str, slice], more_key: str) -> Content:
    brief = all(len(text) <= _BRIEF for text in fields.values())
    columns = []
    for name, text in fields.items():
        part = parts[name]
        heading = "" if len(fields) == 1 and not brief else one_line(name) + (": " if brief else "\n")
        before = f"… from character {part.start + 1:,}\n" if part.start else ""
        after = f"\n… press {more_key} for {len(text) - part.stop:,} more characters" if part.stop < len(text) else ""
        shown = printable(text[part]).expandtabs(4)
        columns.append(Content.assemble((heading, "bold $text-accent"), (before, "bold"), shown, (after, "bold")))
    return Content("\n" if brief else "\n\n").join(columns)
