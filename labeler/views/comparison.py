from __future__ import annotations

from typing import Any, Self

from labeler.display import json_values
from labeler.results import comparison


class Comparison(comparison.Comparison):
    @classmethod
    def of(cls, plain: comparison.Comparison) -> Self:
        return cls(**vars(plain))

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `compare --json`."""
        return json_values.plain(self)
