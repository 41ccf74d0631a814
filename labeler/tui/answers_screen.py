"""An annotator's own answers, to go through and change."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Static

from labeler.audit import Audit
from labeler.display.wording import answer_word
from labeler.errors import FairlabelError
from labeler.labeling.items import Opinion
from labeler.printable import one_line, printable
from labeler.tui.row_view import RowView


class AnswersScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,1", "change(True)", "Change to yes"),
        Binding("n,0", "change(False)", "To no"),
        Binding("x", "change(None)", "To cannot tell"),
        Binding("escape,q,e", "dismiss", "Back"),
    ]

    def __init__(self, audit: Audit, who: str, live: bool) -> None:
        super().__init__()
        self._audit, self._who, self._live = audit, who, live
        self._answers: list[Opinion] = []

    def compose(self) -> ComposeResult:
        yield Static("Your answers, latest first. Up and Down choose one; Tab scrolls its row.", id="title")
        yield DataTable(cursor_type="row", show_header=False)
        yield RowView()
        yield Static(id="message", markup=False)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._answers, table = self._audit.answers(self._who), self.query_one(DataTable)
        table.add_column("answer", width=11)
        table.add_columns("id", "row")
        table.add_rows(
            (answer_word(each.label), Text(one_line(each.item.id, 20)), Text(each.item.gist)) for each in self._answers
        )
        self.query_one(RowView).say("", "You have no answers yet.")

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if self._answers:
            self.query_one(RowView).show(self._answers[event.cursor_row].item)

    def action_change(self, label: bool | None) -> None:
        if not self._answers:
            return
        table, message = self.query_one(DataTable), self.query_one("#message", Static)
        id = self._answers[table.cursor_row].item.id
        try:
            if label is None:
                self._audit.cannot_tell(id, self._who, self._answers[table.cursor_row].note, live=self._live)
            else:
                self._audit.label(id, label, self._who, live=self._live)
        except FairlabelError as error:
            message.update(printable(str(error)))
        else:
            table.update_cell_at(Coordinate(table.cursor_row, 0), answer_word(label))
            message.update(f"Saved: row {one_line(id, 40)} is {answer_word(label)}.")
