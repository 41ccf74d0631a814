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
from labeler.labeling.items import Opinion
from labeler.printable import one_line
from labeler.tui.answering import AnsweringScreen


class AnswersScreen(AnsweringScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,1", "answer(True)", "Change to yes"),
        Binding("n,0", "answer(False)", "To no"),
        Binding("x", "answer(None)", "To cannot tell"),
        Binding("escape,q,e", "dismiss", "Back"),
    ]

    def __init__(self, audit: Audit, who: str, live: bool) -> None:
        super().__init__()
        self._audit, self._who, self._live = audit, who, live
        self._answers: list[Opinion] = []

    def compose(self) -> ComposeResult:
        yield Static("Your answers, latest first. Up and Down choose one; Tab scrolls its row.", id="title")
        yield DataTable(cursor_type="row", show_header=False)
        yield self.message
        yield Container(self.row, classes="room")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._answers, table = self._audit.answers(self._who), self.query_one(DataTable)
        table.add_column("answer", width=11)
        table.add_columns("name", "row")
        table.add_rows(
            (answer_word(each.label), Text(one_line(each.item.name, 20)), Text(each.item.gist))
            for each in self._answers
        )
        self.row.say("", "You have no answers yet.")

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if self._answers:
            self.hold_keys()
            self.row.show(self._answers[event.cursor_row].item)
            self.take_keys()

    def action_answer(self, label: bool | None) -> None:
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
            table.update_cell_at(Coordinate(table.cursor_row, 0), answer_word(label))
            self.message.say(f"Saved: row {one_line(chosen.item.name, 40)} is {answer_word(label)}.")
