"""One model's score and decision for each row of a table."""

from dataclasses import dataclass

import numpy as np

from labeler.errors import InputError
from labeler.pool.groups import Groups
from labeler.printable import one_line, quoted
from labeler.stats.arrays import Bools, Floats
from labeler.tables import values
from labeler.tables.table import Table

# What databases write for no score.
_NO_SCORE = (-9999, -999, -99, -9, -1, 99, 999, 9999)
# How far arithmetic in single precision may carry a probability past 0 or 1.
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Model:
    score: Floats  # never a confidence in the predicted class
    predicted: Bools
    threshold: float | None  # None where a column holds the decisions
    notes: tuple[str, ...]


def read_model(
    table: Table, score: str, threshold: float | None = None, prediction: str | None = None, positive: str | None = None
) -> Model:
    """`score` and `prediction` are columns as the header spells them. Only a probability gets a default threshold."""
    numbers, notes = _scores(table, score, positive)
    _refuse_total(table, score, numbers)
    span = f"{quoted(score)} runs from {numbers.min():g} to {numbers.max():g}"
    notes.append(f"The score {span}.")
    if prediction is not None:
        predicted = values.labels(table, prediction, blanks=False, positive=positive) == 1
        if _is_confidence_in(predicted, shares := _as_shares(numbers)):
            numbers = np.where(predicted, shares, 1 - shares)
            notes.append(f"It is read as the confidence in {quoted(prediction)}, and turned into the chance of yes.")
        return Model(numbers, predicted, None, tuple(notes))
    code = _code_for_no_score(numbers)
    if _looks_like_confidence(_as_shares(numbers), threshold):
        raise InputError(
            f"{span}, so it looks like the confidence in the predicted class and not the chance of yes.\n"
            "Name the column of predicted classes with --prediction."
        )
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


def shares_predicted(model: Model, groups: Groups) -> str:
    shares = np.bincount(groups.codes, model.predicted) / np.bincount(groups.codes)
    each = (f"{one_line(name)} {share:.1%}" for name, share in zip(groups.names, shares, strict=True))
    return f"Share predicted yes: {', '.join(each)}."


def _scores(table: Table, column: str, positive: str | None) -> tuple[Floats, list[str]]:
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
    if score.min() >= -_ROUNDING and score.max() <= 1 + _ROUNDING:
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


def _code_for_no_score(score: Floats) -> int | None:
    """A usual code that lies outside the scale of all other scores. Beside one or two values, -1 is a decision."""
    for end in {score.min(), score.max()}.intersection(_NO_SCORE):
        rest = np.unique(score[score != end])
        if len(rest) > 2 and rest[0] >= 0 and (end < 0 or end > 5 * rest[-1]):
            return int(end)
    return None


def _as_shares(score: Floats) -> Floats:
    return score / 100 if 10 < score.max() <= 100 else score


def _looks_like_confidence(shares: Floats, threshold: float | None) -> bool:
    """The winner of two classes has at least 1/2, and the winner of three at least 1/3.

    Other scores lie in that range too, such as similarities. So a threshold is believed, unless the scores stop
    right at 1/2.
    """
    low, high = shares.min(), shares.max()
    if high > 1 + _ROUNDING:
        return False
    if threshold is None:
        return bool(low >= 0.5 or (low >= 1 / 3 and high > 0.9 and (shares > 0.5).mean() > 0.8))
    return bool(0.5 <= low < 0.52 and (high > 0.9 or threshold in (0.5, 50)))


def _is_confidence_in(predicted: Bools, shares: Floats) -> bool:
    """High for both decisions, where a chance of yes would be lower for every no than for a yes."""
    if shares.min() < 0.25 or shares.max() > 1 + _ROUNDING:
        return False
    no, yes = shares[~predicted], shares[predicted]
    return bool(len(no) and np.median(no) > 0.5 and (not len(yes) or (np.median(yes) > 0.5 and no.max() >= yes.min())))
