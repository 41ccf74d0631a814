"""A model's arrays in the audit file, out and in."""

from dataclasses import asdict, fields
from typing import Any

from labeler.labeling.desk import Audited
from labeler.plan import ModelPlan, Plan
from labeler.pool.cutting import Cut
from labeler.stats.arrays import Floats, Ints
from labeler.stats.sample.cells import Cells
from store import AuditFile


class StoredModels:
    """Each is read once. They must be asked for oldest first, which is how the events name them."""

    def __init__(self, file: AuditFile, plan: Plan, groupings: int, classes: tuple[str, ...]) -> None:
        self._file, self._plan, self._groupings, self._classes = file, plan, groupings, classes
        self._read: dict[str, Audited] = {}
        self._questions = 0

    def audited(self, name: str) -> Audited:
        if name not in self._read:
            model = ModelPlan(**self._file.models.named(name)) if self._read else ModelPlan.first(self._plan)
            plan, predicted = model.within(self._plan), self.predicted_class(name)
            yes: int | Ints = 1
            if predicted is not None:
                yes = predicted if plan.metric == "accuracy" else self._classes.index(plan.positive or "")
            own, change = Cut(self._next_cells(), yes), None
            if model.against is not None:
                old = self._read[model.against].own.yes
                change = Cut(self._next_cells(), yes, None if isinstance(old, int) else old)
            self._read[name] = Audited(model, own, change)
        return self._read[name]

    def score(self, name: str) -> Floats | None:
        """None for a first model that says yes or no, whose score is a column of the pool."""
        return self._file.facts.array(f"model {name} score")

    def predicted_class(self, name: str) -> Ints | None:
        return self._file.facts.array(f"model {name} class") if self._classes else None

    def add(self, audited: Audited, score: Floats, predicted_class: Ints | None) -> None:
        """Call this inside a write, with the event that names the model."""
        self._file.models.add(asdict(audited.model))
        self._file.facts.add_arrays(arrays_of(audited, self._questions, score, predicted_class))

    def _next_cells(self) -> tuple[Cells, ...]:
        numbers = range(self._questions, self._questions + self._groupings)
        self._questions = numbers.stop
        array: Any = self._file.facts.array
        return tuple(Cells(*(array(f"question {number} {part.name}") for part in fields(Cells))) for number in numbers)


def arrays_of(
    audited: Audited, first_question: int, score: Floats | None, predicted_class: Ints | None
) -> dict[str, Any]:
    cells = (*audited.own.cells, *(audited.change.cells if audited.change else ()))
    arrays = {
        f"question {number} {part.name}": getattr(each, part.name)
        for number, each in enumerate(cells, first_question)
        for part in fields(Cells)
    }
    own = {"score": score, "class": predicted_class}
    return arrays | {f"model {audited.model.name} {part}": array for part, array in own.items() if array is not None}
