"""Columns that the search leaves out though the plan does not name them. Errors gather in these by definition."""

import numpy as np
import pandas as pd

from labeler.results.explained.column import Column
from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.posteriors.estimate import Estimate

# A copy removes this share of the mistakes in guessing the original. It allows for annotators' slips.
# More is asked of a copy of the error, since a very bad slice comes close to being one.
_COPY, _COPY_OF_ERROR = 0.7, 0.85
# The rank correlations with the model's score that mark another score: of any number, and of a probability.
_SAME_SCORE, _OTHER_SCORE = 0.95, 0.5


def is_giveaway(column: Column, estimate: Estimate, places: Ints) -> bool:
    """An id, a score, or a copy of the truth, the decision or the error. `column` holds these answered rows."""
    rows, label = estimate.answers.rows[places], estimate.answers.label[places]
    cells, yes = estimate.question.cells, estimate.question.yes
    side = cells.side_of(rows)
    originals = [(estimate.truth[places] != side, _COPY_OF_ERROR), (side if isinstance(yes, int) else yes[rows], _COPY)]
    if not (isinstance(yes, int) and side.all()):  # a graded label is the error
        originals.append((label, _COPY))
    if not column.is_quantity:
        given = (column.text.str.strip() != "").to_numpy()
        return any(_is_copy(column.keys[0][given], original[given], bar) for original, bar in originals)
    given = np.isfinite(column.numbers)
    numbers, odds = column.numbers[given], cells.odds[0].ravel()[cells.cell[0, rows[given]]]
    is_probability = numbers.min() >= 0 and numbers.max() <= 1
    return (
        _is_id(column.name, numbers, rows[given])
        or _correlation(numbers, odds) > (_OTHER_SCORE if is_probability else _SAME_SCORE)
        or any(_is_cut_from(numbers, original[given] == 1, bar) for original, bar in originals)
    )


def _is_id(name: str, numbers: Floats, rows: Ints) -> bool:
    if (numbers % 1).any() or len(np.unique(numbers)) < len(numbers):
        return False
    return name.casefold().endswith("id") or np.ptp(numbers - rows) == 0


def _is_copy(codes: Ints, original: Ints | Bools, bar: float) -> bool:
    """Under any names. A column with more values than the original says more than it, and is kept."""
    kinds, index = np.unique(original, return_inverse=True)
    spellings, spelled = np.unique(codes, return_inverse=True)
    if len(kinds) < 2 or len(spellings) > 1.5 * len(kinds):
        return False
    counts = np.zeros((len(spellings), len(kinds)))
    np.add.at(counts, (spelled, index), 1)
    without, with_it = len(codes) - counts.sum(axis=0).max(), len(codes) - counts.max(axis=1).sum()
    return bool(with_it <= (1 - bar) * without)


def _is_cut_from(numbers: Floats, original: Bools, bar: float) -> bool:
    """As a label is cut from the share of raters who said yes."""
    cuts = np.quantile(numbers, [original.mean(), 1 - original.mean()])
    return any(_is_copy((numbers > cut).astype(int), original, bar) for cut in cuts)


def _correlation(one: Floats, other: Floats) -> float:
    return abs(pd.DataFrame({"one": one, "other": other}).corr("spearman").to_numpy()[0, 1])
