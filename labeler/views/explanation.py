from __future__ import annotations

from typing import Any, Self

from labeler.display import explained, json_values
from labeler.results import explanation


class Explanation(explanation.Explanation):
    @classmethod
    def of(cls, plain: explanation.Explanation) -> Self:
        return cls(**vars(plain))

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `explain --json`."""
        return json_values.plain(self)

    def __str__(self) -> str:
        return " ".join(explained.summary(self))
