"""Rows whose text shows the truth, scored by a made-up model."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any


@dataclass(frozen=True)
class Population:
    """One group. A row's true log-odds are normal, and the model's are those plus `bias`."""

    rows: int
    mean: float
    spread: float
    bias: float = 0.0


@dataclass(frozen=True)
class Demo:
    plan: Mapping[str, Any]  # the keyword arguments of a plan
    guidelines: str
    groups: Mapping[str, Population]
    write: Callable[[Random, bool], str]  # a row's text, given its truth

    def rows(self, seed: int = 0) -> list[dict[str, Any]]:
        random = Random(seed)
        members = [name for name, group in self.groups.items() for _ in range(group.rows)]
        random.shuffle(members)
        rows = []
        for number, name in enumerate(members, 1):
            group = self.groups[name]
            odds = random.gauss(group.mean, group.spread)
            truth = random.random() < _chance(odds)
            text, score = self.write(random, truth), round(_chance(odds + group.bias), 4)
            rows.append(
                {"id": f"{number:04}", "text": text, self.plan["group"]: name, "score": score, "truth": int(truth)}
            )
        return rows


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
