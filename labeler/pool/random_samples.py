"""Labels that somebody declares to be a random sample."""

from labeler.errors import InputError
from labeler.stats.arrays import Ints
from labeler.stats.question import Question
from labeler.stats.sample.randomness import why_not_random


def refuse_unless_random(question: Question, rows: Ints, labels: Ints, remedy: str) -> None:
    if why := why_not_random(question.cells, rows, question.truth(rows, labels)):
        raise InputError(f"The {len(rows):,} labeled rows cannot be a random sample: {why}.\n{remedy}")
