"""An annotator's own answers, to go through and change."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.coordinate import Coordinate
from textual.widgets import DataTable, Footer, Static

from labeler.audit import Audit
from labeler.display.wording import answer_word
from labeler.errors import FairlabelError
from labeler.labeling.items import Item, Label, Opinion
from labeler.printable import one_line
from labeler.tui.answering import AnsweringScreen, answer_keys


class AnswersScreen(AnsweringScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        *answer_keys("Change to yes", "To no"),
        Binding("x", "answer(None)", "To cannot tell", tooltip="Nobody could tell"),
        Binding("question_mark", "help", "Help", tooltip="This page"),
        Binding("escape,q,e", "dismiss", "Back"),
    ]
    HELP = "Up and Down choose one of your answers, and Esc goes back. The row that you are on now is not listed."

    def __init__(self, audit: Audit, who: str, live: bool, in_hand: Item | None) -> None:
        """The row `in_hand` is left out: it may be a check, which must not see the earlier answer."""
        super().__init__(audit)
        self._who, self._live, self._in_hand = who, live, in_hand and in_hand.id
        self._answers: list[Opinion] = []

    def compose(self) -> ComposeResult:
        yield Static("Your answers, latest first. Up and Down choose one; Tab scrolls its row.", id="title")
        yield DataTable(cursor_type="row", show_header=False)
        yield self.message
        yield self.picker
        yield Container(self.row, classes="room")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._answers = [each for each in self._audit.answers(self._who) if each.item.id != self._in_hand]
        table = self.query_one(DataTable)
        table.add_column("answer", width=min(max(map(len, ["cannot tell", *self._audit.classes])), 30))
        table.add_columns("name", "row")
        table.add_rows(
            (Text(answer_word(each.label)), Text(one_line(each.item.name, 20)), Text(self.row.gist(each.item)))
            for each in self._answers
        )
        self.show_row(("", "You have no answers yet."))

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if self._answers:
            self.hold_keys()
            self.show_row(self._answers[event.cursor_row].item)
            self.take_keys()

    def action_answer(self, label: Label) -> None:
        table = self.query_one(DataTable)
        chosen = self._answers[table.cursor_row]
        if chosen.item is not self.row.item:  # the cursor has moved, and its row is not yet in view
            return
        try:
            if label is None:
                self._audit.cannot_tell(chosen.item.id, self._who, chosen.note, live=self._live)
            else:
                self._audit.label(chosen.item.id, label, self._who, live=self._live)
        except FairlabelError as error:
            self.message.say(str(error), error=True)
        else:
            table.update_cell_at(Coordinate(table.cursor_row, 0), Text(answer_word(label)))
            self.picker.start(True)
            self.message.say(f"Saved: row {one_line(chosen.item.name, 40)} is {answer_word(label)}.")
