"""A plan in the terms of the statistics."""

from collections.abc import Sequence

from labeler.errors import InputError
from labeler.plan import Plan
from labeler.stats.arrays import Ints
from labeler.stats.goal import Goal

MIN_ROWS = 30


def goals_of(plan: Plan, groupings: Sequence[Sequence[str]], sizes: Sequence[Ints]) -> list[Goal]:
    """One for each way that the pool is split, given its groups' names and rows: by --group, or by each tag."""
    references = [0 if plan.tags else list(names).index(plan.reference or "") for names in groupings]

    def judged(least: int) -> list[tuple[int, ...]]:
        return [
            tuple(group for group in range(len(rows)) if group != reference and min(rows[[group, reference]]) >= least)
            for rows, reference in zip(sizes, references, strict=True)
        ]

    others = judged(MIN_ROWS if plan.min_rows is None else plan.min_rows)
    if not any(others):
        if plan.min_rows is not None:
            raise InputError(f"--min-rows {plan.min_rows} leaves no gap to judge. Give a smaller number.")
        others = judged(0)
    return [
        Goal(
            metrics=plan.metrics,
            reference=reference,
            others=groups,
            together=len(plan.metrics) * sum(map(len, others)),
            level=plan.level,
            width=plan.target_width,
            tolerance=plan.tolerance,
            ratio=plan.ratio and min(plan.ratio, 1 / plan.ratio),
            worse_only=plan.worse_only,
            yes_is=plan.yes_is,
            scope=plan.scope,
            budget=plan.budget,
            strategy=plan.strategy,
        )
        for reference, groups in zip(references, others, strict=True)
    ]
