"""A refusal whose remedy is an option, turned into a question."""

import math
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import click
import numpy as np

from labeler.cli.asking import NONE, ask, choose, choose_columns
from labeler.cli.output import say
from labeler.errors import InputError
from labeler.plan import Plan
from labeler.pool.attributes import attributes, needs_bands
from labeler.pool.confidence import as_shares, predicted_column
from labeler.pool.leaving_out import leave_out
from labeler.pool.models import code_for_no_score, read_scores
from labeler.pool.suggestion import fitting
from labeler.printable import quoted
from labeler.stats.arrays import Floats
from labeler.tables import values
from labeler.tables.read import read_table
from labeler.tables.table import Table

Result = TypeVar("Result")


class Draft:
    """The options of a plan, as far as they are known."""

    def __init__(self, pool: Path, encoding: str | None, options: dict[str, Any]) -> None:
        self.pool, self.encoding, self.options = pool, encoding, dict(options)
        self.answers: dict[str, Any] = {}

    def answer(self, **options: Any) -> None:
        """None takes an option back."""
        self.answers |= options
        self.options = {name: value for name, value in (self.options | options).items() if value is not None}

    @cached_property
    def table(self) -> Table:
        return read_table(self.pool, self.encoding, self.columns("score", "prediction", "group", "tags", "id", "show"))

    def columns(self, *options: str) -> list[str]:
        """Those that these options name."""
        named = [self.options.get(option) or () for option in options]
        return [name for each in named for name in ([each] if isinstance(each, str) else each)]

    def spelled(self, *options: str) -> list[str]:
        return [column for name in self.columns(*options) for column in self.table.find(name)]

    def likely(self, option: str) -> list[str]:
        """The columns that fit an option, and have no other use."""
        taken = self.spelled("score", "prediction", "group", "tags", "id")
        return [name for name in fitting(self.table)[option] if name not in taken]

    def scores(self) -> Floats:
        table = leave_out(self.table, self.options.get("leave_out", ()))
        return read_scores(table, self.spelled("score")[0], self.options.get("positive"))[0]

    def settled(self, attempt: Callable[[Plan], Result]) -> Result:
        """Try the plan, and ask for what it lacks, until it is taken or no question would help."""
        while True:
            try:
                return attempt(Plan(**self.options))
            except InputError as refusal:
                question = next((_QUESTIONS[each] for each in refusal.remedies if each in _QUESTIONS), None)
                before = self.options
                if question is not None:
                    question(self, refusal)
                if self.options == before:
                    raise


def _cause(refusal: InputError | None) -> None:
    if refusal is not None:
        say("", str(refusal).partition("\n")[0])


def _ask_threshold(draft: Draft, refusal: InputError | None = None) -> None:
    def read(answer: str) -> dict[str, Any]:
        if found := draft.table.find(answer):
            return {"prediction": found[0], "threshold": None}
        try:
            threshold = float(answer)
        except ValueError:
            threshold = math.nan
        if not scores.min() <= threshold < scores.max():
            raise click.UsageError(f"Type a number from {scores.min():g} to under {scores.max():g}, or a column.")
        return {"threshold": threshold}

    scores = draft.scores()
    _cause(refusal)
    draft.answer(**ask("Above which score does the model say yes? Or name the column of its decisions.", read))


def _ask_prediction(draft: Draft, refusal: InputError) -> None:
    if "score" not in draft.options or "prediction" in draft.options:
        return
    _cause(refusal)
    found = predicted_column(draft.table, draft.spelled("score")[0], as_shares(draft.scores()), draft.spelled("group"))
    none = "the score is the chance of yes" if "--threshold" in refusal.remedies else ""
    question = "Which column holds the predicted class?"
    if chosen := choose_columns(question, draft.table, draft.likely("prediction"), found, none=none):
        draft.answer(prediction=chosen[0], threshold=None)
    else:
        _ask_threshold(draft)


def _ask_positive(draft: Draft, refusal: InputError) -> None:
    if "prediction" not in draft.options or "positive" in draft.options:
        return
    counts = draft.table.text(draft.spelled("prediction")[0]).value_counts()
    choices = {str(value): f"{count:,} rows" for value, count in counts.items() if str(value).strip()}
    question = "Which prediction means yes?" if len(counts) <= 2 else "Which class is measured against the rest?"
    draft.answer(positive=choose(question, choices)[0])


def _ask_bands(draft: Draft, refusal: InputError) -> None:
    def read(answer: str) -> str:
        try:
            attributes(table, [column], {column: answer})
        except InputError as wrong:
            raise click.UsageError(str(wrong)) from None
        return f"{column}={answer.replace(' ', '')}"

    table, bands = leave_out(draft.table, draft.options.get("leave_out", ())), draft.options.get("bands", ())
    cut = [found for each in bands for found in table.find(each.rpartition("=")[0])]
    column = next(name for name in draft.spelled("group") if name not in cut and needs_bands(table, name))
    numbers = values.numbers(table, column, blanks=True)
    thirds = np.unique(np.nanquantile(numbers, [1 / 3, 2 / 3], method="nearest"))
    question = (
        f"{quoted(column)} runs from {np.nanmin(numbers):g} to {np.nanmax(numbers):g}. "
        "Where should it be cut into groups?\nA value at a cut goes above it. If the numbers are codes, type each."
    )
    draft.answer(bands=(*bands, ask(question, read, ",".join(f"{each:g}" for each in thirds))))


def _ask_leave_out(draft: Draft, refusal: InputError) -> None:
    if "--prediction" in refusal.remedies and (code := code_for_no_score(draft.scores())) is not None:
        _cause(refusal)
        if click.confirm("Leave those rows out of the audit?", default=True):
            draft.answer(leave_out=(*draft.options.get("leave_out", ()), f"{draft.spelled('score')[0]}={code}"))


def ask_show(draft: Draft, refusal: InputError | None = None) -> None:
    """With no refusal, it is enough that annotators see a row's id."""
    _cause(refusal)
    hidden = draft.spelled("score", "prediction", "group", "tags", "helper", "id")
    numbers = [name for name in draft.likely("score") if name not in hidden]
    # Numbers come last, since one may be the truth or another model's score.
    likely = [name for name in draft.table.cells.columns if name not in (*hidden, *numbers)] + numbers
    question = (
        "Which columns do annotators see? Type one or several, such as 1 3.\nPick none that gives away the answer."
    )
    none, default = ("", None) if refusal else ("only the id, to look the case up elsewhere", NONE)
    draft.answer(show=tuple(choose_columns(question, draft.table, likely, default, none=none, several=True)) or None)


def _ask_show(draft: Draft, refusal: InputError) -> None:
    if "show" not in draft.options and "--from" not in refusal.remedies:
        ask_show(draft, refusal)


_QUESTIONS: dict[str, Callable[[Draft, InputError], None]] = {
    "--threshold": _ask_threshold,
    "--prediction": _ask_prediction,
    "--positive": _ask_positive,
    "--bands": _ask_bands,
    "--leave-out": _ask_leave_out,
    "--show": _ask_show,
}
