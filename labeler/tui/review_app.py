"""The lead's screen for rows on which annotators disagree."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.events import Key
from textual.widgets import Footer, Static

from labeler.audit import Audit
from labeler.display.units import counted
from labeler.display.wording import answer_word
from labeler.errors import FairlabelError
from labeler.labeling.items import Item
from labeler.printable import one_line, printable
from labeler.tui.base import AuditApp
from labeler.tui.key_guard import KeyGuard
from labeler.tui.row_view import RowView
from labeler.tui.text_screen import guidelines_screen


class ReviewApp(AuditApp):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,1,Y", "decide(True)", "Yes"),
        Binding("n,0,N", "decide(False)", "No"),
        Binding("x", "decide(None)", "Cannot tell"),
        Binding("s", "skip", "Skip"),
        Binding("u,backspace", "undo", "Undo"),
        Binding("g", "guidelines", "Guide"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(self, audit: Audit, lead: str) -> None:
        super().__init__(audit)
        self._lead, self._guard = lead, KeyGuard()
        self._item: Item | None = None
        self._skipped = self._decided = 0

    def compose(self) -> ComposeResult:
        yield Static(id="title", markup=False)
        yield RowView()
        yield Static(id="question", markup=False)
        yield Static(id="message", markup=False)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()

    def on_key(self, event: Key) -> None:
        self._guard.admits(event)

    def action_decide(self, label: bool | None) -> None:
        if self._item is not None:
            self._decided += self._write(partial(self.audit.decide, self._item.id, label, self._lead))

    def action_skip(self) -> None:
        self._skipped += 1
        self._show()

    def action_undo(self) -> None:
        if self._decided:  # further back lie the lead's own labels
            self._skipped = -1  # a row that is disputed again goes to the back
            self._decided -= self._write(partial(self.audit.undo, self._lead))

    def action_guidelines(self) -> None:
        self.push_screen(guidelines_screen(self.audit.guidelines))

    def _write(self, write: Callable[[], object]) -> bool:
        try:
            write()
        except FairlabelError as error:
            self.query_one("#message", Static).update(printable(str(error)))
            self._guard.drawn()
            return False
        self._show()
        return True

    def _show(self) -> None:
        self._guard.close()
        disputes, question, said = self.audit.disagreements(), "", ""
        if disputes:
            opinions = disputes[self._skipped % len(disputes)]
            self._item, question = opinions[0].item, opinions[0].item.question
            said = ", ".join(f"{one_line(each.annotator, 20)} said {answer_word(each.label)}" for each in opinions)
            said += ". The first answer counts until you decide."
            self.query_one(RowView).show(self._item)
        else:
            self._item = None
            self.query_one(RowView).say("Finished", "No disagreement is left. Press q to leave.")
        for name, text in (
            ("title", f"fairlabel review · {counted(len(disputes), 'disagreement')}"),
            ("question", question),
            ("message", said),
        ):
            self.query_one(f"#{name}", Static).update(printable(text))
        self.call_after_refresh(self._guard.drawn)
