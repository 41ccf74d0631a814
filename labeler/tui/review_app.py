"""The lead's screen for rows on which annotators disagree."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.widgets import Footer, Static

from labeler.audit import Audit
from labeler.display.units import counted
from labeler.display.wording import answer_word
from labeler.errors import FairlabelError
from labeler.printable import one_line, printable
from labeler.tui.answering import AnsweringApp, AnsweringScreen
from labeler.tui.text_screen import guidelines_screen


class ReviewScreen(AnsweringScreen):
    AUTO_FOCUS = "RowView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,1", "answer(True)", "Yes"),
        Binding("n,0", "answer(False)", "No"),
        Binding("x", "answer(None)", "Cannot tell"),
        Binding("s", "skip", "Skip"),
        Binding("u,backspace", "undo", "Undo"),
        Binding("g", "guidelines", "Guide"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, audit: Audit, lead: str) -> None:
        super().__init__()
        self._audit, self._lead = audit, lead
        self._skipped = self._decided = 0
        self._saved = False  # the latest decision

    def compose(self) -> ComposeResult:
        yield Static(id="title", markup=False)
        with Vertical(id="desk"):
            yield self.message
            yield Static(id="question", markup=False)
            yield Static(id="opinions", markup=False)
            yield Container(self.row, classes="room")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()

    def action_answer(self, label: bool | None) -> None:
        if self.row.item is not None:
            self._saved = self._write(partial(self._audit.decide, self.row.item.id, label, self._lead))
            if self._saved:
                self._decided += 1

    def action_skip(self) -> None:
        self._skipped += 1
        self._show()

    def action_undo(self) -> None:
        if not self._decided:  # further back lie the lead's own labels
            self.message.hint("There is nothing to undo.")
            return
        self._skipped = -1  # a row that is disputed again goes to the back
        if self._write(partial(self._audit.undo, self._lead)):
            self._decided -= 1

    def take_back(self) -> None:
        if self._saved:
            self.action_undo()

    def action_guidelines(self) -> None:
        self.app.push_screen(guidelines_screen(self._audit.guidelines))

    def _write(self, write: Callable[[], object]) -> bool:
        try:
            write()
        except FairlabelError as error:
            self.message.say(str(error), error=True)
            return False
        self._show()
        return True

    def _show(self) -> None:
        self.hold_keys()
        disputes, question, said = self._audit.disagreements(), "", ""
        if disputes:
            opinions = disputes[self._skipped % len(disputes)]
            question = f"{opinions[0].item.question}  y / n"
            said = ", ".join(f"{one_line(each.annotator, 20)} said {answer_word(each.label)}" for each in opinions)
            said += ". The first answer counts until you decide."
            self.row.show(opinions[0].item)
        else:
            self.row.say("Finished", "No disagreement is left. Press q to leave.")
        title = f"fairlabel review · {counted(len(disputes), 'disagreement')}"
        for name, text in (("title", title), ("question", question), ("opinions", said)):
            self.query_one(f"#{name}", Static).update(printable(text))
        self.message.say("")
        self.take_keys()


class ReviewApp(AnsweringApp):
    def __init__(self, audit: Audit, lead: str) -> None:
        super().__init__(audit)
        self._lead = lead

    def get_default_screen(self) -> ReviewScreen:
        return ReviewScreen(self.audit, self._lead)
