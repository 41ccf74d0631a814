"""The labels and chances that an earlier audit hands on to a pool that grew."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from labeler.errors import InputError
from labeler.labeling.state import State
from labeler.labeling.stored_pool import stored_pool
from labeler.pool.read import Pool
from labeler.printable import listing, one_line, quoted
from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.sample.chances import either
from store import Event


@dataclass(frozen=True, eq=False)
class Carried:
    chance: Floats  # [row]: of having been asked in the earlier audit; 0 for a new or changed row
    drawn: Bools  # [row]: it was
    events: list[Event]
    note: str


def carry(earlier: State, pool: Pool) -> Carried:
    with earlier.reading():
        _refuse_another_question(earlier, pool)
        moved_to, changed = _rows_now(earlier, pool)
        ledger, desk = earlier.ledger, earlier.desk
        kept = [
            event._replace(
                row=int(moved_to[event.about]),
                label=_label_now(earlier, pool, event.label),
                draw=None,
                sample="carried" if event.drawn else None,
            )
            for events in ledger.by_row.values()
            for event in events
            if moved_to[event.about] >= 0 and event.who not in ledger.withdrawn
        ]
        estimate = desk.survey.estimate_of(desk.own_questions(desk.latest)[0])
        at_random = estimate.random_share[estimate.question.cells.cell[estimate.blend]]
        chance, drawn = np.zeros(len(pool.ids)), np.zeros(len(pool.ids), bool)
        stays = moved_to >= 0
        chance[moved_to[stays]] = either(desk.survey.picked_chances(np.arange(desk.rows)), at_random)[stays]
        drawn[[event.about for event in kept if event.drawn]] = True
        answered = np.fromiter(ledger.answered, np.intp)
        carried, altered = int(stays[answered].sum()), int(changed[answered].sum())
        note = (
            f"Carried over from {one_line(earlier.path.name)}: {carried:,} of its {len(answered):,} labeled rows. "
            f"Of the rest, {altered:,} have changed and {len(answered) - carried - altered:,} are gone."
        )
        events = [*ledger.judges.values(), *sorted(kept, key=lambda event: event.number)]
        return Carried(chance, drawn, events, note)


def _refuse_another_question(earlier: State, pool: Pool) -> None:
    old, new = earlier.ledger.plan, pool.plan
    if old.graded != new.graded or bool(earlier.desk.classes) != bool(pool.classes) or old.question != new.question:
        raise InputError(
            f"The labels of {earlier.path} answer another question: {quoted(old.question)}.\n"
            "Keep that question, or start without --from."
        )
    if set(old.show) != set(new.show) or (old.id is None) != (new.id is None) or not (old.id or old.show):
        raise InputError(
            f"Rows are matched with {earlier.path} by their id and by what annotators saw: "
            f"{listing(old.show) or 'nothing'}.\n"
            "Keep its --id and --show, or start without --from."
        )


def _rows_now(earlier: State, pool: Pool) -> tuple[Ints, Bools]:
    """For each earlier row: its place in the new pool, or −1; and whether it is there with other content."""
    ids, shown = stored_pool(earlier, earlier.ledger.plan.show)
    moved_to = pd.Index(pool.ids).get_indexer(pd.Index(ids))
    changed = np.zeros(len(ids), bool)
    for column in shown.cells.columns:
        changed |= (shown.text(column).array != pool.table.text(column).array.take(moved_to)) & (moved_to >= 0)
    return np.where(changed, -1, moved_to), changed


def _label_now(earlier: State, pool: Pool, label: int | None) -> int | None:
    if label is None or not pool.classes:
        return label
    name = earlier.desk.classes[label]
    if name not in pool.classes:
        raise InputError(f"{earlier.path} has labels of the class {quoted(name)}. Add it with --classes.")
    return pool.classes.index(name)
