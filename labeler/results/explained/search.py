"""The columns and words where errors gather. The search reads only labeled rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from labeler.results.explained.breakdown import breakdown
from labeler.results.explained.column import Column, Rule
from labeler.results.explained.followed import Followed
from labeler.results.explained.giveaways import is_giveaway
from labeler.results.explanation import Finding, Search
from labeler.stats.arrays import Bools, Ints
from labeler.stats.gathering import Excess, excess
from labeler.stats.metrics import METRICS, Confusion
from labeler.stats.posteriors.estimate import Estimate
from labeler.stats.sample.answers import Basis
from labeler.stats.settings import SETTINGS
from labeler.tables.table import Table

# The chance of any finding where there is nothing to find.
FALSE_ALARMS = 0.02
_MOST_FINDINGS = 3
_MOST_LABELS = 4000  # a random part of any more is searched
_SAME_ROWS = 0.5  # a slice with this share of its errors in a stronger one is the same finding


class Suspect(NamedTuple):
    column: str
    rule: Rule
    among: str
    labels: int
    errors: int
    expected: float
    chance: float


def _searched(estimate: Estimate) -> Ints:
    """Places among the answered rows: people's labels, but not of rows that somebody chose, who may choose errors."""
    sample, answers, used = estimate.told.counts.sample, estimate.answers, np.flatnonzero(estimate.told.used)
    unchosen = (sample.stands_for > 0) | (sample.unknown.ravel()[sample.cell] == 0)
    places = used[unchosen & (answers.labeled & (answers.basis != Basis.JUDGE))[used]]
    return np.sort(np.random.RandomState(0).permutation(places)[:_MOST_LABELS])


def searched_rows(followed: Followed) -> Ints:
    return followed.whole.answers.rows[_searched(followed.whole)]


@dataclass(frozen=True, eq=False)
class Suspects:
    followed: Followed
    labels: int
    columns: tuple[str, ...]
    tried: int
    found: tuple[Suspect, ...]

    @classmethod
    def among(cls, followed: Followed, labeled: Table) -> "Suspects":
        """`labeled` holds every column of the `searched_rows`."""
        estimate, places = followed.whole, _searched(followed.whole)
        tried = list(_candidates(followed, labeled, places)) if len(places) else []
        if not tried:
            return cls(followed, len(places), (), 0, ())
        member = np.array([holds for *_, holds in tried])
        error, tests = _tests(estimate, places, member)
        ranked = sorted(  # what the score does not foresee comes first
            (test > 0, -each.strength[at], at, test)
            for test, (_, each) in enumerate(tests)
            for at in np.flatnonzero(each.chance * len(tests) <= FALSE_ALARMS)
        )
        found: list[Suspect] = []
        told = np.zeros(len(places), bool)
        for *_, at, test in ranked:
            (column, rule, _), (among, each) = tried[at], tests[test]
            is_new = rule.kind == "word" or column not in (other.column for other in found)
            if len(found) < _MOST_FINDINGS and is_new and told[member[at] & error].mean() < _SAME_ROWS:
                counts = int(each.labels[at]), int(each.errors[at]), float(each.expected[at])
                found.append(Suspect(column, rule, among, *counts, float(each.chance[at] * len(tests))))
                told |= member[at]
        return cls(followed, len(places), tuple(dict.fromkeys(name for name, *_ in tried)), len(tried), tuple(found))

    def measured(self, pool: Table) -> Search:
        """`pool` holds every row of the columns that were found."""
        columns, findings = {name: Column(name, pool.text(name)) for name in pool.cells.columns}, []
        for column, rule, *evidence in self.found:
            if (inside := rule.holds(columns[column])).any():
                sliced = breakdown(self.followed, column, (rule.name, "the rest"), (~inside).astype(int), self.tried)
                findings.append(Finding(column, rule.kind, rule.name, *evidence, sliced))  # type: ignore[call-arg, arg-type]
        return Search(self.labels, self.columns, self.tried, tuple(findings))


def _candidates(followed: Followed, labeled: Table, places: Ints) -> Iterator[tuple[str, Rule, Bools]]:
    plan, least = followed.desk.ledger.plan, SETTINGS.least_labels
    taken = {plan.id, *plan.group, *plan.tags, *plan.helper}
    taken |= {
        name for each in followed.desk.models.values() if not each.source for name in (each.score, each.prediction)
    }
    for name in labeled.cells.columns:
        column = Column(name, labeled.text(name))
        if name in taken or is_giveaway(column, followed.whole, places):
            continue
        rules = column.ranges() if column.is_quantity else column.common_values(least)
        slices: list[tuple[Rule, Bools]] = [(rule, rule.holds(column)) for rule in rules]
        if name in plan.show and not column.is_quantity:
            slices += column.common_words(least).items()
        seen = set()
        for rule, holds in slices:
            if least <= holds.sum() <= len(holds) - least and holds.tobytes() not in seen:
                seen.add(holds.tobytes())
                yield name, rule, holds


def _tests(estimate: Estimate, places: Ints, member: Bools) -> tuple[Bools, list[tuple[str, Excess]]]:
    """Against rows with like scores, which finds where the score misleads; and against the group, in each metric."""
    weight = np.zeros(len(estimate.cell))
    weight[estimate.told.used] = estimate.told.counts.sample.weights
    weight, cell, truth = weight[places], estimate.cell[places], estimate.truth[places] == 1
    group, side, _ = np.unravel_index(cell, estimate.size.shape)
    yes = side == 1
    error, confusion = (
        truth != yes,
        Confusion(*np.array([truth & yes, ~truth & yes, truth & ~yes, ~truth & ~yes], float)),
    )
    tests = [("rows", excess(member, error, cell, weight))]
    for metric in map(METRICS.__getitem__, estimate.question.goal.metrics):
        if (counted := metric.fraction(confusion)[1] > 0).any():
            tests.append((metric.among, excess(member[:, counted], error[counted], group[counted], weight[counted])))
    return error, tests
