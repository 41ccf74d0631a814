"""A column of the pool, and the slices that it makes: values, ranges of numbers, and words."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labeler.errors import InputError
from labeler.pool.attributes import MISSING
from labeler.printable import quoted
from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.thresholds import round_between
from labeler.tables import values
from labeler.tables.table import Table

OTHER_VALUES = "(other values)"
_MOST_VALUES = 20  # that get a slice of their own
_MOST_CODES = 10  # more different numbers than this are a quantity
_RARE_ROWS, _RARE_SHARE = 20, 0.02  # a value below both is pooled
_MOST_TRIED = 300  # values or words of one column
_NUMBER_LIKE = r"[-+−]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)? ?%?"
_NOT_IN_WORD = r"[^\pL\pM\pN]"


@dataclass(frozen=True)
class Value:
    name: str
    key: str
    kind = "value"

    def holds(self, column: "Column") -> Bools:
        codes, keys = column.keys
        return codes == keys.get(self.key, -1)


@dataclass(frozen=True)
class Range:
    low: float
    high: float  # not included
    kind = "range"

    @property
    def name(self) -> str:
        if math.isinf(self.low):
            return f"under {self.high:.15g}"
        return f"{self.low:.15g} and over" if math.isinf(self.high) else f"{self.low:.15g} to under {self.high:.15g}"

    def holds(self, column: "Column") -> Bools:
        return (self.low <= column.numbers) & (column.numbers < self.high)


@dataclass(frozen=True)
class Word:
    name: str
    kind = "word"

    def holds(self, column: "Column") -> Bools:
        pattern = f"(^|{_NOT_IN_WORD}){re.escape(self.name)}($|{_NOT_IN_WORD})"
        return np.asarray(pc.match_substring_regex(column.lower, pattern))


Rule = Value | Range | Word


class Column:
    def __init__(self, name: str, text: "pd.Series[str]") -> None:
        self.name, self.text = name, text

    @cached_property
    def _distinct(self) -> tuple[Ints, list[str]]:
        return values.distinct(self.text)

    @cached_property
    def keys(self) -> tuple[Ints, dict[str, int]]:
        """Each row's value as a code, and the code of each value however it is spelled."""
        codes, spellings = self._distinct
        keys: dict[str, int] = {}
        return np.array([keys.setdefault(values.value_key(each), len(keys)) for each in spellings])[codes], keys

    @cached_property
    def numbers(self) -> Floats:
        """NaN for a cell that holds none."""
        text = self.text.str.strip()
        cells = text.where(text.str.fullmatch(_NUMBER_LIKE), "").to_frame(self.name)
        try:
            return values.numbers(Table("", cells, ("text",)), self.name, blanks=True)
        except InputError:  # as for dates and version numbers
            return np.full(len(text), np.nan)

    @cached_property
    def lower(self) -> "pa.Array":
        return pc.utf8_lower(pa.array(self.text))

    @cached_property
    def is_quantity(self) -> bool:
        given = self.numbers[np.isfinite(self.numbers)]
        if len(np.unique(given)) <= _MOST_CODES:
            return False
        return bool(len(given) >= 0.9 * (~self.text.str.strip().str.lower().isin(values.MISSING)).sum())

    def cuts(self, shares: tuple[float, ...]) -> list[float]:
        """Round numbers near these quantiles, each with rows on both sides."""
        ordered = np.sort(self.numbers[np.isfinite(self.numbers)])
        found = {}
        for share in shares:
            low, high = np.quantile(ordered, [share - 0.02, share + 0.02], method="lower").tolist()
            if high == ordered[0]:  # the least value is common, and gets a band to itself
                high = float(ordered[np.searchsorted(ordered, high, "right")])
            cut = 0 - round_between(-high, -low)
            found[int(np.searchsorted(ordered, cut))] = cut
        return sorted(found.values())

    def ranges(self) -> list[Range]:
        """Both tails at several cuts, and the stretches between."""
        ends = [-math.inf, *self.cuts((0.1, 0.25, 0.5, 0.75, 0.9)), math.inf]
        return [Range(low, high) for low, high in combinations(ends, 2) if (low, high) != (ends[0], ends[-1])]

    def common_values(self, least: float) -> list[Value]:
        """The commonest first, each under its commonest spelling."""
        (codes, keys), (spelled, spellings) = self.keys, self._distinct
        rows, found = np.bincount(codes), []
        for key in sorted((key for key, code in keys.items() if rows[code] >= least), key=lambda key: -rows[keys[key]]):
            name = spellings[np.bincount(spelled[codes == keys[key]]).argmax()].strip()
            found.append(Value(name if key else MISSING, key))
            if len(found) == _MOST_TRIED:
                break
        return found

    def common_words(self, least: int) -> dict[Word, Bools]:
        """Each with the rows that hold it."""
        cells = [dict.fromkeys(cell) for cell in pc.split_pattern_regex(self.lower, f"{_NOT_IN_WORD}+").to_pylist()]
        rows = Counter(word for cell in cells for word in cell if word)
        common = [word for word, count in rows.most_common() if least <= count <= len(cells) - least]
        return {Word(word): np.array([word in cell for cell in cells]) for word in common[:_MOST_TRIED]}

    def slices(self) -> tuple[list[str], Ints]:
        """A few slices that hold every row once: their names, and each row's."""
        rules: Sequence[Rule]
        if self.is_quantity:
            ends = [-math.inf, *self.cuts((0.25, 0.5, 0.75)), math.inf]
            rules, rest = [Range(low, high) for low, high in pairwise(ends)], MISSING
        else:
            least = max(min(_RARE_ROWS, _RARE_SHARE * len(self.text)), 2)
            repeats = np.bincount(self._distinct[0]).max() > 1
            rules, rest = self.common_values(least)[:_MOST_VALUES] if repeats else [], OTHER_VALUES
        if not rules:
            raise InputError(
                f"No value of {quoted(self.name)} is shared by enough rows to make a slice.\n"
                "Give --by a column of categories or numbers, or leave it out to search the shown text for words."
            )
        codes = np.full(len(self.text), len(rules))
        for code, rule in enumerate(rules):
            codes[rule.holds(self)] = code
        return [rule.name for rule in rules] + ([rest] if (codes == len(rules)).any() else []), codes
