"""Each row's chance of having been asked, and the unlabeled rows that its label stands for."""

from collections.abc import Sequence

import numpy as np

from labeler.stats.arrays import Floats, Ints
from labeler.stats.sample.answers import Answers, Drawn
from labeler.stats.sample.cells import Cells

# More than any question has.
_BLENDS = 64


def reaches(answers: Answers, questions: Sequence[Cells]) -> dict[tuple[int, int], Floats]:
    """The share of each cell that has been handed out, for each question and blend that rows were picked from."""
    found, key = {}, answers.drawn * _BLENDS + answers.blend
    for each in np.flatnonzero(np.bincount(key[key >= 0])).tolist():
        question, blend = divmod(each, _BLENDS)
        cells, picked = questions[question], key == each
        found[question, blend] = reach = np.zeros(cells.size[blend].size)
        np.maximum.at(reach, cells.cell[blend, answers.rows[picked]], answers.reach[picked])
    return found


def picked_chances(
    rows: Ints, reach: dict[tuple[int, int], Floats], questions: Sequence[Cells], carried: Floats | None
) -> Floats:
    """The largest reach of any cell that each row is in, or its chance in an earlier audit."""
    chance = np.zeros(len(rows)) if carried is None else carried[rows].astype(float)
    for (question, blend), by_cell in reach.items():
        chance = np.maximum(chance, by_cell[questions[question].cell[blend, rows]])
    return chance


def random_shares(answers: Answers, cell: Ints, size: Ints) -> Floats:
    """The share of each cell that a plain random sample took, of the rows that were not known before."""
    sampled, known = (np.bincount(cell, answers.drawn == how, len(size)) for how in (Drawn.RANDOM, Drawn.KNOWN))
    return sampled / np.maximum(size - known, 1)


def either(chance: Floats, other: Floats) -> Floats:
    """The chance of being taken by one of two independent draws."""
    return chance + other - chance * other


def stands_for(chance: Floats) -> Floats:
    """w = 1/π − 1. It is never quite 0, so that a cell that was asked in full speaks for a row left unanswered."""
    return 1 / np.maximum(chance, 1e-9) - 1 + 1e-9


def most_worth(new: Ints, cell: Ints, answers: Answers, size: Ints) -> Floats:
    """An earlier audit's labels say nothing of the rows that it never had: `new`. `cell` is by row.

    Where those are the share q of a cell's unlabeled rows and k of them were asked, its labels are worth at most
    k / q². One more is spread over the block's bands, so that a handful of new rows costs nothing.
    """
    asked = answers.among(new)
    rows, answered, answered_new, sampled_new = (
        np.bincount(cell[each], minlength=size.size).reshape(size.shape)
        for each in (new, answers.rows, answers.rows[asked], answers.rows[asked & (answers.drawn != Drawn.KNOWN)])
    )
    share = (rows - answered_new) / np.maximum(size - answered, 1)
    return (sampled_new + 1 / size.shape[-1]) / np.maximum(share, 1e-9) ** 2
