"""One question's answer, from the rows, their labels and their chances: BC, guarded by BB."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.goal import Goal
from labeler.stats.intervals import HIGH, LOW, MEAN, equal_tailed, guarded, hull, joint_z
from labeler.stats.metrics import Tally, rates
from labeler.stats.posteriors.bb import beta_binomial
from labeler.stats.posteriors.bc import Calibrated, Curves, calibrated
from labeler.stats.posteriors.linear import Linear, variances
from labeler.stats.posteriors.mistakes import FirstAnswers, Mistakes
from labeler.stats.posteriors.posterior import Posterior
from labeler.stats.question import Question
from labeler.stats.sample import chances
from labeler.stats.sample.answers import NONE, Answers, Basis, Drawn
from labeler.stats.sample.blends import trust
from labeler.stats.sample.counts import Counts, Sample
from labeler.stats.settings import SETTINGS
from labeler.stats.standard import Standard

# From a tally's draws to a figure's: [figure, draw].
Statistic = Callable[[Tally], Floats]
# Added to both rates of a ratio, so that 0 / 0 is 1 and anything else over 0 is vast.
_NEARLY_NONE = 1e-12


@dataclass(frozen=True, eq=False)
class Fit:
    """The posteriors, for one way that the rows without a label might fall."""

    used: Bools  # which of the answered rows are in its sample
    bc: Calibrated
    mistakes: Mistakes | None

    @property
    def counts(self) -> Counts:
        return self.bc.counts

    @cached_property
    def bb(self) -> Posterior:
        return beta_binomial(self.counts)

    def guarded(self, statistic: Statistic, scope: str, z: Floats) -> Floats:
        return guarded(defined_draws(self.bc, statistic, scope), defined_draws(self.bb, statistic, scope), z)


def defined_draws(posterior: Posterior, statistic: Statistic, scope: str) -> Floats:
    """A figure that the pool leaves undefined is not guessed for the population."""
    pool = statistic(posterior.draws("pool"))
    return pool if scope == "pool" else np.where(np.isnan(pool), np.nan, statistic(posterior.draws(scope)))


class Estimate:
    """Its methods take a goal, so that other metrics and groups than the question's can be asked for."""

    def __init__(
        self,
        question: Question,
        answers: Answers,
        picked: Floats,
        standard: Standard,
        prior: Callable[[int], Curves],
        new: Ints | None = None,
    ) -> None:
        """`picked` is each answered row's chance of a pick, and `prior` gives BC's for a blend.

        `new` is the rows that an earlier audit had no chance to ask.
        """
        self.question, self.answers, self.standard = question, answers, standard
        cells, self.truth = question.cells, question.truth(answers.rows, answers.label)
        sampled = answers.drawn != Drawn.KNOWN
        telling = sampled & answers.labeled
        self.trust = trust(cells.odds, cells.cell[:, answers.rows[telling]], self.truth[telling])
        self.blend = blend = int(self.trust.argmax())
        self.size, self.cell, self._prior = (
            cells.size[blend],
            cells.cell[blend, answers.rows].astype(np.intp),
            prior(blend),
        )
        self.random_share = chances.random_shares(answers, self.cell, self.size.ravel())
        self.chance = np.where(sampled, chances.either(picked, self.random_share[self.cell]), 1)
        self._stands_for = chances.stands_for(self.chance) * sampled
        self._most = np.inf if new is None else chances.most_worth(new, cells.cell[blend], answers, self.size)
        self.unlabeled = answers.basis >= Basis.TIED
        # In `told`, a tie is half a positive, and a row that nobody could tell is like an unasked one.
        self.told = self._fit(np.where(answers.labeled, self.truth, 0.5), answers.basis != Basis.UNTOLD)
        self._extremes: dict[bytes, Fit] = {}
        self._linear: dict[Goal, Linear] = {}

    def _sample(self, truth: Floats, used: Bools) -> Sample:
        odds = self.question.cells.odds[self.blend]
        return Sample(self.size, odds, self.cell[used], truth[used], self._stands_for[used], self._most)

    def _fit(self, truth: Floats, used: Bools) -> Fit:
        sample = self._sample(truth, used)
        face_value = calibrated(Counts(sample), self._prior)
        if not (self.doubted & used).any():
            return Fit(used, face_value, None)
        mistakes = Mistakes.fit(sample, self._first_answers(used), self._prior, face_value.curve.odds)
        return Fit(
            used, calibrated(Counts(replace(sample, truth=mistakes.truth), mistakes.doubt), self._prior), mistakes
        )

    @cached_property
    def doubted(self) -> Bools:
        basis = self.answers.basis
        return (basis == Basis.JUDGE) | ((basis == Basis.ANSWER) & self.standard.doubts_people)

    @cached_property
    def checked(self) -> Bools:
        return (self.answers.by != NONE) & np.isin(self.answers.basis, (Basis.SETTLED, Basis.TIED))

    @cached_property
    def _said(self) -> Ints:
        answers = self.answers
        return (2 * self.question.truth(answers.rows, answers.first) - 1).astype(int) * (answers.first != NONE)

    @property
    def part(self) -> Ints:
        """First answers split each cell in three parts: said to be negative, neither, and positive."""
        return 3 * self.cell + self._said + 1

    def _first_answers(self, used: Bools) -> FirstAnswers:
        answers, standard = self.answers.where(used), self.standard
        numbers, by = np.unique(answers.by, return_inverse=True)
        far_off = np.isin(numbers, list(standard.judges)) | (standard.name == "expert")
        error_rate = np.where(far_off, SETTINGS.miss_rate, SETTINGS.slip_rate)
        return FirstAnswers(self._said[used], by, self.checked[used], self.doubted[used], error_rate)

    def extremes(self, goal: Goal) -> list[Fit]:
        """With the rows that have no label all falling so as to lower each metric's gaps, and so as to raise them."""
        if not self.unlabeled.any():
            return []
        slopes = self.slopes(goal).reshape(len(goal.metrics), len(goal.others), -1).sum(axis=1)
        ways = [(sign * slope > 0)[self.cell // self.size.shape[-1]] for slope in slopes for sign in (-1, 1)]
        return list(map(self.falling, ways))

    def falling(self, way: Bools) -> Fit:
        """With each answered row that has no label taken to be positive or negative."""
        if (key := way.tobytes()) not in self._extremes:
            self._extremes[key] = self._fit(np.where(self.unlabeled, way, self.truth), np.ones(len(way), bool))
        return self._extremes[key]

    def linear(self, goal: Goal) -> Linear:
        if goal not in self._linear:
            self._linear[goal] = Linear.of(self.told.bc.mean, goal)
        return self._linear[goal]

    def slopes(self, goal: Goal) -> Floats:
        return self.linear(goal).slopes(goal, len(self.size))

    def z(self, goal: Goal) -> Floats:
        """How far each gap's interval reaches."""
        fixed = self.linear(goal).sampling_variance * (goal.scope == "population")
        return goal.z(np.sqrt(variances(self.slopes(goal), self.told.bc.covariance) + fixed))

    def bounds(self, statistic: Statistic, goal: Goal, z: Floats) -> Floats:
        """Guarded intervals that hold however the rows without a label fall."""
        return hull(*(fit.guarded(statistic, goal.scope, z) for fit in (self.told, *self.extremes(goal))))

    def gaps(self, goal: Goal) -> Floats:
        return self._possible(self.bounds(goal.differences, goal, self.z(goal)), goal)

    def told_gaps(self, goal: Goal) -> Floats:
        """Were the rows without a label like the others."""
        return self._possible(self.told.guarded(goal.differences, goal.scope, self.z(goal)), goal)

    def bb_gaps(self, goal: Goal) -> Floats:
        z, fits = self.z(goal), (self.told, *self.extremes(goal))
        return self._possible(
            hull(*(equal_tailed(defined_draws(fit.bb, goal.differences, goal.scope), z) for fit in fits)), goal
        )

    def _possible(self, gaps: Floats, goal: Goal) -> Floats:
        """A stretched interval may reach past what any rate could give. A change in a gap lies within ±2."""
        if self.size.shape[1] > 2:
            return np.clip(gaps, -2, 2)
        posteriors = [each for fit in (self.told, *self.extremes(goal)) for each in (fit.bc, fit.bb)]
        tallies = [Tally(*(part[[goal.reference]] for part in each.draws(goal.scope))) for each in posteriors]
        reference = np.array([np.hstack([rates(metric, tally)[0] for tally in tallies]) for metric in goal.metrics])
        least, most = (np.repeat(end.reduce(reference, axis=1), len(goal.others)) for end in (np.fmin, np.fmax))
        return np.clip(gaps, -most, 1 - least)

    def ratios(self, goal: Goal, gaps: Floats) -> Floats:
        """Each group's rate over the reference's. An end lies on the side of 1 on which the gap's lies of 0."""

        def ratio(tally: Tally) -> Floats:
            own, reference = (goal.compared(rate) + _NEARLY_NONE for rate in goal.pairs(tally))
            return own / reference

        bounds = np.maximum(self.bounds(ratio, goal, self.z(goal)), 0)
        gaps = np.where(goal.flipped, -gaps[[MEAN, HIGH, LOW]], gaps)
        reference = goal.compared(self.linear(goal).reference_rate) + _NEARLY_NONE
        plain = np.maximum(1 + gaps / reference, 0)
        bounds = np.where(np.sign(bounds - 1) == np.sign(gaps), bounds, plain)
        bounds[MEAN] = np.clip(plain[MEAN], bounds[LOW], bounds[HIGH])
        return np.where(bounds > _NEARLY_NONE**-0.5, np.inf, bounds)

    def group_rates(self, goal: Goal) -> Floats:
        """Each group's own rate of the goal's one metric, at the level for that rate alone."""
        [metric], z = goal.metrics, np.full(len(self.size), joint_z(goal.level))
        least = 0 if self.size.shape[1] == 2 else -1
        return np.clip(self.bounds(lambda tally: rates(metric, tally), goal, z), least, 1)

    def overall_accuracy(self) -> Floats:
        """Over the whole pool."""
        goal = self.question.goal

        def rate(tally: Tally) -> Floats:
            return rates("accuracy", Tally(*(each.sum(axis=0, keepdims=True) for each in tally)))

        sides = np.arange(self.size.shape[1])
        right = sides % 2 - (sides // 2 if len(sides) > 2 else 0.5)  # what a positive on each side does to it
        ways = [(sign * right > 0)[self.cell // self.size.shape[-1] % len(sides)] for sign in (-1, 1)]
        fits = [self.told, *(self.falling(way) for way in ways if self.unlabeled.any())]
        return hull(*(fit.guarded(rate, goal.scope, np.array([joint_z(goal.level)])) for fit in fits))

    def worse_than_chance(self) -> bool:
        """Whether the labels alone show that a group's rows are positive less often where the model says yes."""
        rows, tally = self.told.counts.rows, self.told.bb.draws("pool")
        both_sides = (rows > 0).all(axis=1)
        if not both_sides.any():
            return False
        share = tally.positives[both_sides] / rows[both_sides, :, np.newaxis]
        lift = rows[both_sides].sum(axis=1) @ (share[:, 1] - share[:, 0])
        return bool((lift < 0).mean() > (1 + self.question.goal.level) / 2)

    def by_score_alone(self) -> Counts:
        """The counts in the cells of the score without its helpers."""
        cells, sample = self.question.cells, self.told.counts.sample
        cell = cells.cell[0, self.answers.rows[self.told.used]].astype(np.intp)
        return Counts(replace(sample, size=cells.size[0], odds=cells.odds[0], cell=cell, most=np.inf))

    def as_given(self, labels: Ints) -> Counts:
        """The counts with these labels of the answered rows taken as true, leaving out the rows that have none."""
        given = labels != NONE
        return Counts(self._sample(self.question.truth(self.answers.rows, labels), given))

    def by_block(self, chosen: Bools) -> Ints:
        """How many of these answered rows are in each block: [group, side]."""
        return np.bincount(self.cell[chosen], minlength=self.size.size).reshape(self.size.shape).sum(axis=-1)
