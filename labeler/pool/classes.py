"""Columns of several classes: a model's predictions, and the labels that go with them."""

from collections.abc import Collection, Sequence

import numpy as np

from labeler.errors import InputError
from labeler.printable import listing, quoted
from labeler.stats.arrays import Floats
from labeler.tables import values
from labeler.tables.table import Table

MAX_CLASSES = 1000
# A model may well predict a class called `none`, so these alone mean an empty cell, unless the plan names them.
_BLANKS = tuple(blank for blank in values.MISSING if blank != "none")


def classes_of(table: Table, column: str, more: Sequence[str]) -> tuple[str, ...]:
    """The classes in a column of predictions, with `more`; none if it has only a yes and a no."""
    codes, spellings = values.distinct(table.text(column))
    commonest_first = [spellings[code] for code in np.argsort(-np.bincount(codes), kind="stable")]
    found: dict[str, str] = {}
    for spelling in (*commonest_first, *more):
        found.setdefault(values.value_key(spelling), spelling.strip())
    named = set(map(values.value_key, more)) - {""}
    keys = [key for key in found if key in named or key not in _BLANKS]
    if len(keys) <= 2 or all(key in values.YES_NO for key in keys) or any(_is_fraction(key) for key in keys):
        return ()
    if len(keys) > MAX_CLASSES:
        raise InputError(
            f"--prediction {quoted(column)} has {len(keys):,} different values, and the limit is {MAX_CLASSES:,} "
            "classes.\nFor generated answers, use --graded."
        )
    return tuple(key if key.isdigit() else found[key] for key in sorted(keys, key=_by_number_or_name))


def _is_fraction(key: str) -> bool:
    return "." in key and key.replace(".", "", 1).lstrip("-").isdigit()


def _by_number_or_name(key: str) -> tuple[bool, int, str]:
    return not key.isdecimal(), int(key) if key.isdecimal() else 0, key


def class_number(classes: Sequence[str], name: str, option: str) -> int:
    keys = list(map(values.value_key, classes))
    if values.value_key(name) not in keys:
        raise InputError(f"{option} {quoted(name)} is not a class.\nChoose from {listing(classes, 40)}.")
    return keys.index(values.value_key(name))


def class_numbers(
    table: Table, column: str, classes: Sequence[str], *, blanks: bool, skip: Collection[str] = ()
) -> Floats:
    """Each cell's place in `classes`. With `blanks`, a missing value is NaN, as are the values in `skip`."""
    codes, spellings = values.distinct(table.text(column))
    numbers = dict.fromkeys([*map(values.value_key, skip), *(values.MISSING if blanks else ())], np.nan)
    numbers |= {values.value_key(name): number for number, name in enumerate(classes)}
    found = np.array([numbers.get(values.value_key(spelling), -1) for spelling in spellings], float)[codes]
    remedy = f"The classes are {listing(classes, 40)}. A plan can name more with --classes NAME."
    table.refuse(column, found == -1, "needs a class", remedy)
    return found
