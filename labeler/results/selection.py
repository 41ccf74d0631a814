"""Who the model selects: each category's rate of the favorable outcome, and its ratio to the highest one's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

from labeler.plan import Plan
from labeler.pool.goal import MIN_ROWS
from labeler.pool.unknown import NONE_OF_THESE, is_known

_AND = " & "


@dataclass(frozen=True)
class Category:
    name: str
    rows: int
    selected: int  # rows with the favorable outcome
    rate: float
    impact_ratio: float | None  # its rate over the highest category's; None if that is 0
    too_small: bool  # it is shown, but sets no highest rate


@dataclass(frozen=True)
class Breakdown:
    by: tuple[str, ...]  # one attribute, one tag, or all the attributes for their intersections
    categories: tuple[Category, ...]  # the known ones, highest rate first
    highest: str | None
    unknown: int  # rows that are in no category, since an attribute of theirs is not known


@dataclass(frozen=True)
class Selection:
    favorable: str  # the prediction that counts as selected: yes or no
    breakdowns: tuple[Breakdown, ...]
    left_out: int  # rows of the file that are no part of the audit


class Decided(NamedTuple):
    """One of the audit's groups."""

    name: str
    rows: int
    yes: int
    too_small: bool


def selection_of(plan: Plan, groups: Sequence[Decided], left_out: int) -> Selection:
    """With tags, the groups come in pairs: the rows that lack one, and those that have it."""
    favorable = "no" if plan.yes_is == "bad" else "yes"
    least = (plan.min_rows or MIN_ROWS) if any(group.too_small for group in groups) else 0

    def breakdown(by: Sequence[str], members: Sequence[Decided], names: Sequence[str]) -> Breakdown:
        rows: Counter[str] = Counter()
        selected: Counter[str] = Counter()
        for group, name in zip(members, names, strict=True):
            if plan.tags or is_known(name):
                rows[name] += group.rows
                selected[name] += group.yes if favorable == "yes" else group.rows - group.yes
        unknown = sum(group.rows for group in members) - rows.total()
        return Breakdown(tuple(by), *_against_the_highest(rows, selected, least), unknown)

    if plan.tags:
        pairs = zip(groups[::2], groups[1::2], strict=True)
        found = [breakdown([has.name], [lacks, has], [lacks.name, has.name]) for lacks, has in pairs]
    else:
        names = [group.name for group in groups]
        found = [breakdown(by, groups, values) for by, values in _attributes(plan.group, names)]
        found.append(breakdown(plan.group, groups, names))
    return Selection(favorable, tuple(found), left_out)


def _against_the_highest(
    rows: Counter[str], selected: Counter[str], least: int
) -> tuple[tuple[Category, ...], str | None]:
    rates = {name: selected[name] / rows[name] for name in rows}
    ranked = sorted(rates, key=lambda name: (-rates[name], -rows[name], name))
    highest = next((name for name in ranked if rows[name] >= least), next(iter(ranked), None))
    top = 0 if highest is None else rates[highest]
    categories = (
        Category(name, rows[name], selected[name], rates[name], rates[name] / top if top else None, rows[name] < least)
        for name in ranked
    )
    return tuple(categories), highest


def _attributes(columns: Sequence[str], names: Sequence[str]) -> list[tuple[list[str], list[str]]]:
    """Each attribute's columns, and its value in each intersection. None, unless the names can be taken apart."""
    pieces = {piece for name in names for piece in name.split(_AND)}
    # 0/1 columns of which no row has two are one attribute, whose values are their names.
    flags = [column for column in columns if column in pieces]
    if len(flags) + (NONE_OF_THESE in pieces) < 2:
        flags = []
    by = [flags if column in flags else [column] for column in columns if column not in flags[1:]]
    if len(by) < 2:
        return []
    ways = [_splits(name, len(by)) for name in names]
    plain = {part for each in ways if len(each) == 1 for part in enumerate(each[0])}
    chosen = []
    for each in ways:  # a value may itself hold " & ", and then the other groups' values show where to cut
        fits = [len(plain.intersection(enumerate(way))) for way in each]
        if not fits or fits.count(max(fits)) > 1:
            return []
        chosen.append(each[fits.index(max(fits))])
    return [(own, [values[at] for values in chosen]) for at, own in enumerate(by)]


def _splits(name: str, count: int) -> list[list[str]]:
    pieces = name.split(_AND)
    return [
        [_AND.join(pieces[start:stop]) for start, stop in pairwise((0, *cuts, len(pieces)))]
        for cuts in combinations(range(1, len(pieces)), count - 1)
    ]
