"""Which of several models to choose. It claims only what their comparisons show."""

from collections.abc import Sequence

from labeler.display.units import points, rate_span, ratio_span
from labeler.display.wording.terms import is_clear, some
from labeler.plan import Plan
from labeler.printable import one_line, quoted
from labeler.results.comparison import Comparison
from labeler.results.sizes import size_of
from labeler.results.status import ModelGap, ModelSummary, Status


def measures(models: Sequence[ModelSummary]) -> set[tuple[str, str | None]]:
    return {(gap.metric, model.positive) for model in models for gap in model.gaps}


def measured_classes(status: Status) -> dict[str, str | None]:
    """The one class that each model is measured on, if any. Its accuracy is then of that class against the rest."""
    return {
        model.name: model.positive if status.classes and model.gaps[0].metric != "accuracy" else None
        for model in status.audited_models
    }


def largest_gap(model: ModelSummary, plan: Plan) -> ModelGap | None:
    """By its best estimate."""
    judged = (gap for gap in model.gaps if gap.bc and not gap.too_small)
    return max(judged, key=lambda gap: _size(gap, plan), default=None)


def _size(gap: ModelGap | None, plan: Plan) -> float:
    return size_of(gap.bc, gap.ratio, plan.ratio is not None) if gap and gap.bc else float("inf")


def choice_sentences(status: Status, comparisons: Sequence[Comparison]) -> list[str]:
    models, plan, said = status.audited_models, status.plan, []
    if status.needs_labels and not status.labels:
        return ["With no labels yet, there is no ground for a choice."]
    if len(set(measured_classes(status).values())) > 1:
        return ["The models were measured on different classes, so they are not ranked."]
    best = max(models, key=lambda model: model.accuracy.mean if model.accuracy else -1) if status.labels else None
    if best is not None:
        said.append(_most_accurate(best, models, comparisons))
    if measures(models) != measures(models[:1]) or len({len(model.gaps) for model in models}) > 1:
        return [*said, "The models were measured in different ways, so their gaps are not ranked."]
    evenest = min(models, key=lambda model: _size(largest_gap(model, plan), plan))
    if (gap := largest_gap(evenest, plan)) is None:
        return said
    if plan.ratio is None:
        worst = f"largest gap is about {points(_size(gap, plan))} points"
    else:
        worst = f"ratio furthest from 1 is {ratio_span(gap.ratio)}"
    said.append(f"Most even, by the best estimates: {quoted(evenest.name)}, whose {worst}, for {one_line(gap.group)}.")
    if best is evenest:
        said.append(f"So {quoted(best.name)} looks best on both.")
    elif best is not None:
        said.append(
            f"So no model leads on both: {quoted(best.name)} looks right more often, and {quoted(evenest.name)} "
            "looks more alike across the groups."
        )
    return said


def _most_accurate(best: ModelSummary, models: Sequence[ModelSummary], comparisons: Sequence[Comparison]) -> str:
    beaten = {
        each.old if each.accuracy.mean > 0 else each.new
        for each in comparisons
        if best.name in (each.old, each.new) and each.accuracy and is_clear(each.accuracy)
    }
    others = [model.name for model in models if model is not best]
    leads = {
        "It is clearly ahead of": [name for name in others if name in beaten],
        "It is not shown to be ahead of": [name for name in others if name not in beaten],
    }
    said = [f"{lead} {some(map(quoted, names))}." for lead, names in leads.items() if names]
    return " ".join([f"Most accurate: {quoted(best.name)}, right on {rate_span(best.accuracy)} of rows.", *said])
