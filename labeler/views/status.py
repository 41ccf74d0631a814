from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from labeler.display import json_values, wording
from labeler.results import status

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Status(status.Status):
    @classmethod
    def of(cls, plain: status.Status) -> Self:
        return cls(**vars(plain))

    @property
    def finding(self) -> str:
        return wording.finding(self)

    @property
    def state(self) -> str:
        return wording.state_sentence(self)

    @property
    def cautions(self) -> list[str]:
        return wording.cautions(self)

    @property
    def scope(self) -> str:
        return self.plan.scope

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `status --json`."""
        return json_values.to_dict(self)

    def plot(self, kind: str = "gaps") -> Figure:
        """A matplotlib figure: `gaps`, `history`, `densities` or `calibration`."""
        from labeler.report.figures import figure

        return figure(self, kind)

    def __str__(self) -> str:
        return f"{self.finding} {self.state}"

    def _repr_html_(self) -> str:
        from labeler.report import notebook

        return notebook(self)
