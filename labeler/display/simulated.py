"""Simulated audits in sentences and tables."""

from collections import Counter
from dataclasses import replace
from statistics import fmean
from typing import Any

from labeler.display.tables import TextTable
from labeler.display.units import counted, gap_span, signed
from labeler.display.wording import reference_name
from labeler.printable import one_line
from labeler.results.runs import Simulation
from labeler.stats.intervals import Interval


def with_second_model(done: Simulation) -> Simulation | None:
    """The same runs at their second stop, with their totals."""
    runs = tuple(run.then for run in done.runs if run.then is not None)
    return replace(done, runs=runs) if runs else None


def means(done: Simulation) -> dict[str, Any]:
    return {
        "mean_labels": done.mean_labels,
        "mean_answers": done.mean_answers,
        "mean_expert_answers": fmean(run.expert_answers for run in done.runs),
        "mean_judge_answers": fmean(run.judge_answers for run in done.runs),
        "coverage": done.coverage,
    }


def first_lines(done: Simulation) -> list[str]:
    labels = [run.labels for run in done.runs]
    return [
        f"{counted(len(labels), 'run')} of {done.method} from seed {done.plan.seed}: "
        f"{done.mean_labels:,.0f} labels on average ({min(labels):,} to {max(labels):,}) of {done.rows:,} rows.",
        *_outcome(done, "gap", ""),
    ]


def second_lines(first: Simulation, second: Simulation, is_change: bool) -> list[str]:
    more = [after.labels - before.labels for before, after in zip(first.runs, second.runs, strict=True)]
    return [
        f"The second model: {fmean(more):,.0f} more labels on average ({min(more):,} to {max(more):,}), "
        f"and {second.mean_labels:,.0f} in all.",
        *_outcome(second, "change" if is_change else "gap", " in all"),
    ]


def _outcome(done: Simulation, figure: str, total: str) -> list[str]:
    mean, reasons = means(done), Counter(run.stop_reason for run in done.runs)
    price = f"People gave {done.mean_answers:,.0f} answers{total} on average, checks included."
    if done.plan.expert:
        price += f" The expert gave {mean['mean_expert_answers']:,.0f} of them."
    if mean["mean_judge_answers"]:
        price += f" The judge took {mean['mean_judge_answers']:,.0f} calls."
    return [
        price,
        f"Stopped on: {', '.join(f'{reason} {count}' for reason, count in sorted(reasons.items()))}.",
        f"Every interval held the pool's true {figure} in {done.coverage:.1%} of runs.",
    ]


def beside_the_truth(done: Simulation, is_change: bool = False) -> TextTable:
    rows = []
    for gaps in zip(*(run.gaps for run in done.runs), strict=True):
        ends = [(gap.mean, gap.low, gap.high) for gap in gaps if gap.mean is not None]
        average = Interval(*map(fmean, zip(*ends, strict=True))) if ends else None
        held = f"{fmean(gap.holds for gap in gaps):.0%}"
        rows.append([one_line(gaps[0].group), gaps[0].metric, signed(gaps[0].truth), gap_span(average), held])
    title = f"{'Changes in the gaps' if is_change else 'Gaps'} to {reference_name(done.plan)}, in points"
    return TextTable(
        title, ["Group", "Metric", "True change" if is_change else "True gap", "Average result", "Held"], rows
    )
