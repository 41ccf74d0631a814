"""From the protected attributes to named groups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeler.errors import InputError
from labeler.printable import listing, quoted
from labeler.stats.arrays import Ints
from labeler.tables import limits
from labeler.tables.table import Table, spelling_key

MISSING = "(missing)"


@dataclass(frozen=True, eq=False)
class Groups:
    names: tuple[str, ...]  # sorted
    codes: Ints  # [row]
    notes: tuple[str, ...]

    @classmethod
    def read(cls, table: Table, columns: Sequence[str]) -> "Groups":
        names, codes, notes = _one_attribute(table, columns[0])
        for column in columns[1:]:
            more_names, more_codes, more_notes = _one_attribute(table, column)
            pairs, codes = np.unique(codes * len(more_names) + more_codes, return_inverse=True)
            names = [f"{names[pair // len(more_names)]} & {more_names[pair % len(more_names)]}" for pair in pairs]
            notes += more_notes
            _check_count(len(names), columns)
        if len(names) < 2:
            raise InputError(f"Every row is in the group {listing(names)}. A gap needs two: check --group.")
        if len(set(names)) < len(names):
            raise InputError(
                f"Values of {listing(columns)} hold ' & ', so two intersections get one name. Rename them."
            )
        order = np.argsort(names, kind="stable")
        return cls(tuple(names[index] for index in order), np.argsort(order)[codes], tuple(notes))

    def reference(self, asked: str | None) -> str:
        """The group asked for, however it is spelled, or else the largest one that has a name."""
        if asked is None:
            sizes = np.bincount(self.codes)
            return self.names[max(range(len(sizes)), key=lambda code: (MISSING not in self.names[code], sizes[code]))]
        for key in (spelling_key, _parts):
            if len(matches := [name for name in self.names if key(name) == key(asked)]) == 1:
                return matches[0]
        raise InputError(f"--reference {quoted(asked)} is not a group.\nChoose from {listing(self.names, 64)}.")


def _parts(name: str) -> list[str]:
    return [spelling_key(part) for part in re.split("[&,/|+×]", name)]


def _one_attribute(table: Table, column: str) -> tuple[list[str], Ints, list[str]]:
    """Spellings that differ only in case, spacing or a final period are one group, named by the most common."""
    codes, distinct = table.text(column).factorize()
    if len(distinct) > 20 * limits.GROUPS:  # far too many to be spellings of a few
        _check_count(len(distinct), [column])
    spellings = [str(spelling) for spelling in distinct]
    counts = np.bincount(codes)
    merged: dict[str, list[int]] = {}
    for index in sorted(range(len(spellings)), key=lambda index: (-counts[index], spellings[index])):
        merged.setdefault(spelling_key(spellings[index]).removesuffix(".") or MISSING, []).append(index)
    _check_count(len(merged), [column])
    names, notes, recode = [], [], np.zeros(len(spellings), np.intp)
    for code, (key, members) in enumerate(merged.items()):
        recode[members] = code
        names.append(MISSING if key == MISSING else spellings[members[0]].strip())
        if key == MISSING:
            notes.append(f"Rows with no {quoted(column)}: {counts[members].sum():,}. They form the group {MISSING}.")
        elif len(members) > 1:
            variants = ", ".join(repr(spellings[index][:60]) for index in members[:8])
            notes.append(f"In {quoted(column)}, merged the spellings {variants} into one group.")
    return names, recode[codes], notes


def _check_count(count: int, columns: Sequence[str]) -> None:
    if count > limits.GROUPS:
        raise InputError(
            f"--group {listing(columns)} has {count:,} different values, and the limit is {limits.GROUPS} groups.\n"
            "Check that it is the right column, or put its values into a few bands."
        )
