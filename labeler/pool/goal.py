"""A plan in the terms of the statistics."""

from collections.abc import Sequence

from labeler.plan import Plan
from labeler.stats.goal import Goal


def goal_of(plan: Plan, group_names: Sequence[str]) -> Goal:
    assert plan.reference is not None, "reading the pool settles the reference"
    return Goal(
        metrics=plan.metrics,
        groups=len(group_names),
        reference=group_names.index(plan.reference),
        level=plan.level,
        width=plan.target_width,
        tolerance=plan.tolerance,
        scope=plan.scope,
        budget=plan.budget,
        strategy=plan.strategy,
    )
