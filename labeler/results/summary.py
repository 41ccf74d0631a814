"""From a desk to a `Status`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from labeler.labeling.desk import Desk
from labeler.labeling.waiting import needs_only_an_expert
from labeler.pool.source import Source
from labeler.results.gaps import gaps_of
from labeler.results.groups import groups_of
from labeler.results.history import trace
from labeler.results.models import model_summary, verdicts_of
from labeler.results.parts import Part, parts_of
from labeler.results.progress import progress_of
from labeler.results.quality import team_of
from labeler.results.selection import Decided, selection_of
from labeler.results.signing import signed_otherwise
from labeler.results.status import Gap, Status
from labeler.stats.arrays import Floats
from labeler.stats.metrics import METRICS
from labeler.stats.policy.forecast import random_labels
from labeler.stats.posteriors.estimate import defined_draws
from labeler.stats.sample.answers import Basis, Drawn
from store import Signed


def summarize(desk: Desk, model: str, source: Source, stop_reason: str | None, signed: Sequence[Signed] = ()) -> Status:
    """The result shares nothing that later answers change."""
    plan, ledger, numbers = desk.plan_of(model), desk.ledger, desk.own_questions(model)
    parts, verdicts, progress = parts_of(desk, numbers), verdicts_of(desk, model), progress_of(desk, model, stop_reason)
    estimate, answers = parts[0].estimate, desk.survey.answers

    def gaps(metrics: Sequence[str]) -> tuple[Gap, ...]:
        return tuple(gap for metric in metrics for part in parts for gap in gaps_of(part, metric, verdicts))

    def labels(drawn: Drawn) -> int:
        return int((answers.counts_as_labeled & (answers.drawn == drawn)).sum())

    planned, others = gaps(plan.metrics), _other_metrics(desk, model)
    groups = tuple(each for part in parts for each in groups_of(part, (*plan.metrics, *others), bool(plan.score)))
    decided = [Decided(each.name, each.rows, round(each.selection_rate * each.rows), each.too_small) for each in groups]
    at_random = answers.rows[answers.counts_as_labeled & (answers.drawn == Drawn.RANDOM)]
    return Status(
        plan=plan,
        source=source,
        model=model,
        aside=model not in ledger.models,
        classes=desk.classes,
        standard=progress.standard,
        rows=desk.rows,
        labels=desk.labels,
        answers=ledger.answers,
        checked=int(estimate.checked.sum()),
        judged=int((answers.basis == Basis.JUDGE).sum()),
        known=labels(Drawn.KNOWN),
        declared_random=sum(not ledger.was_picked(row) for row in at_random.tolist())
        if ledger.events
        else len(at_random),
        carried=labels(Drawn.CARRIED),
        cannot_tell=int((answers.basis == Basis.UNTOLD).sum()),
        stop_reason=stop_reason,
        waits_for_expert=stop_reason is None
        and model == desk.latest
        and model in ledger.models
        and needs_only_an_expert(desk),
        width=progress.width,
        worse_than_chance=estimate.worse_than_chance(),
        gaps=planned,
        groups=groups,
        selection=None if plan.is_of_right_answers(desk.classes) else selection_of(plan, decided, source.left_out),
        models=tuple(model_summary(desk, name) for name in desk.models),
        helper_trust=_helper_trust(desk, model, parts[0]),
        forecast=progress.forecast,
        random_labels=max(map(random_labels, desk.standings(model).values())),
        team=team_of(desk, parts),
        signed=tuple(signed),
        signed_otherwise=signed_otherwise(signed, ledger.last_number, planned),
        _other_gaps=partial(gaps, others),
        _trace=partial(trace, desk.survey.given(answers), numbers, desk.groupings, list(ledger.answered)),
        _draws=partial(_draws, parts),
    )


def _other_metrics(desk: Desk, model: str) -> list[str]:
    """Where a positive is a right answer, only accuracy has a meaning; where it is one of several classes, none."""
    plan = desk.plan_of(model)
    if plan.is_of_right_answers(desk.classes):
        return []
    left_out = (*plan.metrics, "selection", *(["accuracy"] if desk.classes else []))
    return [metric for metric in METRICS if metric not in left_out]


def _helper_trust(desk: Desk, model: str, part: Part) -> dict[str, float]:
    weights = (part.estimate.trust @ part.estimate.question.cells.blends).tolist()
    is_first = desk.cut_of(model) is desk.cut_of(next(iter(desk.models)))
    names = (model, *desk.ledger.plan.helper) if is_first else (model, "earlier models")
    return dict(zip(names, weights, strict=True)) if len(weights) > 1 else {}


def _draws(parts: Sequence[Part], group: str, metric: str, method: str) -> Floats:
    part = next(each for each in parts if group in each.names)
    goal = replace(part.goal, metrics=(metric,), others=(part.names.index(group),))
    [draws] = defined_draws(
        part.estimate.told.bb if method == "bb" else part.estimate.told.bc, goal.differences, goal.scope
    )
    return draws[np.isfinite(draws)]
