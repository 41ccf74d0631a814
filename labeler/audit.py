"""The one door to an audit. The screens, the commands and Python users all come through it.

What needs pandas is imported where it is used, so that the first row shows quickly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from labeler.errors import InputError
from labeler.labeling import answering, leading
from labeler.labeling.items import Imported, Item, Label, Opinion, Why
from labeler.labeling.state import State
from labeler.plan import ModelPlan, Plan
from labeler.results import comparison, signing
from labeler.results.pace import own_pace
from labeler.results.progress import cost_of, judge_cost, progress_of
from labeler.results.status import Forecast, Progress
from labeler.results.summary import summarize
from labeler.tables import files
from labeler.views.comparison import Comparison
from labeler.views.status import Status
from store import Kind

if TYPE_CHECKING:
    import pandas as pd

    from labeler.tables.read import Tabular
    from labeler.views.explanation import Explanation


class Audit:
    """An open audit. Any number of processes may have one file open, and threads may share an `Audit`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._state = State(self.path)

    @classmethod
    def open(cls, path: str | Path) -> Self:
        return cls(path)

    @classmethod
    def create(
        cls,
        path: str | Path,
        pool: Tabular,
        plan: Plan | None = None,
        *,
        earlier: str | Path | None = None,
        guidelines: str | None = None,
        encoding: str | None = None,
        on_progress: Callable[[float], None] = lambda share: None,
    ) -> Self:
        """Make a new audit file from a pool: a path or a DataFrame. An existing file is never overwritten.

        With `earlier`, it starts from that audit's plan, guidelines and the labels of the rows that have not changed.
        """
        from labeler.labeling.creating import create

        with nullcontext() if earlier is None else cls(earlier) as old:
            create(
                Path(path).expanduser(),
                pool,
                plan,
                guidelines,
                None if old is None else old._state,
                encoding,
                on_progress,
            )
        made = cls(path)
        signing.sign_if_stopped(made._state)
        return made

    def close(self) -> None:
        with self._state.lock:
            self._state.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _changing(self) -> Iterator[State]:
        """If the change stops the audit, its figures go on record."""
        yield self._state
        signing.sign_if_stopped(self._state)

    # Labeling

    def next_item(self, annotator: str, *, after_stop: bool = False) -> Item | None:
        """Lease a row, or renew the one held. A check looks like any row. None means that the audit has stopped.

        Raises `RowsLeased` while nothing is there for this person. With `after_stop`, a stopped audit still serves
        the rows that want a second opinion.
        """
        return answering.next_item(self._state, annotator, after_stop)

    def label(self, id: str, label: bool | str, annotator: str, *, live: bool = False) -> None:
        """Answer a row with True, False or a class's name, or change one's own answer. It is on disk when this returns.

        A row that the audit did not pick is kept as a known row: it counts for itself and speaks for no other.
        """
        with self._changing() as state:
            answering.answer(state, Kind.ANSWER, id, answering.label_number(label, self.classes), annotator, "", live)

    def cannot_tell(self, id: str, annotator: str, note: str = "", *, live: bool = False) -> None:
        with self._changing() as state:
            answering.answer(state, Kind.ANSWER, id, None, annotator, note, live)

    def put_off(self, id: str, annotator: str, *, live: bool = False) -> None:
        """The row comes back, to someone else where possible, before the audit may stop."""
        with self._changing() as state:
            answering.answer(state, Kind.LATER, id, None, annotator, "", live)

    def undo(self, annotator: str) -> Item | None:
        """Take back this person's latest answer, and return its row. None means that there is none left."""
        with self._changing() as state:
            return answering.undo(state, annotator)

    def release(self, annotator: str, *, worklists: bool = False) -> int:
        """Give back the rows that someone holds, and return their number."""
        with self._state.writing():
            return self._state.leases.release(self._state.name(annotator), worklists=worklists)

    def answers(self, annotator: str, limit: int | None = None) -> list[Opinion]:
        """One person's own answers, latest first."""
        return answering.own_answers(self._state, annotator, limit)

    def second_opinions_wanted(self, annotator: str) -> int:
        with self._state.reading():
            return len({pick.row for pick in self._state.serving(self._state.name(annotator)).second_opinions()})

    def pace(self, annotator: str) -> float | None:
        """This person's seconds per answer, lately."""
        with self._state.reading():
            return own_pace(self._state.ledger, self._state.name(annotator))

    def why(self, id: str, annotator: str) -> Why:
        return answering.why(self._state, id, annotator)

    def judge(
        self,
        function: Callable[[Item], Label | float],
        name: str,
        *,
        llm: str | None = None,
        prompt: str | None = None,
        workers: int = 1,
        limit: int | None = None,
        on_progress: Callable[[int, int], None] = lambda done, expected: None,
    ) -> int:
        """Have a function answer the rows that the audit picks, for people to check. Returns how many it answered.

        It gives True, False, None, a probability or a class's name. `llm` and `prompt` go on record.
        """
        from labeler.exchange.judging import run_judge

        with self._changing() as state:
            return run_judge(state, function, name, llm, prompt, workers, limit, on_progress)

    def judge_cost(self) -> int:
        """About how many more rows a judge would answer."""
        with self._state.reading():
            return judge_cost(self._state.desk)

    # Where it stands

    @property
    def plan(self) -> Plan:
        """With its amendments, and the first model's score."""
        with self._state.reading():
            return self._state.ledger.plan

    @property
    def guidelines(self) -> str:
        return self._state.guidelines

    @property
    def classes(self) -> tuple[str, ...]:
        """What annotators pick from; none for yes and no."""
        return self._state.desk.classes

    @property
    def models(self) -> tuple[str, ...]:
        """Their names, oldest first."""
        with self._state.reading():
            return tuple(self._state.desk.models)

    def revision(self) -> int:
        """A number that grows with every event. It is cheap to poll."""
        with self._state.reading():
            return self._state.ledger.last_number

    def progress(self) -> Progress:
        state = self._state
        with state.reading():
            return progress_of(state.desk, state.desk.latest, state.stop_reason())

    def status(self, model: str | None = None, *, positive: str | None = None, metric: str | None = None) -> Status:
        """Of this model, by default the latest. `positive` asks for one of several classes against the rest."""
        state = self._state
        with state.reading():
            name = state.desk.named(model)
            if positive is None and metric is None:
                return Status.of(
                    summarize(state.desk, name, state.source, state.stop_reason(name), state.file.results.of(name))
                )
            from labeler.labeling.aside import asked_aside

            desk = asked_aside(state, name, positive, metric)
            return Status.of(summarize(desk, desk.latest, state.source, desk.stop_reason()))

    def cost(self, width: float | None = None, metric: str | None = None) -> Forecast:
        """The labels still needed, were this the target width, or this the metric."""
        with self._state.reading():
            return cost_of(self._state.desk, width, metric)

    def explain(self, by: str | None = None, *, model: str | None = None) -> Explanation:
        """Where the gap lies, by this column or by those where errors gather, and what another threshold would do."""
        from labeler.results.explaining import explain
        from labeler.views.explanation import Explanation

        with self._state.reading():
            return Explanation.of(explain(self._state, self._state.desk.named(model), by))

    def log(self) -> pd.DataFrame:
        """Every event, oldest first."""
        from labeler.display.log import log_table

        with self._state.reading():
            return log_table(self._state)

    # Several models

    def add_model(
        self,
        name: str,
        source: Tabular | None = None,
        *,
        score: str | None = None,
        threshold: float | None = None,
        prediction: str | None = None,
        positive: str | None = None,
        metric: str | None = None,
        against: str | None = None,
        width: float | None = None,
        lead: str = "lead",
        encoding: str | None = None,
    ) -> tuple[str, ...]:
        """Add a model from a table with the pool's ids or, without one, from the pool. Returns what reading it found.

        All labels count for it at once, and labeling goes on only for it: until its gaps meet the plan or, with
        `against`, until their change from that model is `width` wide.
        """
        from labeler.labeling.adding import add_model

        read = {"score": score, "threshold": threshold, "prediction": prediction, "positive": positive}
        asked = ModelPlan(name=name, metric=metric, against=against, width=width, **read)  # type: ignore[arg-type]
        with self._changing() as state:
            try:
                return add_model(state, asked, source, lead, encoding)
            except InputError as refusal:
                if "--leave-out" not in refusal.remedies:
                    raise
                cause = str(refusal).partition("\n")[0]  # the pool is fixed by now, so no row can be left out
                raise InputError(f"{cause}\nThe model must score every row. Nothing was changed.") from None

    def compare(self, old: str, new: str) -> Comparison:
        with self._state.reading():
            return Comparison.of(comparison.compare(self._state.desk, old, new))

    # The lead's decisions

    def disagreements(self) -> list[list[Opinion]]:
        """The answers to each row on which people differ, and that has no decision. Ties come first."""
        return leading.disagreements(self._state)

    def decide(self, id: str, label: Label, lead: str) -> None:
        """Settle a row over its annotators' answers. None is cannot tell."""
        number = None if label is None else answering.label_number(label, self.classes)
        with self._changing() as state:
            answering.answer(state, Kind.DECISION, id, number, lead, "", False)

    def amend(self, lead: str, **changes: float | str | Sequence[str]) -> None:
        """Change the `width`, `tolerance`, `ratio`, `budget`, `expert` or `overlap`. 0 turns a rule off."""
        with self._changing() as state:
            leading.amend(state, lead, changes)

    def withdraw(self, annotator: str, lead: str) -> None:
        """Stop counting all of one person's answers. They stay in the file."""
        with self._changing() as state:
            leading.count_or_not(state, Kind.WITHDRAW, annotator, lead)

    def restore(self, annotator: str, lead: str) -> None:
        with self._changing() as state:
            leading.count_or_not(state, Kind.RESTORE, annotator, lead)

    # Files in and out

    def export(
        self,
        out: str | Path | None = None,
        rows: Literal["labeled", "all", "answers", "errors"] = "labeled",
        *,
        model: str | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """The labeled rows, all rows, every answer, or the model's errors. With `out`, also write them."""
        from labeler.exchange import export

        return export.export(self._state, out, rows, model, overwrite)

    def report(
        self,
        out: str | Path,
        *,
        title: str = "",
        context: str = "",
        lead: str = "",
        model: str | None = None,
        by: str | None = None,
        examples: int = 0,
        overwrite: bool = False,
    ) -> None:
        """Write the HTML report, under this `title`, from this `lead`, with `context` to say why the audit was made.

        `by` is as for `explain`. It holds no row's text, unless `examples` asks for that many labeled rows.
        """
        from labeler.exchange.export import check_target
        from labeler.report import Cover, compared_pairs, render

        state = self._state
        target = check_target(state, out, (".html", ".htm"))
        with state.reading():
            status, events, explanation = self.status(model), self.revision(), self.explain(by, model=model)
            comparisons = [self.compare(old, new) for old, new in compared_pairs(status)]
            counted = (state.ledger.state(row).counted for row in islice(state.ledger.answered, examples))
            shown = state.opinions([event for event in counted if event])
        page = render(Cover(title, context, lead, self.path.name), status, comparisons, explanation, shown)
        with files.whole_file(target, overwrite=overwrite, sources=[self.path]) as draft:
            draft.write_text(page, encoding="utf-8")
        signing.sign_report(state, status, events)

    def worklist(self, out: str | Path, annotator: str, count: int = 50) -> int:
        """Lease the next rows to someone without a terminal, write them, and return their number.

        The extension picks the format: CSV, xlsx, `.json` for Label Studio, or `.jsonl` for Prodigy and doccano.
        """
        from labeler.exchange.worklist import write_worklist

        return write_worklist(self._state, out, annotator, count)

    def import_labels(
        self,
        source: Tabular,
        annotator: str | None = None,
        *,
        label: str | None = None,
        positive: str | None = None,
        random: bool = False,
        skip_unknown: bool = False,
        encoding: str | None = None,
    ) -> Imported:
        """Take in a filled worklist, an export of Label Studio, Prodigy or doccano, or a table of ids and labels.

        It takes all of it or none. Rows that the audit did not pick are known rows, unless `random` says that they are
        a random sample. `skip_unknown` passes over ids that are not in the pool.
        """
        from labeler.exchange.imports import import_labels

        with self._changing() as state:
            return import_labels(state, source, annotator, label, positive, random, skip_unknown, encoding)
