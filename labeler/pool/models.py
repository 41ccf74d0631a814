"""One model's score and decision for each row of a table."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from labeler.errors import InputError
from labeler.plan import Plan
from labeler.pool.classes import class_number, class_numbers
from labeler.pool.confidence import ROUNDING, as_shares, is_confidence_in, refuse_confidence
from labeler.pool.cutting import Cut, Split, cut_classes, cut_model
from labeler.pool.groups import Groups
from labeler.printable import listing, one_line, quoted
from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.sample.odds import PLAIN_CONFIDENCE
from labeler.tables import values
from labeler.tables.table import Table

# What databases write for no score.
_NO_SCORE = (-9999, -999, -99, -9, -1, 99, 999, 9999)
# Other columns are judged by this many rows.
_GLANCE = 2000


@dataclass(frozen=True, eq=False)
class Model:
    score: Floats  # the chance of yes; for several classes or graded answers, the confidence
    predicted: Bools
    threshold: float | None  # None where a column holds the decisions
    notes: tuple[str, ...]
    predicted_class: Ints | None = None

    def cut(self, plan: Plan, classes: Sequence[str], splits: Sequence[Split], helpers: Sequence[Floats]) -> Cut:
        if self.predicted_class is None:
            return cut_model(splits, self.score, self.predicted, helpers)
        return cut_classes(splits, self.score, self.predicted_class, measured_class(plan, classes), helpers)


def measured_class(plan: Plan, classes: Sequence[str]) -> int | None:
    """The class that the plan's metric sets against the rest; None for accuracy, which is of all classes."""
    if plan.metric == "accuracy":
        return None
    if plan.positive is None:
        raise InputError(
            f"With several classes, --metric {plan.metric} is for one of them against the rest.\n"
            f"Name it with --positive: {listing(classes, 40)}."
        )
    return class_number(classes, plan.positive, "--positive")


def read_planned_model(table: Table, plan: Plan, classes: Sequence[str]) -> Model:
    """The plan's columns are spelled as the header spells them."""
    if not (classes or plan.graded):
        if plan.score is not None:
            return read_model(
                table, plan.score, plan.threshold, plan.prediction, plan.positive, [*plan.group, *plan.tags]
            )
        predicted = values.labels(table, plan.prediction or "", blanks=False, positive=plan.positive) == 1
        return Model(np.where(predicted, PLAIN_CONFIDENCE, 1 - PLAIN_CONFIDENCE), predicted, None, ())
    if plan.threshold is not None:
        raise InputError("--threshold has no meaning with several classes or --graded. Leave it out.")
    confidence, notes = np.full(len(table.cells), PLAIN_CONFIDENCE), []
    if plan.score is not None:
        confidence = values.numbers(table, plan.score)
        notes.append(f"The confidence {quoted(plan.score)} runs from {confidence.min():g} to {confidence.max():g}.")
    if plan.graded:
        return Model(confidence, np.ones(len(confidence), bool), None, tuple(notes))
    if plan.prediction is None:
        raise InputError("This audit has several classes. Name the column of predicted classes with --prediction.")
    predicted_class = class_numbers(table, plan.prediction, classes, blanks=False).astype(np.int16)
    notes.append(f"Annotators pick one of {len(classes):,} classes: {listing(classes)}.")
    measured = measured_class(plan, classes)
    says_yes = np.ones(len(confidence), bool) if measured is None else predicted_class == measured
    return Model(confidence, says_yes, None, tuple(notes), predicted_class)


def read_model(
    table: Table,
    score: str,
    threshold: float | None = None,
    prediction: str | None = None,
    positive: str | None = None,
    groups: Sequence[str] = (),
) -> Model:
    """A model that says yes or no. Only a probability gets a default threshold."""
    numbers, notes = read_scores(table, score, positive)
    _refuse_total(table, score, numbers)
    span = f"{quoted(score)} runs from {numbers.min():g} to {numbers.max():g}"
    notes.append(f"The score {span}.")
    if prediction is not None:
        predicted = values.labels(table, prediction, blanks=False, positive=positive) == 1
        if is_confidence_in(predicted, shares := as_shares(numbers)):
            numbers = np.where(predicted, shares, 1 - shares)
            notes.append(f"It is read as the confidence in {quoted(prediction)}, and turned into the chance of yes.")
        return Model(numbers, predicted, None, tuple(notes))
    code = code_for_no_score(numbers)
    refuse_confidence(table, score, numbers, threshold, span, groups)
    if threshold is None:
        threshold = _default_threshold(numbers if code is None else numbers[numbers != code], span)
    if code is not None:
        rows = numbers == code
        remedy = f"Leave them out with --leave-out {quoted(f'{score}={code}')}, or give decisions with --prediction."
        table.refuse(score, rows, f"has {rows.sum():,} rows at {code}, which looks like a code for no score", remedy)
    predicted = numbers > threshold
    if predicted.all() or not predicted.any():
        raise InputError(
            f"--threshold {threshold:g} puts every row on one side: {span}.\n"
            "Give a --threshold in that range, or the model's real decisions with --prediction."
        )
    if ties := np.count_nonzero(numbers == threshold):
        notes.append(f"Rows tied at the threshold {threshold:g}: {ties:,}. They are predicted no.")
    return Model(numbers, predicted, threshold, tuple(notes))


