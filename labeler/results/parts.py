"""A model's questions with the plan's names on them: one for the groups, or one for each tag."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from labeler.labeling.desk import Desk
from labeler.stats.goal import Goal
from labeler.stats.posteriors.estimate import Estimate


@dataclass(frozen=True, eq=False)
class Part:
    names: Sequence[str]
    estimate: Estimate

    @property
    def goal(self) -> Goal:
        return self.estimate.question.goal

    def of_all_groups(self, *metrics: str) -> Goal:
        """The goal for these metrics, or the plan's, with the groups that are too small to judge."""
        others = tuple(group for group in range(len(self.names)) if group != self.goal.reference)
        return replace(self.goal, metrics=metrics or self.goal.metrics, others=others)

    def is_too_small(self, group: int) -> bool:
        return group not in (self.goal.reference, *self.goal.others)

    def rows(self, group: int) -> int:
        return int(self.estimate.size[group].sum())


def parts_of(desk: Desk, numbers: range) -> list[Part]:
    return [Part(names, desk.survey.estimate_of(number)) for names, number in zip(desk.groupings, numbers, strict=True)]


def finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
