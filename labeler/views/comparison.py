from __future__ import annotations

from typing import Any, Self

from labeler.display import json_values, wording
from labeler.results import comparison


class Comparison(comparison.Comparison):
    @classmethod
    def of(cls, plain: comparison.Comparison) -> Self:
        return cls(**vars(plain))

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `compare --json`."""
        return json_values.comparison_to_dict(self)

    def __str__(self) -> str:
        return wording.comparison_finding(self)

    def _repr_html_(self) -> str:
        from labeler.report import notebook_comparison

        return notebook_comparison(self)
