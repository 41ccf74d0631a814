from __future__ import annotations

from typing import Any

from labeler.display import json_values, simulated
from labeler.results import runs


class Simulation(runs.Simulation):
    def to_dict(self) -> dict[str, Any]:
        """The JSON of `simulate --json`."""
        then = simulated.with_second_model(self)
        return {**simulated.means(self), "then": then and simulated.means(then), **json_values.plain(self)}
