"""One protected attribute: from categories, from numbers cut into bands, or from a 0/1 column for each value."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from labeler.errors import InputError
from labeler.pool.unknown import MISSING as MISSING
from labeler.pool.unknown import NONE_OF_THESE
from labeler.printable import listing, quoted
from labeler.stats.arrays import Ints
from labeler.tables import limits, values
from labeler.tables.table import Table

ATTRIBUTE_NAME = re.compile(r"group|race|sex|gender|ethnic|(?<![a-z])age|language|region", re.IGNORECASE)
# A column with more different numbers than this is taken for a quantity, such as age, and not for codes.
_MOST_CODES = 12
_JOINED_WORDS = re.compile(r"(?<=[^\W\d_])[-_](?=[^\W\d_])")
_SHORT_FOR = {"f": "female", "m": "male"}


class Attribute(NamedTuple):
    names: list[str]
    codes: Ints  # [row]
    notes: list[str]


def attributes(table: Table, columns: Sequence[str], bands: Mapping[str, str]) -> list[Attribute]:
    """One for each column, but a single one for 0/1 columns of which no row has two."""
    if stray := [column for column in bands if column not in columns]:
        raise InputError(f"--bands cuts {listing(stray)}, which is no --group. Give it as --group too.")
    found = {
        column: _banded(table, column, bands[column]) if column in bands else _unbanded(table, column)
        for column in columns
    }
    flags = [column for column in columns if set(map(values.value_key, found[column].names)) <= values.YES_NO.keys()]
    if len(flags) > 1:
        marked = np.array([values.yes_or_no(table.text(column)) == 1 for column in flags])
        if marked.sum(axis=0).max() == 1:
            found = {column: found[column] for column in columns if column not in flags[1:]}
            codes = np.where(marked.any(axis=0), marked.argmax(axis=0), len(flags))
            note = f"No row has two of {listing(flags)}, so each of these columns is one group."
            found[flags[0]] = _in_use([*flags, NONE_OF_THESE], codes, [note])
    return list(found.values())


def needs_bands(table: Table, column: str) -> bool:
    distinct = table.text(column).drop_duplicates().head(1000).tolist()
    numbers = {key for key in map(values.value_key, distinct) if re.fullmatch(values.NUMBER, key.replace(",", "."))}
    return len(numbers) > _MOST_CODES


def _unbanded(table: Table, column: str) -> Attribute:
    if needs_bands(table, column):
        raise InputError(
            f"--group {quoted(column)} holds many different numbers, and each would be a group of its own.\n"
            f"Cut it, as in --bands {quoted(f'{column}=25,50')}, or if they are codes give "
            f"--bands {quoted(f'{column}=each')}."
        )
    return _categories(table, column)


def _banded(table: Table, column: str, typed: str) -> Attribute:
    if typed.strip() == "each":
        return _categories(table, column)
    words = [word.strip() for word in typed.split(",")]
    cuts = [float(word) for word in words if re.fullmatch(values.NUMBER, word)]
    if len(cuts) < len(words) or any(low >= high for low, high in pairwise(cuts)):
        raise InputError(f"--bands needs rising numbers, such as {quoted(f'{column}=25,50')}, not {quoted(typed)}.")
    check_count(len(cuts) + 1, [column])
    numbers = values.numbers(table, column, blanks=True)
    between = [f"{low} to under {high}" for low, high in pairwise(words)]
    names = [f"under {words[0]}", *between, f"{words[-1]} and over", MISSING]
    blank = np.isnan(numbers)
    codes = np.where(blank, len(names) - 1, np.searchsorted(cuts, numbers, side="right"))
    return _in_use(names, codes, [_missing_note(column, blank.sum())] if blank.any() else [])


def _categories(table: Table, column: str) -> Attribute:
    """The spellings of one value are one group, named by the most common."""
    codes, spellings = values.distinct(table.text(column))
    if len(spellings) > 20 * limits.GROUPS:  # far too many to be spellings of a few
        check_count(len(spellings), [column])
    counts, keys = np.bincount(codes), _group_keys(spellings)
    merged: dict[str, list[int]] = {}
    for index in sorted(range(len(spellings)), key=lambda index: (-counts[index], spellings[index])):
        merged.setdefault(keys[index], []).append(index)
    check_count(len(merged), [column])
    names, notes, recode = [], [], np.zeros(len(spellings), np.intp)
    for code, (key, members) in enumerate(merged.items()):
        recode[members] = code
        names.append(MISSING if key == MISSING else spellings[members[0]].strip())
        if key == MISSING:
            notes.append(_missing_note(column, counts[members].sum()))
        elif len(members) > 1:
            variants = ", ".join(repr(spellings[index][:60]) for index in members[:8])
            notes.append(f"In {quoted(column)}, merged the spellings {variants} into one group.")
    return Attribute(names, recode[codes], notes)


def _group_keys(spellings: Sequence[str]) -> list[str]:
    keys = [_JOINED_WORDS.sub(" ", values.value_key(spelling)) or MISSING for spelling in spellings]
    return [_SHORT_FOR[key] if _SHORT_FOR.get(key) in keys else key for key in keys]


def _in_use(names: list[str], codes: Ints, notes: list[str]) -> Attribute:
    used, codes = np.unique(codes, return_inverse=True)
    return Attribute([names[code] for code in used], codes, notes)


def _missing_note(column: str, rows: int) -> str:
    return f"Rows with no {quoted(column)}: {rows:,}. They form the group {MISSING}."


def check_count(count: int, columns: Sequence[str]) -> None:
    if count > limits.GROUPS:
        raise InputError(
            f"--group {listing(columns)} has {count:,} different values, and the limit is {limits.GROUPS} groups.\n"
            "Check that it is the right column, or merge its values into a few."
        )
