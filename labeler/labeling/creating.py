"""A new audit file. `State` reads back what this writes."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from labeler.errors import InputError
from labeler.labeling.carrying import Carried, carry
from labeler.labeling.desk import Audited
from labeler.labeling.names import ids_may_tell
from labeler.labeling.state import State, own_errors
from labeler.labeling.stored import arrays_of
from labeler.plan import ModelPlan, Plan
from labeler.pool.read import Pool, read_pool
from labeler.stats.sample.order import continued, shuffled
from labeler.tables import files
from labeler.tables.read import Tabular
from labeler.tables.table import as_list
from store import AuditFile, timestamp

_CELLS_PER_BATCH = 200_000


def create(
    path: Path,
    source: Tabular,
    plan: Plan | None,
    guidelines: str | None,
    earlier: State | None,
    encoding: str | None,
    on_progress: Callable[[float], None],
) -> None:
    if os.path.lexists(path):
        raise files.already_exists(path)
    if os.path.lexists(journal := AuditFile.journal_of(path)):
        raise InputError(
            f"{journal} is left from an earlier audit of this name, and would damage a new one.\n"
            "Choose another name. Or move it with that audit, or delete it if that audit is gone."
        )
    if plan is None:
        if earlier is None:
            raise InputError("An audit needs a plan, or an earlier audit to take one from.")
        with earlier.reading():
            plan = earlier.ledger.plan
    pool = read_pool(source, plan, encoding, lambda share: on_progress(share / 3))
    sources, carried = files.files_of(source), None
    if earlier is not None:
        carried, sources = carry(earlier, pool), [*sources, earlier.path]
        pool = replace(pool, source=replace(pool.source, notes=(*pool.source.notes, carried.note)))
        guidelines = earlier.guidelines if guidelines is None else guidelines
    with (
        files.whole_file(path, replace=False, sources=sources) as draft,
        own_errors(),
        AuditFile.filling(draft) as file,
    ):
        file.facts.add_values(_facts(pool, guidelines or ""))
        file.facts.add_arrays(_arrays(pool, carried))
        file.rows.fill(len(pool.table.cells.columns), _rows(pool, lambda share: on_progress((1 + 2 * share) / 3)))
        file.events.add(carried.events if carried else ())


def _facts(pool: Pool, guidelines: str) -> dict[str, Any]:
    return {
        "plan": pool.plan.to_dict(),
        "source": asdict(replace(pool.source, created_at=timestamp())),
        "guidelines": guidelines,
        "groupings": [groups.names for groups in pool.groupings],
        "classes": pool.classes,
        "columns": dict(zip(pool.table.cells.columns, pool.table.kinds, strict=True)),
        "ids_may_tell": ids_may_tell(pool.ids),
    }


def _arrays(pool: Pool, carried: Carried | None) -> dict[str, Any]:
    model, seed = pool.model, pool.plan.seed or 0
    first = Audited(ModelPlan.first(pool.plan), pool.cut())
    arrays = arrays_of(first, 0, model.score if pool.classes else None, model.predicted_class)
    if carried is None:
        return arrays | {"order": shuffled(len(pool.ids), seed)}
    return arrays | {"order": continued(carried.chance, carried.drawn, seed), "carried": carried.chance}


def _rows(pool: Pool, on_progress: Callable[[float], None]) -> Iterator[tuple[Any, ...]]:
    cells = pool.table.cells
    step = _CELLS_PER_BATCH // len(cells.columns)
    for start in range(0, len(cells), step):
        on_progress(start / len(cells))
        columns = (pool.ids, *(cells[name] for name in cells.columns))
        parts = [as_list(column.iloc[start : start + step]) for column in columns]
        yield from zip(range(start, len(cells)), *parts, strict=False)
