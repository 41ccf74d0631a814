"""Rows whose text shows the truth, scored by a made-up model."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image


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
    write: Callable[[Random, Any], str] | None = None  # a row's text, given its truth
    classes: Sequence[str] = ()  # with these, the log-odds are those of the model being right
    draw: Callable[[Random, bool], "Image"] | None = None  # a row's picture, given its truth

    def rows(self, seed: int = 0) -> list[dict[str, Any]]:
        random = Random(seed)
        members = [name for name, group in self.groups.items() for _ in range(group.rows)]
        random.shuffle(members)
        rows = []
        for number, name in enumerate(members, 1):
            group = self.groups[name]
            odds = random.gauss(group.mean, group.spread)
            yes = random.random() < _chance(odds)
            truth = random.choice(self.classes) if self.classes else int(yes)
            shown = {"text": self.write(random, truth)} if self.write else {"picture": f"{number:04}.png"}
            model: dict[str, Any] = {"score": round(_chance(odds + group.bias), 4)}
            if self.classes:
                model["predicted"] = truth if yes else random.choice([each for each in self.classes if each != truth])
            rows.append({"id": f"{number:04}", **shown, self.plan["group"]: name, **model, "truth": truth})
        return rows

    def write_pictures(self, folder: Path, seed: int = 0) -> None:
        """Those that `rows` names, in a new folder."""
        assert self.draw is not None
        folder.mkdir()
        random = Random(seed)
        for row in self.rows(seed):
            self.draw(random, bool(row["truth"])).save(folder / row["picture"])


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
