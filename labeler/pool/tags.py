"""Groups that overlap. Each tag splits the pool in two: the rows that lack it, and those that have it."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from labeler.errors import InputError
from labeler.pool.groups import Groups
from labeler.printable import listing, quoted
from labeler.stats.arrays import Bools
from labeler.tables import limits, values
from labeler.tables.table import Table

# A row has a tag when at least this share of its raters said so.
_LEAST_SHARE = 0.5
_QUOTED_TAG = r"""(?:"[^"]*"|'[^']*')"""


def read_tags(table: Table, columns: Sequence[str]) -> tuple[Groups, ...]:
    has: dict[str, Bools] = {}
    names: dict[str, str] = {}
    blanks: dict[str, int] = {}
    for column in columns:
        tags, blanks[column] = _tags_of(table, column)
        for name, rows in tags.items():
            key = values.value_key(name)
            has[key] = has[key] | rows if key in has else rows
            names.setdefault(key, name)
    _check_count(len(has), columns)
    splitting = [key for key in sorted(has) if 0 < has[key].sum() < len(has[key])]
    if not splitting:
        raise InputError(f"No tag in {listing(columns)} is on some rows and not on others. Check --tags.")
    notes = [f"Rows with no tag: {np.count_nonzero(~np.any(list(has.values()), axis=0)):,}."]
    notes += [
        f"Blank in {quoted(column)}, and so read as not having that tag: {count:,}."
        for column, count in blanks.items()
        if count
    ]
    if idle := [names[key] for key in has if key not in splitting]:
        notes.append(f"On every row or on none, and so not compared: {listing(idle)}.")
    return tuple(
        Groups((f"not {names[key]}", names[key]), has[key].astype(np.int8), tuple(notes) if key == splitting[0] else ())
        for key in splitting
    )


def _tags_of(table: Table, column: str) -> tuple[dict[str, Bools], int]:
    """With the number of blanks in a tag's own column. In a list, a blank says that the row has no tag."""
    codes, spellings = values.distinct(table.text(column))
    given = [key for key in map(values.value_key, spellings[:1000]) if key not in values.MISSING]
    if all(key in values.YES_NO or re.fullmatch(rf"{values.NUMBER}%?", key.replace(",", ".")) for key in given):
        share = values.numbers(table, column, blanks=True)
        remedy = "A tag's own column holds 0 or 1, or a share. For numbered groups, use --group."
        table.refuse(column, (share < 0) | (share > 1), "needs a share from 0 to 1", remedy)
        return {column: share >= _LEAST_SHARE}, int(np.isnan(share).sum())
    listed = [_listed(spelling) for spelling in spellings]
    tags = Counter(tag for each in listed for tag in each)
    _check_count(len(set(map(values.value_key, tags))), [column])
    return {tag: np.array([tag in each for each in listed])[codes] for tag, _ in tags.most_common()}, 0


def _listed(cell: str) -> list[str]:
    return [part.strip() for part in _parts(cell.strip()) if values.value_key(part) not in values.MISSING]


def _parts(cell: str) -> list[str]:
    """Of `a;b`, `a|b`, `a, b`, or a list as JSON, Python or PostgreSQL writes it."""
    if cell.startswith("["):
        with suppress(ValueError):
            return [str(part) for part in json.loads(cell)]
    if re.fullmatch(r"""\[.*\]|\{.*\}|\((['"].*)?\)""", cell, re.DOTALL):
        cell = cell[1:-1].strip()
        if re.fullmatch(rf"({_QUOTED_TAG}[,\s]*)+", cell):
            return [tag[1:-1] for tag in re.findall(_QUOTED_TAG, cell)]
        return [part.strip().strip('"') for part in re.split("[;|,]", cell)]
    return re.split("[;|]" if re.search("[;|]", cell) else ",", cell)


def _check_count(count: int, columns: Sequence[str]) -> None:
    if count > limits.GROUPS:
        raise InputError(
            f"--tags {', '.join(map(quoted, columns))} has {count:,} tags, and the limit is {limits.GROUPS}.\n"
            "Check that it is the right column, or merge rare tags."
        )
