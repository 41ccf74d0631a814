from __future__ import annotations

from typing import Any

from labeler.display import json_values
from labeler.results import runs


class Simulation(runs.Simulation):
    def to_dict(self) -> dict[str, Any]:
        """The JSON of `simulate --json`."""
        means = {"mean_labels": self.mean_labels, "mean_answers": self.mean_answers, "coverage": self.coverage}
        return {**means, **json_values.plain(self)}
