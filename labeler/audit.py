"""The one door to an audit. The screens, the commands and Python users all come through it."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from labeler.errors import InputError, RowsLeased
from labeler.labeling.items import Imported, Item, Opinion, Why
from labeler.labeling.serving import Serving
from labeler.labeling.state import State, fill
from labeler.plan import AMENDABLE, Plan
from labeler.printable import listing, quoted
from labeler.results.quality import own_pace, team_of, team_pace
from labeler.results.status import Forecast, Progress
from labeler.results.summary import cost_of, progress_of, summarize
from labeler.tables import files
from labeler.views import Status
from store import AuditFile, Event, Kind, Lease

if TYPE_CHECKING:
    import pandas as pd

    from labeler.tables.read import Tabular

# A row goes to someone else when its holder has neither answered nor called `next_item` again for this long.
LEASE_SECONDS = 600.0


class Audit:
    """An open audit. Any number of processes may have one file open, and threads may share an `Audit`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self._state = State(self.path)
        self._reasons: dict[str, str] = {}  # why each annotator got the row that they hold

    @classmethod
    def open(cls, path: str | Path) -> Self:
        return cls(path)

    @classmethod
    def create(
        cls,
        path: str | Path,
        pool: Tabular,
        plan: Plan,
        *,
        guidelines: str | None = None,
        encoding: str | None = None,
        on_progress: Callable[[float], None] = lambda share: None,
    ) -> Self:
        """Make a new audit file from a pool: a path or a DataFrame. An existing file is never overwritten."""
        from labeler.pool.read import read_pool

        path = Path(path).expanduser()
        if os.path.lexists(path):
            raise files.already_exists(path)
        if os.path.lexists(journal := AuditFile.journal_of(path)):
            raise InputError(
                f"{journal} is left from an earlier audit of this name, and would damage a new one.\n"
                "Choose another name. Or move it with that audit, or delete it if that audit is gone."
            )
        read = read_pool(pool, plan, encoding, lambda share: on_progress(share / 3))
        with files.whole_file(path, replace=False, sources=files.files_of(pool)) as draft:
            fill(draft, read, guidelines or "", lambda share: on_progress((1 + 2 * share) / 3))
        return cls(path)

    def close(self) -> None:
        with self._state.lock:
            self._state.file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # Labeling

    def next_item(self, annotator: str, *, after_stop: bool = False) -> Item | None:
        """Lease a row, or renew the one held. None means that the audit has stopped.

        Raises `RowsLeased` while the rows that it still needs are with others. With `after_stop`, a stopped audit
        still serves the rows that want a second opinion.
        """
        state = self._state
        with state.reading():
            if state.stop_reason() and not after_stop:
                return None
        with state.writing():
            who = state.name(annotator)
            serving = Serving.of(state.ledger, state.survey, state.leases(), who)
            if state.stop_reason() is None:
                picks = serving.resumed() or serving.next(1)
            elif not (picks := (serving.resumed() or list(islice(serving.second_opinions(), 1))) * after_stop):
                return None
            state.file.leases.put(Lease(pick.row, who, time.time() + LEASE_SECONDS) for pick in picks)
            items = state.items([pick.row for pick in picks])
        if not items:
            raise RowsLeased("The rows that the audit still needs are leased to others. Try again shortly.")
        self._reasons[who] = picks[0].reason
        return items[0]

    def label(self, id: str, label: bool, annotator: str, *, live: bool = False) -> None:
        """Answer a row, or change one's own answer. It is on disk when this returns.

        A row that the audit did not pick is kept as a known row: it counts for itself and speaks for no other.
        """
        self._answer(Kind.ANSWER, id, _one_or_zero(label), annotator, "", live)

    def cannot_tell(self, id: str, annotator: str, note: str = "", *, live: bool = False) -> None:
        self._answer(Kind.ANSWER, id, None, annotator, note, live)

    def put_off(self, id: str, annotator: str, *, live: bool = False) -> None:
        """The row comes back, to someone else where possible, before the audit may stop."""
        self._answer(Kind.LATER, id, None, annotator, "", live)

    def _answer(self, kind: Kind, id: str, label: int | None, annotator: str, note: str, live: bool) -> None:
        state = self._state
        with state.writing():
            who, row = state.name(annotator), state.row_of(id)
            drawn = state.served()(row) or state.survey.is_next_in_line(row)
            before = state.ledger.state(row).opinions.get(who)
            if kind != Kind.ANSWER or before is None or (before.label, before.note) != (label, note):
                state.file.events.add([Event(who, kind, row, label, drawn, "live" if live else "blind", note)])
            on_row = (lease for lease in state.file.leases.all() if lease.row == row)
            state.file.leases.drop(lease for lease in on_row if lease.who == who or lease.expires < time.time())

    def undo(self, annotator: str) -> Item | None:
        """Take back this person's latest answer, and return its row. None means that there is none left."""
        state = self._state
        with state.writing():
            who = state.name(annotator)
            own = reversed(state.ledger.by_annotator.get(who, {}).values())
            if (last := next((event for event in own if event.via != "import"), None)) is None:
                return None
            assert last.row is not None
            state.file.events.add([Event(who, Kind.UNDO, last.row, undoes=last.number)])
            leases = state.leases()
            state.file.leases.end(lease for lease in leases if lease.who == who and not lease.worklist)
            if last.drawn and last.kind != Kind.DECISION and all(lease.row != last.row for lease in leases):
                state.file.leases.put([Lease(last.row, who, time.time() + LEASE_SECONDS)])
            return state.items([last.row])[0]

    def release(self, annotator: str, *, worklists: bool = False) -> int:
        """Give back the rows that someone holds, and return their number."""
        state = self._state
        with state.writing():
            who = state.name(annotator)
            held = [lease for lease in state.leases() if lease.who == who and (worklists or not lease.worklist)]
            state.file.leases.end(held)
            return len(held)

    def answers(self, annotator: str, limit: int | None = None) -> list[Opinion]:
        """One person's own answers, latest first."""
        state = self._state
        with state.reading():
            who = state.name(annotator)
            own = reversed(state.ledger.by_annotator.get(who, {}).values())
            current = (event for event in own if state.ledger.state(event.row or 0).opinions.get(who) is event)
            return state.opinions(list(islice(current, limit)))

    def second_opinions_wanted(self, annotator: str) -> int:
        state = self._state
        with state.reading():
            return len(
                list(Serving(state.ledger, state.survey, state.leases(), state.name(annotator)).second_opinions())
            )

    def pace(self, annotator: str) -> float | None:
        """This person's seconds per answer, lately."""
        with self._state.reading():
            return own_pace(self._state.ledger, self._state.name(annotator))

    def why(self, id: str, annotator: str) -> Why:
        state = self._state
        with state.reading():
            row, reason = state.row_of(id), self._reasons.get(state.name(annotator), "resumed")
            return Why(
                reason, state.group_of(row), bool(state.survey.design.block_of(row) % 2), state.survey.block_share(row)
            )

    # Where it stands

    @property
    def plan(self) -> Plan:
        """With its amendments."""
        with self._state.reading():
            return self._state.ledger.plan

    @property
    def guidelines(self) -> str:
        return self._state.guidelines

    def revision(self) -> int:
        """A number that grows with every event. It is cheap to poll."""
        with self._state.reading():
            return self._state.ledger.last_number

    def progress(self) -> Progress:
        state = self._state
        with state.reading():
            return progress_of(state.survey, bool(state.ledger.put_off), team_pace(state.ledger))

    def status(self) -> Status:
        state = self._state
        with state.reading():
            team = team_of(state.ledger, state.group_of)
            return Status.of(
                summarize(
                    state.survey, state.ledger.plan, state.groups, state.source, team, list(state.ledger.answered)
                )
            )

    def cost(self, width: float) -> Forecast:
        """The labels still needed, were this the target width."""
        with self._state.reading():
            return cost_of(self._state.survey, width)

    def log(self) -> pd.DataFrame:
        """Every event, oldest first."""
        from labeler.display.log import log_table

        with self._state.reading():
            return log_table(self._state)

    # The lead's decisions

    def disagreements(self) -> list[list[Opinion]]:
        """The answers to each row that has both a yes and a no, and no decision. The first of them counts for state."""
        state = self._state
        with state.reading():
            return [state.opinions(state.ledger.state(row).labels) for row in state.ledger.disputed]

    def decide(self, id: str, label: bool | None, lead: str) -> None:
        """Settle a row over its annotators' answers. None is cannot tell."""
        self._answer(Kind.DECISION, id, None if label is None else _one_or_zero(label), lead, "", False)

    def amend(self, lead: str, **changes: float) -> None:
        """Change the `width`, `tolerance` or `budget`. 0 turns one off."""
        if not changes or changes.keys() - AMENDABLE:
            raise InputError("Name what to amend: --width, --tolerance or --budget. Nothing else can change.")
        state = self._state
        with state.writing():
            old = state.ledger.plan
            new = replace(old, **{name: value if name == "width" else value or None for name, value in changes.items()})  # type: ignore[arg-type]
            changed = {name: getattr(new, name) for name in changes if getattr(new, name) != getattr(old, name)}
            state.file.events.add([Event(state.name(lead), Kind.AMEND, note=json.dumps(changed))] if changed else [])

    def withdraw(self, annotator: str, lead: str) -> None:
        """Stop counting all of one person's answers. They stay in the file."""
        self._count(Kind.WITHDRAW, annotator, lead)

    def restore(self, annotator: str, lead: str) -> None:
        self._count(Kind.RESTORE, annotator, lead)

    def _count(self, kind: Kind, annotator: str, lead: str) -> None:
        state = self._state
        with state.writing():
            who, known = state.name(annotator), state.ledger.by_annotator
            if who not in known:
                raise InputError(f"{quoted(who)} has no answers here. The annotators are: {listing(known) or 'none'}.")
            if (who in state.ledger.withdrawn) != (kind == Kind.WITHDRAW):
                state.file.events.add([Event(state.name(lead), kind, note=who)])
                state.file.leases.end(lease for lease in state.leases() if lease.who == who)

    # Files in and out

    def export(
        self,
        out: str | Path | None = None,
        rows: Literal["labeled", "all", "answers"] = "labeled",
        *,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """The labeled rows, all rows, or every annotator's answers. With `out`, also write them, by its extension."""
        from labeler.exchange import export

        return export.export(self._state, self.path, out, rows, overwrite)

    def report(self, out: str | Path, *, examples: int = 0, overwrite: bool = False) -> None:
        """Write the HTML report. It holds no row's text, unless `examples` asks for that many labeled rows."""
        from labeler.exchange.export import check_target
        from labeler.report import render

        state = self._state
        target = check_target(state, self.path, out, (".html", ".htm"))
        with state.reading():
            counted = (state.ledger.state(row).counted for row in islice(state.ledger.answered, examples))
            status, shown = self.status(), state.opinions([event for event in counted if event])
        with files.whole_file(target, overwrite=overwrite, sources=[self.path]) as draft:
            draft.write_text(render(status, shown), encoding="utf-8")

    def worklist(self, out: str | Path, annotator: str, count: int = 50) -> int:
        """Lease the next rows to someone without a terminal, write them as CSV or xlsx, and return their number."""
        from labeler.exchange.worklist import write_worklist

        return write_worklist(self._state, self.path, out, annotator, count)

    def import_labels(
        self,
        source: Tabular,
        annotator: str | None = None,
        *,
        label: str | None = None,
        positive: str | None = None,
        random: bool = False,
        encoding: str | None = None,
    ) -> Imported:
        """Take in a filled worklist, or a table of ids and labels: all of it or none.

        Rows that the audit did not pick are known rows, unless `random` says that they are a random sample.
        """
        from labeler.exchange.imports import import_labels

        return import_labels(self._state, source, annotator, label, positive, random, encoding)


def _one_or_zero(label: object) -> int:
    if isinstance(label, str) or label not in (0, 1):
        raise InputError(f"A label is True or False, not {label!r}.")
    return int(label == 1)
