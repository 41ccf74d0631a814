"""The plan, and what was changed in it."""

from dataclasses import replace

from labeler.display.tables.text_table import TextTable
from labeler.display.units import counted, percent, target_points
from labeler.display.wording.rules import aim_sentence, rule_sentence
from labeler.display.wording.terms import prediction_word
from labeler.plan import Plan
from labeler.printable import listing, one_line, quoted
from labeler.results.status import ModelSummary, Status


def amendments(status: Status) -> TextTable:
    def value(setting: object) -> str:
        return listing(setting) if isinstance(setting, list | tuple) and setting else str(setting or "off")

    rows = [
        [
            each.at[:19].replace("T", " "),
            one_line(each.by),
            f"{each.option} from {value(each.old)} to {value(each.new)}",
            f"{each.labels:,}",
        ]
        for each in status.team.amendments
    ]
    return TextTable("Amendments to the plan", ["When (UTC)", "By", "Change", "Labels then"], rows)


def added_models(status: Status) -> TextTable:
    rows = [
        [each.added_at[:19].replace("T", " "), one_line(each.name), _target(each), f"{each.answered_before:,}"]
        for each in status.models
        if each.added_at
    ]
    return TextTable(
        "Models added after the plan was made", ["When (UTC)", "Model", "Target now", "Rows answered then"], rows
    )


def _target(model: ModelSummary) -> str:
    if model.width is None:
        return "the plan's own"
    what = f"the change from {quoted(model.against)}" if model.against else "its own gaps"
    return f"{what}, {target_points(model.width)} wide"


def stops(status: Status) -> str:
    model = status.own_model
    if model.against is None or not status.needs_labels:
        return rule_sentence(status.plan)
    rule = rule_sentence(replace(status.plan, width=model.width, tolerance=None, ratio=None, worse_only=False))
    return f"{rule} The intervals are those of the change from {quoted(model.against)}, not of this model's own gaps."


def plan(status: Status) -> TextTable:
    plan = status.plan
    shown = [group for group in status.groups if not (plan.tags and group.is_reference)]
    groups = ", ".join(f"{one_line(group.name)} ({group.rows:,})" for group in shown)
    first = status.models[0].name
    noted = (
        "Note" if status.model == first else f"With the first model, {quoted(first)}"
    )  # the notes are from reading the pool
    rows = [
        ["Pool", f"{counted(status.rows, 'row')} of {status.source.pool_name}"],
        ["Tags" if plan.tags else "Groups", f"By {listing(plan.tags or plan.group)}: {groups}"],
        *([noted, note] for note in status.source.notes),
        ["Classes", listing(status.classes)],
        prediction(status),
        ["A yes is", f"{plan.yes_is.capitalize()} for the person" if plan.yes_is else ""],
        ["Helpers", listing(plan.helper)],
        ["Measures", aim_sentence(plan)],
        ["Stops", stops(status)],
        *(_labeling(plan) if status.needs_labels else ()),
    ]
    return TextTable("The plan", [], [row for row in rows if row[1]])


def prediction(status: Status) -> list[str]:
    plan = status.plan
    if plan.graded:
        return ["Graded", "Annotators say whether the model's output is right"]
    if status.selection is None:
        return ["Predicted class", f"In {quoted(plan.prediction or '')}"]
    by_score = f"{quoted(plan.score or '')} > {plan.threshold or 0:g}"
    when = f"{quoted(plan.prediction)} says so" if plan.prediction else by_score
    return [f"Predicted {prediction_word(status, True)}", f"When {when}"]


def _labeling(plan: Plan) -> list[list[str]]:
    picks = "The row that narrows the gap most" if plan.strategy == "active" else "At random"
    checks = "None" if plan.overlap == 0 else f"By the expert: {listing(plan.expert)}" if plan.expert else ""
    return [
        ["Picks", f"{picks}, with seed {plan.seed}"],
        ["Checks", checks or "Where one tells more than a new row"],
        ["Overlap", f"At least {percent(plan.overlap)} of rows go to a second annotator" if plan.overlap else ""],
        ["Annotators see", listing(plan.show) or "Only the row's id"],
        ["Question", one_line(plan.question, 500)],
    ]