def other_decisions(table: Table, model: Model, taken: Collection[str | None]) -> list[str]:
    """A note on each column of yes and no that is this score cut somewhere else: it may be what was really decided."""
    if model.threshold is None:
        return []
    score, predicted, notes = model.score[:_GLANCE], model.predicted[:_GLANCE], []
    for column in (column for column in table.cells.columns if column not in taken):
        said = values.yes_or_no(table.cells[column].head(_GLANCE).fillna("").str[:20])
        yes, no = score[said == 1], score[said == 0]
        is_a_cut = len(yes) + len(no) == len(score) and min(len(yes), len(no)) >= 10 and no.max() < yes.min()
        if is_a_cut and (said != predicted).any():
            notes.append(
                f"{quoted(column)} is the score cut near {no.max():.2g}, and not at {model.threshold:g}. "
                f"If those are the real decisions, give --prediction {quoted(column)}."
            )
    return notes


def shares_predicted(model: Model, groupings: Sequence[Groups]) -> list[str]:
    if model.predicted.all():
        return []
    each = [
        f"{one_line(name)} {share:.1%}"
        for groups in groupings
        for name, share in zip(groups.names, np.bincount(groups.codes, model.predicted) / groups.sizes, strict=True)
    ]
    return [f"Share predicted yes: {', '.join(each)}."]


def read_scores(table: Table, column: str, positive: str | None) -> tuple[Floats, list[str]]:
    """A cell holds one number, or the probabilities of the classes 0 and 1."""
    if not table.text(column).iloc[0].lstrip().startswith(("[", "(")):
        return values.numbers(table, column), []
    first, second = values.number_lists(table, column)
    if np.isnan(second).all():
        return first, []
    problem, remedy = "needs two probabilities that add up to 1", "Give the chance of yes a column of its own."
    table.refuse(column, ~np.isclose(first + second, 1, atol=0.011), problem, remedy)
    zero_is_yes = positive is not None and values.YES_NO.get(values.value_key(positive)) == 0
    which, chance = ("first", first) if zero_is_yes else ("second", second)
    return chance, [f"Of the two probabilities in {quoted(column)}, the {which} is read as the chance of yes."]


def _refuse_total(table: Table, column: str, score: Floats) -> None:
    """A spreadsheet's last row may be the sum of the others. Among a few rows that happens by chance."""
    rest, last = score[:-1], score[-1]
    if len(rest) >= 20 and last > rest.max() > 0 and np.isclose(last, rest.sum(), rtol=1e-3):
        table.refuse(column, score == last, "ends in the total of the rows above", "Remove that row.")


def _default_threshold(score: Floats, span: str) -> float:
    if score.min() >= -ROUNDING and score.max() <= 1 + ROUNDING:
        return 0.5
    if score.min() < 0:
        example = "--threshold 0 for logits"
    elif score.max() <= 10 and (score % 1 == 0).all():
        example = "--threshold 5 if 6 and up mean yes"
    else:
        example = "--threshold 50 for percentages"
    raise InputError(
        f"{span}, so it is no probability and has no default threshold.\n"
        f"Give the model's own, such as {example}, or its decisions with --prediction."
    )


def code_for_no_score(score: Floats) -> int | None:
    """A usual code that lies outside the scale of all other scores. Beside one or two values, -1 is a decision."""
    for end in {score.min(), score.max()}.intersection(_NO_SCORE):
        rest = np.unique(score[score != end])
        if len(rest) > 2 and rest[0] >= 0 and (end < 0 or end > 5 * rest[-1]):
            return int(end)
    return None
