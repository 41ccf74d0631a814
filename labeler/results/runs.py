"""How simulated audits ended, beside the truth."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from labeler.labeling.desk import Desk
from labeler.plan import Plan
from labeler.results.parts import finite
from labeler.stats.arrays import Floats, Ints
from labeler.stats.metrics import Tally
from labeler.stats.question import Question


@dataclass(frozen=True)
class RunGap:
    group: str
    metric: str
    mean: float | None
    low: float | None
    high: float | None
    truth: float | None  # the pool's own gap
    verdict: str | None

    @property
    def holds(self) -> bool:
        if self.truth is None or self.low is None or self.high is None:
            return self.truth is None
        return self.low - 1e-9 <= self.truth <= self.high + 1e-9


@dataclass(frozen=True)
class Run:
    seed: int
    labels: int
    stop_reason: str
    gaps: tuple[RunGap, ...]  # those that are judged; for a second model that is set against the first, their changes
    answers: int  # people's, the experts' and the lead's included
    expert_answers: int = 0
    judge_answers: int = 0
    then: "Run | None" = None  # the same audit once a second model was added, with its totals

    @property
    def holds(self) -> bool:
        return all(gap.holds for gap in self.gaps)


@dataclass(frozen=True)
class Simulation:
    plan: Plan
    method: str
    rows: int
    runs: tuple[Run, ...]

    @property
    def mean_labels(self) -> float:
        return fmean(run.labels for run in self.runs)

    @property
    def mean_answers(self) -> float:
        return fmean(run.answers for run in self.runs)

    @property
    def coverage(self) -> float:
        """The share of runs in which every interval holds the pool's true gap."""
        return fmean(run.holds for run in self.runs)


def true_gaps(question: Question, truth: Ints) -> Floats:
    """The pool's own; NaN where one is undefined."""
    size, rows = question.cells.size[0], np.arange(len(truth))
    positives = (
        np.bincount(question.cells.cell[0], question.truth(rows, truth), size.size).reshape(size.shape).sum(axis=-1)
    )
    return question.goal.differences(Tally(positives, size.sum(axis=-1) - positives))


def run_gaps(
    names: tuple[str, ...], question: Question, bounds: Floats, truth: Ints, verdicts: list[str | None]
) -> list[RunGap]:
    figures = np.vstack([bounds, true_gaps(question, truth)]).T.tolist()
    return [
        RunGap(names[group], metric, finite(mean), finite(low), finite(high), finite(true), verdict)
        for (metric, group), (mean, low, high, true), verdict in zip(question.goal.gaps, figures, verdicts, strict=True)
    ]


def ended(desk: Desk, seed: int, stop_reason: str, truth: Ints, method: str = "bc") -> Run:
    """With the figures of `bc` or `bb`. Verdicts are the audit's own."""
    gaps, ledger = [], desk.ledger
    for number, standing in desk.standings().items():
        estimate, names = standing.estimate, desk.groupings[number - desk.aimed_questions(desk.latest).start]
        bounds = standing.bounds if method == "bc" else estimate.bb_gaps(standing.goal)
        gaps += run_gaps(names, estimate.question, bounds, truth, standing.verdicts)
    given = {who: len(events) for who, events in ledger.by_annotator.items()}
    by_experts = sum(count for who, count in given.items() if ledger.is_expert(who))
    by_judges = sum(given.get(who, 0) for who in ledger.judges)
    return Run(seed, desk.labels, stop_reason, tuple(gaps), ledger.answers, by_experts, by_judges)
