"""The gaps that an explanation follows."""

from dataclasses import dataclass

from labeler.labeling.desk import Desk
from labeler.results.explanation import NamedGap
from labeler.results.parts import Part, parts_of
from labeler.results.sizes import gaps_and_ratios, size_of
from labeler.stats.posteriors.estimate import Estimate

# More groups than this make tables that nobody reads, of slices with hardly a label.
_MOST_GROUPS = 8


@dataclass(frozen=True, eq=False)
class Followed:
    desk: Desk
    model: str
    parts: tuple[tuple[Part, tuple[int, ...]], ...]  # each with its followed groups
    gaps: tuple[NamedGap, ...]
    left_out: int

    @classmethod
    def of(cls, desk: Desk, model: str) -> "Followed":
        """The plan's gaps, of the groups where they are largest."""
        parts = [part for part in parts_of(desk, desk.own_questions(model)) if part.goal.others]
        gaps = {(part, group): each for part in parts for group, each in gaps_by_group(part, part.estimate).items()}
        by_ratio = desk.plan_of(model).ratio is not None
        kept = sorted(gaps, key=lambda key: -largest(gaps[key], by_ratio))[:_MOST_GROUPS]
        groups = {part: tuple(group for other, group in kept if other is part) for part, _ in kept}
        named = tuple(gap for key in kept for gap in gaps[key])
        return cls(desk, model, tuple(groups.items()), named, sum(map(len, gaps.values())) - len(named))

    @property
    def whole(self) -> Estimate:
        """For what does not depend on the groups."""
        return self.desk.survey.estimate_of(self.desk.own_questions(self.model)[0])


def gaps_by_group(part: Part, estimate: Estimate) -> dict[int, list[NamedGap]]:
    goal, names = estimate.question.goal, part.names
    found: dict[int, list[NamedGap]] = {group: [] for group in goal.others}
    for (metric, group), figures in zip(
        goal.gaps, gaps_and_ratios(estimate, goal, goal.ratio is not None), strict=True
    ):
        found[group].append(NamedGap(names[group], names[goal.reference], metric, *figures))
    return found


def largest(gaps: list[NamedGap] | tuple[NamedGap, ...], by_ratio: bool) -> float:
    return max((size_of(each.gap, each.ratio, by_ratio) for each in gaps if each.gap), default=0)
