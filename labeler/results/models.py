"""Each model's gaps in brief: to stand beside the others, and to be signed."""

from labeler.labeling.desk import Desk
from labeler.results.gaps import Verdicts
from labeler.results.parts import parts_of
from labeler.results.sizes import gaps_and_ratios
from labeler.results.status import ModelGap, ModelSummary
from labeler.stats.intervals import Interval, as_intervals
from labeler.stats.posteriors.estimate import Estimate
from store import Kind


def verdicts_of(desk: Desk, model: str) -> Verdicts:
    verdicts: dict[tuple[str, str], str | None] = {}
    for names, number in zip(desk.groupings, desk.own_questions(model), strict=True):
        goal = desk.survey.questions[number].goal
        if goal.judges and goal.others:
            judged = zip(goal.gaps, desk.survey.standing(number).verdicts, strict=True)
            verdicts |= {(names[group], metric): verdict for (metric, group), verdict in judged}
    return verdicts


def model_gaps(desk: Desk, model: str) -> tuple[ModelGap, ...]:
    """In the order of `Status.gaps`."""
    parts, verdicts = parts_of(desk, desk.own_questions(model)), verdicts_of(desk, model)
    return tuple(
        ModelGap(
            part.names[group], metric, part.is_too_small(group), *figures, verdicts.get((part.names[group], metric))
        )
        for metric in parts[0].goal.metrics
        for part in parts
        for goal in [part.of_all_groups(metric)]
        for group, figures in zip(
            goal.others, gaps_and_ratios(part.estimate, goal, goal.ratio is not None), strict=True
        )
    )


def overall_accuracy(desk: Desk, estimate: Estimate) -> Interval | None:
    """None for one class against the rest, where mixing up two other classes would pass for a right answer."""
    if desk.classes and isinstance(estimate.question.yes, int):
        return None
    return as_intervals(estimate.overall_accuracy())[0]


def model_summary(desk: Desk, name: str) -> ModelSummary:
    model, plan = desk.models[name], desk.plan_of(name)
    added_at, answered_before = _arrival(desk, name)
    return ModelSummary(
        name=name,
        score=model.score,
        threshold=model.threshold,
        prediction=model.prediction,
        positive=plan.positive,
        source=model.source,
        added_at=added_at,
        answered_before=answered_before,
        against=model.against,
        width=model.width if model.against else plan.target_width,
        accuracy=overall_accuracy(desk, desk.survey.estimate_of(desk.own_questions(name)[0])),
        gaps=model_gaps(desk, name),
    )


def _arrival(desk: Desk, name: str) -> tuple[str | None, int]:
    """When a model was added, and how many rows had been answered."""
    answered: set[int | None] = set()
    for event in () if name == next(iter(desk.models)) else desk.ledger.events:
        if event.kind == Kind.MODEL and event.subject == name:
            return event.at, len(answered)
        if event.kind == Kind.ANSWER:
            answered.add(event.row)
    return None, 0
