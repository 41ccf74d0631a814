"""An open audit file with the desk that follows from it, kept in step with other processes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from threading import RLock

from labeler.errors import AuditFileError, InputError, NotSaved
from labeler.labeling import format_1, leases
from labeler.labeling.desk import Desk
from labeler.labeling.items import Item, Label, Opinion
from labeler.labeling.names import ids_may_tell, neutral_name
from labeler.labeling.serving import Serving
from labeler.labeling.stored import StoredModels
from labeler.plan import Plan
from labeler.pool.source import Source
from labeler.printable import quoted
from store import AuditFile, Event, Kind, Unreadable, Unwritable


@contextmanager
def own_errors() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise AuditFileError(str(error)) from error
    except Unwritable as error:
        raise NotSaved(str(error)) from error


class State:
    """Use it inside `reading()` or `writing()`. Only committed events reach the desk."""

    def __init__(self, path: Path) -> None:
        with own_errors():
            self.path, self.file = path, AuditFile.open(path)
            facts, array = self.file.facts.values(), self.file.facts.array
            plan, classes = Plan(**facts["plan"]), tuple(facts.get("classes", ()))
            self.stored = StoredModels(self.file, plan, len(facts["groupings"]), classes)
            order = array("order")
            assert order is not None
            self.desk = Desk(plan, facts["groupings"], classes, order, self.stored.audited, array("carried"))
        self.ledger, self.leases = self.desk.ledger, leases.Leases(self.file)
        self.source = Source(**facts["source"] | {"notes": tuple(facts["source"]["notes"])})
        self.columns: dict[str, str] = facts["columns"]  # their kinds, by name
        self.guidelines: str = facts["guidelines"]
        self._ids_may_tell: bool | None = facts.get("ids_may_tell")
        self._perhaps_stopped_at = facts.get("perhaps_stopped_at")
        self.lock = RLock()

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self.lock, own_errors():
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
        self.desk.apply(self.file.events_since(self.ledger.events[-1] if self.ledger.events else None))

    def stop_reason(self, model: str | None = None) -> str | None:
        """A stop that is on record stands until somebody does something, whatever a later release would make of it."""
        desk, model = self.desk, model or self.desk.latest
        signed_at, reason = self.file.results.last_stop(model) or (0, None)
        if reason is not None and self._still_stands(model, signed_at):
            return reason
        if (reason := desk.stop_reason(model)) is None and self._perhaps_stopped_at == self.ledger.last_number:
            return format_1.likely_stop(desk)
        return reason

    def _still_stands(self, model: str, signed_at: int) -> bool:
        """Labels for later models leave an earlier one's stop alone, but another target or fewer labels do not."""
        if model == self.desk.latest:
            return signed_at == self.ledger.last_number
        since = (event for event in self.ledger.events if event.number > signed_at)
        return not any(
            event.kind == Kind.WITHDRAW or (event.kind == Kind.AMEND and event.subject in (None, model))
            for event in since
        )

    def serving(self, who: str) -> Serving:
        held = {lease.row for lease in self.leases.in_force()}
        return Serving(self.desk, who, held, self.leases.at_work(self.ledger.latest))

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
                row in self.ledger.put_off and row not in self.ledger.answered,
                self.desk.classes,
            )
            for row, (id, *cells) in zip(rows, found, strict=True)
        ]

    @cached_property
    def hides_ids(self) -> bool:
        """With no column to show, the id is all that an annotator has to look a row up by."""
        plan = self.ledger.plan
        if not plan.show or plan.id is None or (plan.id in plan.show and plan.pictures is None):
            return False
        if self._ids_may_tell is not None:
            return self._ids_may_tell
        import pandas as pd

        return ids_may_tell(pd.Series([id for ids in self.file.rows.ids() for id in ids], dtype="str"))

    def opinions(self, events: Sequence[Event]) -> list[Opinion]:
        items = self.items([event.about for event in events])
        return [
            Opinion(item, event.who, self.label_of(event.label), event.note)
            for item, event in zip(items, events, strict=True)
        ]

    def label_of(self, number: int | None) -> Label:
        """As programs and people see it."""
        if number is None:
            return None
        return self.desk.classes[number] if self.desk.classes else bool(number)

    def name(self, annotator: str) -> str:
        """As it was first given: `Ana` and `ana` are one person."""
        if not isinstance(annotator, str) or not annotator.strip():
            raise InputError("An annotator needs a name that is not blank.")
        name = annotator.strip()
        known = (*self.ledger.by_annotator, *self.ledger.judges, *(lease.who for lease in self.leases.all()))
        return next((other for other in known if other.casefold() == name.casefold()), name)

    def person(self, annotator: str) -> str:
        """The same, for somebody who is about to answer."""
        if (who := self.name(annotator)) in self.ledger.judges:
            raise InputError(f"{quoted(who)} is the name of a judge, whose answers are never the truth. Use your own.")
        return who
