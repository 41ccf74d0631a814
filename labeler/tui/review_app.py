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
from labeler.labeling.items import Label
from labeler.printable import one_line, printable
from labeler.tui.answering import AnsweringApp, AnsweringScreen, answer_keys

_HELP = """\
Ties come first: they have no label until somebody settles them, and keep the interval wide.
Then come the rows that have a label, though somebody answered otherwise. Your decision overrules every answer."""


class ReviewScreen(AnsweringScreen):
    AUTO_FOCUS = "RowView"
    BINDINGS: ClassVar[list[BindingType]] = [
        *answer_keys(),
        Binding("x", "answer(None)", "Cannot tell", tooltip="Nobody could tell"),
        Binding("s", "skip", "Skip", tooltip="Leave this row as it is"),
        Binding("u,backspace", "undo", "Undo", tooltip="Undo your last decision"),
        Binding("g", "guidelines", "Guide", tooltip="Read the audit's guidelines"),
        Binding("question_mark", "help", "Help", tooltip="This page"),
        Binding("q", "app.quit", "Quit", tooltip="Quit"),
    ]
    HELP = _HELP

    def __init__(self, audit: Audit, lead: str) -> None:
        super().__init__(audit)
        self._lead = lead
        self._skipped: list[str] = []  # ids, in the order in which they come round again
        self._decided: list[str] = []
        self._saved = False  # the latest decision

    def compose(self) -> ComposeResult:
        yield Static(id="title", markup=False)
        with Vertical(id="desk"):
            yield self.message
            yield Static(id="question", markup=False)
            yield Static(id="opinions", markup=False)
            yield self.picker
            yield Container(self.row, classes="room")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()

    def action_answer(self, label: Label) -> None:
        if (item := self.row.item) is not None:
            self._saved = self._write(partial(self._audit.decide, item.id, label, self._lead))
            if self._saved:
                self._decided.append(item.id)
                self._show()

    def action_skip(self) -> None:
        if (item := self.row.item) is not None:
            self._skipped = [*(each for each in self._skipped if each != item.id), item.id]
        self._show()

    def action_undo(self) -> None:
        if not self._decided:  # further back lie the lead's own labels
            self.message.hint("There is nothing to undo.")
        elif self._write(partial(self._audit.undo, self._lead)):
            self._show(first=self._decided.pop())

    def take_back(self) -> None:
        if self._saved:
            self.action_undo()

    def _write(self, write: Callable[[], object]) -> bool:
        try:
            write()
        except FairlabelError as error:
            self.message.say(str(error), error=True)
            return False
        return True

    def _show(self, first: str | None = None) -> None:
        self.hold_keys()
        disputes, question, said = self._audit.disagreements(), "", ""
        ties, turn = self._audit.progress().ties, {id: at for at, id in enumerate(self._skipped)}
        if disputes:
            ids = [each[0].item.id for each in disputes]
            at = ids.index(first) if first in ids else min(range(len(ids)), key=lambda at: turn.get(ids[at], -1))
            opinions = disputes[at]
            question = self.question(opinions[0].item)
            said = ", ".join(f"{one_line(each.annotator, 20)} said {answer_word(each.label)}" for each in opinions)
            said += ". A tie: it has no label until it is settled." if at < ties else f". {self._standing()}"
            self.show_row(opinions[0].item)
        else:
            self.show_row(("Finished", "No disagreement is left. Press q to leave."))
        title = f"fairlabel review · {counted(len(disputes), 'disagreement')} · {counted(ties, 'tie')}"
        for name, text in (("title", title), ("question", question), ("opinions", said)):
            self.query_one(f"#{name}", Static).update(printable(text))
        self.message.say("")
        self.take_keys()

    def _standing(self) -> str:
        if self._audit.plan.expert:
            return "It stays in doubt until an expert answers, or you decide."
        return "The majority counts unless you decide."


class ReviewApp(AnsweringApp):
    def __init__(self, audit: Audit, lead: str) -> None:
        super().__init__(audit)
        self._lead = lead

    def get_default_screen(self) -> ReviewScreen:
        return ReviewScreen(self.audit, self._lead)
