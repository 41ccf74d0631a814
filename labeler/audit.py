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

from labeler import files, state
from labeler.errors import InputError, RowsLeased
from labeler.harmless import listing, quoted
from labeler.items import Imported, Item, Opinion, Why
from labeler.plan import AMENDABLE, Plan
from labeler.quality import own_pace, team_of, team_pace
from labeler.serving import Serving
from labeler.state import State
from labeler.status import Forecast, Progress, Status
from labeler.summary import cost_of, progress_of, summarize
from store import Event, Kind, Lease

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
        from labeler.pool import read_pool

        path = Path(path).expanduser()
        if os.path.lexists(path):
            raise files.already_exists(path)
        read = read_pool(pool, plan, encoding, lambda share: on_progress(share / 3))
        with files.whole_file(path, replace=False) as draft:
            state.fill(draft, read, guidelines or "", lambda share: on_progress((1 + 2 * share) / 3))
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
        now = self._state
        with now.reading():
            if now.stop_reason() and not after_stop:
                return None
        with now.writing():
            who = now.name(annotator)
            serving = Serving.of(now.ledger, now.survey, now.leases(), who)
            if now.stop_reason() is None:
                picks = serving.resumed() or serving.next(1)
            elif not (picks := (serving.resumed() or list(islice(serving.second_opinions(), 1))) * after_stop):
                return None
            now.file.leases.put(Lease(pick.row, who, time.time() + LEASE_SECONDS) for pick in picks)
            items = now.items([pick.row for pick in picks])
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
        now = self._state
        with now.writing():
            who, row = now.name(annotator), now.row_of(id)
            drawn = now.served()(row) or now.survey.is_next_in_line(row)
            before = now.ledger.state(row).opinions.get(who)
            if kind != Kind.ANSWER or before is None or (before.label, before.note) != (label, note):
                now.file.events.add([Event(who, kind, row, label, drawn, "live" if live else "blind", note)])
            on_row = (lease for lease in now.file.leases.all() if lease.row == row)
            now.file.leases.drop(lease for lease in on_row if lease.who == who or lease.expires < time.time())

    def undo(self, annotator: str) -> Item | None:
        """Take back this person's latest answer, and return its row. None means that there is none left."""
        now = self._state
        with now.writing():
            who = now.name(annotator)
            own = reversed(now.ledger.by_annotator.get(who, {}).values())
            if (last := next((event for event in own if event.via != "import"), None)) is None:
                return None
            assert last.row is not None
            now.file.events.add([Event(who, Kind.UNDO, last.row, undoes=last.number)])
            leases = now.leases()
            now.file.leases.end(lease for lease in leases if lease.who == who and not lease.worklist)
            if last.drawn and last.kind != Kind.DECISION and all(lease.row != last.row for lease in leases):
                now.file.leases.put([Lease(last.row, who, time.time() + LEASE_SECONDS)])
            return now.items([last.row])[0]

    def release(self, annotator: str, *, worklists: bool = False) -> int:
        """Give back the rows that someone holds, and return their number."""
        now = self._state
        with now.writing():
            who = now.name(annotator)
            held = [lease for lease in now.leases() if lease.who == who and (worklists or not lease.worklist)]
            now.file.leases.end(held)
            return len(held)

    def answers(self, annotator: str, limit: int | None = None) -> list[Opinion]:
        """One person's own answers, latest first."""
        now = self._state
        with now.reading():
            who = now.name(annotator)
            own = reversed(now.ledger.by_annotator.get(who, {}).values())
            current = (event for event in own if now.ledger.state(event.row or 0).opinions.get(who) is event)
            return now.opinions(list(islice(current, limit)))

    def second_opinions_wanted(self, annotator: str) -> int:
        now = self._state
        with now.reading():
            return len(list(Serving(now.ledger, now.survey, now.leases(), now.name(annotator)).second_opinions()))

    def pace(self, annotator: str) -> float | None:
        """This person's seconds per answer, lately."""
        with self._state.reading():
            return own_pace(self._state.ledger, self._state.name(annotator))

    def why(self, id: str, annotator: str) -> Why:
        now = self._state
        with now.reading():
            row, reason = now.row_of(id), self._reasons.get(now.name(annotator), "resumed")
            return Why(
                reason, now.group_of(row), bool(now.survey.design.block_of(row) % 2), now.survey.block_share(row)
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
        now = self._state
        with now.reading():
            return progress_of(now.survey, bool(now.ledger.put_off), team_pace(now.ledger))

    def status(self) -> Status:
        now = self._state
        with now.reading():
            team = team_of(now.ledger, now.group_of)
            return summarize(now.survey, now.ledger.plan, now.groups, now.source, team, list(now.ledger.answered))

    def cost(self, width: float) -> Forecast:
        """The labels still needed, were this the target width."""
        with self._state.reading():
            return cost_of(self._state.survey, width)

    def log(self) -> pd.DataFrame:
        """Every event, oldest first."""
        from labeler.trail import trail

        with self._state.reading():
            return trail(self._state)

    # The lead's decisions

    def disagreements(self) -> list[list[Opinion]]:
        """The answers to each row that has both a yes and a no, and no decision. The first of them counts for now."""
        now = self._state
        with now.reading():
            return [now.opinions(now.ledger.state(row).labels) for row in now.ledger.disputed]

    def decide(self, id: str, label: bool | None, lead: str) -> None:
        """Settle a row over its annotators' answers. None is cannot tell."""
        self._answer(Kind.DECISION, id, None if label is None else _one_or_zero(label), lead, "", False)

    def amend(self, lead: str, **changes: float) -> None:
        """Change the `width`, `tolerance` or `budget`. 0 turns one off."""
        if not changes or changes.keys() - AMENDABLE:
            raise InputError("Name what to amend: --width, --tolerance or --budget. Nothing else can change.")
        now = self._state
        with now.writing():
            old = now.ledger.plan
            new = replace(old, **{name: value if name == "width" else value or None for name, value in changes.items()})  # type: ignore[arg-type]
            changed = {name: getattr(new, name) for name in changes if getattr(new, name) != getattr(old, name)}
            now.file.events.add([Event(now.name(lead), Kind.AMEND, note=json.dumps(changed))] if changed else [])

    def withdraw(self, annotator: str, lead: str) -> None:
        """Stop counting all of one person's answers. They stay in the file."""
        self._count(Kind.WITHDRAW, annotator, lead)

    def restore(self, annotator: str, lead: str) -> None:
        self._count(Kind.RESTORE, annotator, lead)

    def _count(self, kind: Kind, annotator: str, lead: str) -> None:
        now = self._state
        with now.writing():
            who, known = now.name(annotator), now.ledger.by_annotator
            if who not in known:
                raise InputError(f"{quoted(who)} has no answers here. The annotators are: {listing(known) or 'none'}.")
            if (who in now.ledger.withdrawn) != (kind == Kind.WITHDRAW):
                now.file.events.add([Event(now.name(lead), kind, note=who)])
                now.file.leases.end(lease for lease in now.leases() if lease.who == who)

    # Files in and out

    def export(
        self, out: str | Path | None = None, rows: Literal["labeled", "all", "answers"] = "labeled"
    ) -> pd.DataFrame:
        """The labeled rows, all rows, or every annotator's answers. With `out`, also write them, by its extension."""
        from labeler import export

        return export.export(self._state, self.path, out, rows)

    def report(self, out: str | Path, *, examples: int = 0) -> None:
        """Write the HTML report. It holds no row's text, unless `examples` asks for that many labeled rows."""
        from labeler.export import check_target
        from labeler.report import render

        now = self._state
        target = check_target(now, self.path, out, (".html", ".htm"))
        with now.reading():
            counted = (now.ledger.state(row).counted for row in islice(now.ledger.answered, examples))
            status, shown = self.status(), now.opinions([event for event in counted if event])
        with files.whole_file(target) as draft:
            draft.write_text(render(status, shown), encoding="utf-8")

    def worklist(self, out: str | Path, annotator: str, count: int = 50) -> int:
        """Lease the next rows to someone without a terminal, write them as CSV or xlsx, and return their number."""
        from labeler.worklist import write_worklist

        return write_worklist(self._state, self.path, out, annotator, count)

    def import_labels(
        self,
        source: Tabular,
        annotator: str | None = None,
        *,
        label: str = "label",
        random: bool = False,
        encoding: str | None = None,
    ) -> Imported:
        """Take in a filled worklist, or a table of ids and labels: all of it or none.

        Rows that the audit did not pick are known rows, unless `random` says that they are a random sample.
        """
        from labeler.imports import import_labels

        return import_labels(self._state, source, annotator, label, random, encoding)


def _one_or_zero(label: object) -> int:
    if isinstance(label, str) or label not in (0, 1):
        raise InputError(f"A label is True or False, not {label!r}.")
    return int(label == 1)
