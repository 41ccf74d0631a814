"""The explanation that the dashboard shows, and when it is worth working out again. It touches no widget."""

from dataclasses import dataclass, replace
from pathlib import Path

from labeler.audit import Audit
from labeler.errors import InputError
from labeler.results.explanation import Breakdown, Explanation, Finding
from labeler.results.status import Status

# An explanation stands until the labels have changed by this share, and by this many.
_NEW_SHARE, _NEW_LABELS = 0.1, 10


@dataclass(frozen=True)
class Explained:
    status: Status  # as it was when the work began
    whole: Explanation
    columns: tuple[str | None, ...]  # to step through; None stands for the findings' own slices
    by: Breakdown | None = None

    @property
    def column(self) -> str | None:
        return self.by.column if self.by else None

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.whole.search.findings if self.whole.search else ()

    def stands_for(self, status: Status) -> bool:
        then = self.status
        if (then.model, then.plan, then.stop_reason) != (status.model, status.plan, status.stop_reason):
            return False
        return abs(status.labels - then.labels) < max(_NEW_SHARE * then.labels, _NEW_LABELS)

    def beside(self, column: str | None, step: int) -> str | None:
        place = self.columns.index(column) if column in self.columns else 0
        return self.columns[(place + step) % len(self.columns)]


def work_out(path: Path, status: Status, kept: Explained | None, column: str | None, step: int) -> Explained:
    """By this column or, if it makes no slices, by the next one in the direction of `step`.

    It opens the file for itself, since an `Audit` serves one call at a time and the screen would wait for this one.
    """
    with Audit.open(path) as audit:
        found = kept or _searched(audit, status)
        while found.columns:
            if (column := found.beside(column, 0)) is None:
                break
            try:
                return replace(found, by=audit.explain(column, model=status.model).by)
            except InputError:  # as for free text
                others = tuple(each for each in found.columns if each != column)
                found, column = replace(found, columns=others), found.beside(column, step)
        return replace(found, by=None)


def _searched(audit: Audit, status: Status) -> Explained:
    whole = audit.explain(model=status.model)
    assert whole.search is not None
    columns = whole.search.columns
    return Explained(status, whole, (None, *columns) if whole.search.findings else columns)
