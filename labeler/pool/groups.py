"""From the protected attributes to named groups."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from labeler.errors import InputError
from labeler.pool.attributes import attributes, check_count
from labeler.pool.unknown import is_known
from labeler.printable import listing, quoted
from labeler.stats.arrays import Ints
from labeler.tables import values
from labeler.tables.keys import spelling_key
from labeler.tables.table import Table


@dataclass(frozen=True, eq=False)
class Groups:
    names: tuple[str, ...]  # sorted; for a tag, the rows that lack it come first
    codes: Ints  # [row]
    notes: tuple[str, ...]

    @classmethod
    def read(cls, table: Table, columns: Sequence[str], bands: Mapping[str, str]) -> "Groups":
        """`bands` holds the cuts of some of the columns, as they were typed."""
        (names, codes, notes), *others = attributes(table, columns, bands)
        for other in others:
            count = len(other.names)
            pairs, codes = np.unique(codes * count + other.codes, return_inverse=True)
            names = [f"{names[pair // count]} & {other.names[pair % count]}" for pair in pairs]
            notes += other.notes
            check_count(len(names), columns)
        if len(names) < 2:
            raise InputError(f"Every row is in the group {listing(names)}. A gap needs two: check --group.")
        if len(set(names)) < len(names):
            raise InputError(
                f"Values of {listing(columns)} hold ' & ', so two intersections get one name. Rename them."
            )
        order = np.argsort(names, kind="stable")
        return cls(tuple(names[index] for index in order), np.argsort(order)[codes], tuple(notes))

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    def reference(self, asked: str | None) -> str:
        """The group asked for, however it is spelled, or else the largest one that is known."""
        if asked is None:
            sizes = self.sizes
            return self.names[max(range(len(sizes)), key=lambda code: (is_known(self.names[code]), sizes[code]))]
        for key in (spelling_key, values.value_key, _parts):
            if len(matches := [name for name in self.names if key(name) == key(asked)]) == 1:
                return matches[0]
        raise InputError(f"--reference {quoted(asked)} is not a group.\nChoose from {listing(self.names, 64)}.")


def _parts(name: str) -> list[str]:
    return [values.value_key(part) for part in re.split("[&,/|+×]", name)]
