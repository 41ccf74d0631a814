"""An open audit file with the ledger and the survey that follow from it, kept in step with other processes."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cached_property, partial
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from labeler.errors import AuditFileError, InputError, NotSaved
from labeler.labeling.items import Item, Opinion
from labeler.labeling.ledger import Ledger
from labeler.labeling.names import ids_may_tell, neutral_name
from labeler.labeling.serving import in_overlap
from labeler.plan import Plan
from labeler.pool.goal import goal_of
from labeler.pool.source import Source
from labeler.printable import quoted
from labeler.stats.design import Design
from labeler.stats.survey import Survey
from store import AuditFile, Event, Lease, Unreadable, Unwritable, timestamp

if TYPE_CHECKING:
    from labeler.pool.read import Pool

_CELLS_PER_BATCH = 200_000


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise AuditFileError(str(error)) from error
    except Unwritable as error:
        raise NotSaved(str(error)) from error


def fill(empty: Path, pool: "Pool", guidelines: str, on_progress: Callable[[float], None]) -> None:
    """Write a new audit. `State` reads back what this writes."""
    from labeler.tables.table import as_list

    cells = pool.table.cells
    facts = {
        "plan": pool.plan.to_dict(),
        "source": asdict(replace(pool.source, created_at=timestamp())),
        "guidelines": guidelines,
        "groups": pool.groups.names,
        "columns": dict(zip(cells.columns, pool.table.kinds, strict=True)),
        "ids_may_tell": ids_may_tell(pool.ids),
    }

    def rows() -> Iterator[tuple[Any, ...]]:
        step = _CELLS_PER_BATCH // len(cells.columns)
        for start in range(0, len(cells), step):
            on_progress(start / len(cells))
            columns = (pool.ids, *(cells[name] for name in cells.columns))
            parts = [as_list(column.iloc[start : start + step]) for column in columns]
            yield from zip(range(start, len(cells)), *parts, strict=False)

    with _own_errors(), AuditFile.filling(empty) as file:
        file.facts.fill(facts, pool.design().to_arrays())
        file.rows.fill(len(cells.columns), rows())


class State:
    """Use it inside `reading()` or `writing()`. Only committed events reach the ledger."""

    def __init__(self, path: Path) -> None:
        with _own_errors():
            self.file = AuditFile.open(path)
            facts, design = self.file.facts.values(), Design.from_arrays(self.file.facts.arrays())
        plan = Plan(**facts["plan"])
        self.source = Source(**facts["source"] | {"notes": tuple(facts["source"]["notes"])})
        self.groups: tuple[str, ...] = tuple(facts["groups"])
        self.columns: dict[str, str] = facts["columns"]  # their kinds, by name
        self.guidelines: str = facts["guidelines"]
        self._ids_may_tell: bool | None = facts.get("ids_may_tell")
        self.ledger = Ledger(plan, partial(in_overlap, plan))
        self.survey = Survey(design, goal_of(plan, self.groups))
        self.lock = RLock()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self.lock, _own_errors():
            self._catch_up()
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        # The first catch-up does most of the work, before others have to wait for it.
        with self.reading():
            with self.file.writing():
                self._catch_up()
                yield
            self._catch_up()  # so that a backup without these events is noticed, if it is copied over the file

    def _catch_up(self) -> None:
        ledger, plan = self.ledger, self.ledger.plan
        if rows := ledger.apply(self.file.events_since(ledger.events[-1] if ledger.events else None)):
            self.survey.record_all(rows, [ledger.state(row).answer for row in rows])
        if ledger.plan is not plan:
            self.survey.goal = goal_of(ledger.plan, self.groups)

    def stop_reason(self) -> str | None:
        return self.survey.stop_reason(waiting=bool(self.ledger.put_off))

    def leases(self) -> list[Lease]:
        """Those in force."""
        now = time.time()
        return [lease for lease in self.file.leases.all() if lease.expires > now]

    def served(self) -> Callable[[int], bool]:
        """Tells whether the audit has handed out a row, or knows in another way that it was drawn at random."""
        leased = {lease.row for lease in self.file.leases.all()}
        return lambda row: row in leased or self.ledger.state(row).drawn

    def group_of(self, row: int) -> str:
        return self.groups[self.survey.design.block_of(row) // 2]

    def row_of(self, id: str) -> int:
        if not (found := self.file.rows.find([str(id)])):
            raise InputError(f"No row has the id {quoted(str(id))}. Pass an item's `id` as it was given.")
        return found[str(id)]

    def items(self, rows: Sequence[int]) -> list[Item]:
        plan = self.ledger.plan
        found = self.file.rows.read(rows, map(list(self.columns).index, plan.show))
        return [
            Item(
                id,
                {name: cell or "" for name, cell in zip(plan.show, cells, strict=True)},
                plan.question,
                neutral_name(self.source, row) if self.hides_ids else id,
                row in self.ledger.put_off,
            )
            for row, (id, *cells) in zip(rows, found, strict=True)
        ]

    @cached_property
    def hides_ids(self) -> bool:
        """With no column to show, the id is all that an annotator has to look a row up by."""
        plan = self.ledger.plan
        if not plan.show or plan.id is None or plan.id in plan.show:
            return False
        if self._ids_may_tell is not None:
            return self._ids_may_tell
        import pandas as pd

        ids = [id for (id,) in self.file.rows.read(range(self.survey.design.rows))]
        return ids_may_tell(pd.Series(ids, dtype="str"))

    def opinions(self, events: Sequence[Event]) -> list[Opinion]:
        items = self.items([event.row or 0 for event in events])
        return [
            Opinion(item, event.who, None if event.label is None else bool(event.label), event.note)
            for item, event in zip(items, events, strict=True)
        ]

    def name(self, annotator: str) -> str:
        """As it was first given: `Ana` and `ana` are one person."""
        if not isinstance(annotator, str) or not annotator.strip():
            raise InputError("An annotator needs a name that is not blank.")
        name, known = annotator.strip(), (*self.ledger.by_annotator, *(lease.who for lease in self.file.leases.all()))
        return next((other for other in known if other.casefold() == name.casefold()), name)
