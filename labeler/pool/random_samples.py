"""Labels that somebody declares to be a random sample."""

import numpy as np

from labeler.errors import InputError
from labeler.stats.arrays import Ints
from labeler.stats.question import Question
from labeler.stats.sample.answers import NONE
from labeler.stats.sample.randomness import why_not_random


def refuse_unless_random(question: Question, rows: Ints, labels: Ints, remedy: str) -> None:
    truth = np.where(labels == NONE, np.nan, question.truth(rows, labels))
    if why := why_not_random(question.cells, rows, truth):
        raise InputError(f"The {len(rows):,} labeled rows cannot be a random sample: {why}.\n{remedy}")
