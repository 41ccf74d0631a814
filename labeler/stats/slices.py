"""Rates and gaps within slices of the pool, at which no label was aimed.

A slice's rows may differ from the rest in just the way that BC's curves leave out. So here the guard is BB's whole
interval, and BC's mean is kept within a standard deviation of BB's median.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.intervals import HIGH, LOW, MEAN, equal_tailed, hull
from labeler.stats.metrics import METRICS, Tally, rates
from labeler.stats.posteriors.estimate import Estimate, Fit, Statistic, defined_draws
from labeler.stats.question import Question
from labeler.stats.sample.cells import Cells
from labeler.stats.settings import SETTINGS
from labeler.stats.survey import Survey


@dataclass(frozen=True, eq=False)
class Sliced:
    """An estimate whose groups are [slice, group]. Group 0 is the reference, and bounds end in [slice, group]."""

    estimate: Estimate
    slices: int
    groups: int

    @classmethod
    def of(cls, survey: Survey, whole: Estimate, codes: Ints, slices: int, chosen: Sequence[int] = ()) -> "Sliced":
        """`chosen` lists the whole's groups to keep apart, the reference first. The others become one last group."""
        question, cells = whole.question, whole.question.cells
        place = np.full(len(whole.size), len(chosen))
        place[list(chosen)] = np.arange(len(chosen))
        groups = int(place.max()) + 1
        group = codes * groups + place[cells.group_of()]
        cut = Cells.cut(group, slices * groups, cells.side_of(), [cells.odds_of(whole.blend)])
        goal = replace(question.goal, reference=0, others=())
        return cls(survey.estimate(Question(cut, goal, question.yes)), slices, groups)

    @property
    def rows(self) -> Ints:
        return self.estimate.size.reshape(self.slices, self.groups, -1).sum(axis=-1)

    @property
    def labels(self) -> Ints:
        labeled = self.estimate.by_block(self.estimate.answers.counts_as_labeled)
        return labeled.reshape(self.slices, self.groups, -1).sum(axis=-1)

    def lacks_labels(self, metric: str) -> Bools:
        return (self.labels < np.minimum(self.rows, SETTINGS.least_labels)) & (metric != "selection")

    def rates(self, metric: str, z: float) -> Floats:
        bounds = self._bounds(lambda tally: rates(metric, tally), z, self._fits(np.ones(self.groups, bool)))
        return np.clip(bounds, 0, 1).reshape(3, self.slices, self.groups)

    def gaps(self, metric: str, z: float) -> Floats:
        def gap(tally: Tally) -> Floats:
            rate = rates(metric, tally).reshape(self.slices, self.groups, -1)
            return (rate - rate[:, :1]).reshape(self.slices * self.groups, -1)

        bounds = self._bounds(gap, z, self._fits(np.arange(self.groups) > 0))
        return np.clip(bounds, -1, 1).reshape(3, self.slices, self.groups)

    def mix_and_treatment(self, metric: str, z: float) -> Floats:
        """[(mean, low, high), (mix, treatment), group]"""

        def parts(tally: Tally) -> Floats:
            fraction = np.array(METRICS[metric].fraction(tally.confusion()))
            return split_gap(*fraction.reshape(2, self.slices, self.groups, -1)).reshape(2 * self.groups, -1)

        fits = [*self._fits(np.arange(self.groups) > 0), *self._fits(np.ones(self.groups, bool))[1:]]
        return self._bounds(parts, z, fits).reshape(3, 2, self.groups)

    def _fits(self, favored: Bools) -> list[Fit]:
        """As told; with the model right on the favored groups' rows that have no label, and on no other; the reverse.

        Every metric moves one way with the model's right answers, so these are its extremes.
        """
        estimate = self.estimate
        if not estimate.unlabeled.any():
            return [estimate.told]
        group, side, _ = np.unravel_index(estimate.cell, estimate.size.shape)
        positive = favored[group % self.groups] == side
        return [estimate.told, estimate.falling(positive), estimate.falling(~positive)]

    def _bounds(self, statistic: Statistic, z: float, fits: Sequence[Fit]) -> Floats:
        scope = self.estimate.question.goal.scope
        draws = [defined_draws(posterior, statistic, scope) for fit in fits for posterior in (fit.bc, fit.bb)]
        bounds, near = hull(*(equal_tailed(each, z) for each in draws)), equal_tailed(draws[1], 1)
        bounds[MEAN] = np.where(np.isnan(near[MEAN]), bounds[MEAN], np.clip(bounds[MEAN], near[LOW], near[HIGH]))
        bounds[MEAN] = np.clip(bounds[MEAN], bounds[LOW], bounds[HIGH])
        return bounds


def split_gap(part: Floats, whole: Floats) -> Floats:
    """Each group's gap to group 0 as mix + treatment (Kitagawa, 1955), from a metric's fraction: [slice, group, ...].

    Treatment is Σ w·(r − r₀) over the slices, with the group's own shares w. A slice that group 0 lacks counts as mix.
    """
    rate, total = part / np.where(whole > 0, whole, np.nan), np.where(whole.any(axis=0), whole.sum(axis=0), np.nan)
    overall = part.sum(axis=0) / total
    gap = overall - overall[:1]
    treatment = np.nansum(whole * (rate - rate[:, :1]), axis=0) / total
    return np.array([gap - treatment, np.where(np.isnan(gap), np.nan, treatment)])
