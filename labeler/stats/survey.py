"""One audit's statistics: answers go in, and each question's estimate and standing come out."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from labeler.stats.arrays import Floats, Ints
from labeler.stats.policy.stopping import Standing
from labeler.stats.posteriors.bc import Curves, prior_curves
from labeler.stats.posteriors.estimate import Estimate
from labeler.stats.question import Question
from labeler.stats.sample import chances
from labeler.stats.sample.answers import Answers, Entry
from labeler.stats.sample.cells import Cells
from labeler.stats.sample.order import Queues
from labeler.stats.standard import Standard


class Survey:
    """Every figure depends only on `answers`, `standard` and the questions. The rest is kept to be quick."""

    def __init__(self, order: Ints, questions: Sequence[Question], carried: Floats | None = None) -> None:
        """`carried` is each row's chance in an earlier audit."""
        self.order, self.carried = order, carried
        self._new = None if carried is None else np.flatnonzero(carried == 0)
        self._priors: dict[tuple[Cells, int], Curves] = {}
        self._queues: dict[tuple[Cells, int], Queues] = {}
        self.questions, self.standard = tuple(questions), Standard()
        self._take(Answers.none())

    def record(self, entries: Mapping[int, Entry | None], standard: Standard) -> None:
        """Set or replace what counts for these rows. None takes an answer back."""
        self.standard = standard
        self._take(self.answers.updated(entries))

    def put(self, questions: Sequence[Question]) -> None:
        """The questions from now on. Each earlier one keeps its number and its cells."""
        self.questions = tuple(questions)
        self._take(self.answers)

    def given(self, answers: Answers) -> "Survey":
        """The same survey with other answers, which later ones do not change."""
        other = Survey(self.order, self.questions, self.carried)
        other._priors, other._queues, other.standard = self._priors, self._queues, self.standard
        other._take(answers)
        return other

    def _take(self, answers: Answers) -> None:
        self.answers = answers
        self._estimates: dict[int, Estimate] = {}
        self._standings: dict[int, Standing] = {}
        self._reaches = chances.reaches(answers, [question.cells for question in self.questions])
        self._picked = self.picked_chances(answers.rows)

    def picked_chances(self, rows: Ints) -> Floats:
        return chances.picked_chances(rows, self._reaches, [each.cells for each in self.questions], self.carried)

    def estimate(self, question: Question) -> Estimate:
        """For any question, also one that no row was picked for."""
        prior = partial(prior_curves, question.cells)
        return Estimate(question, self.answers, self._picked, self.standard, prior, self._new)

    def estimate_of(self, number: int) -> Estimate:
        if number not in self._estimates:
            question = self.questions[number]
            prior = partial(self._prior, question.cells)
            self._estimates[number] = Estimate(question, self.answers, self._picked, self.standard, prior, self._new)
        return self._estimates[number]

    def standing(self, number: int) -> Standing:
        if number not in self._standings:
            estimate = self.estimate_of(number)
            cells, blend = estimate.question.cells, estimate.blend
            if (cells, blend) not in self._queues:
                self._queues[cells, blend] = Queues.of(self.order, cells.cell[blend], cells.size[blend].ravel())
            reach = self._reaches.get((number, blend))
            self._standings[number] = Standing(estimate, estimate.question.goal, self._queues[cells, blend], reach)
        return self._standings[number]

    def _prior(self, cells: Cells, blend: int) -> Curves:
        if (cells, blend) not in self._priors:
            self._priors[cells, blend] = prior_curves(cells, blend)
        return self._priors[cells, blend]
