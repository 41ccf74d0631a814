"""What the text of a cell means, in every format alike."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from labeler.errors import InputError
from labeler.printable import listing, quoted
from labeler.stats.arrays import Bools, Floats, Ints
from labeler.tables.keys import MISSING as MISSING
from labeler.tables.keys import value_key as value_key
from labeler.tables.table import Table

NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_THOUSANDS = r"[+-]?[1-9][0-9]{0,2},[0-9]{3}"
_YES = ("1", "yes", "y", "true", "t", "positive", "pos", "accept", "accepted", "label_1")
_NO = ("0", "no", "n", "false", "f", "negative", "neg", "reject", "rejected", "label_0")
YES_NO = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)


def distinct(text: "pd.Series[str]") -> tuple[Ints, list[str]]:
    """Each cell's place in the list of the different cells, so that each of those is looked at once."""
    codes, spellings = text.factorize()
    return codes, list(map(str, spellings.tolist()))


def is_one_of(text: "pd.Series[str]", values: Collection[str]) -> Bools:
    """The cells that hold one of these values, however it is spelled."""
    codes, spellings = distinct(text)
    keys = set(map(value_key, values))
    return np.array([value_key(spelling) in keys for spelling in spellings], np.bool_)[codes]


def numbers(table: Table, column: str, *, blanks: bool = False) -> Floats:
    """Read 0.73, 7.3e-1, 0,73 and 73% alike, and yes or true as 1. With `blanks`, a missing value is NaN."""
    text = table.text(column).str.strip()
    values = _plain_numbers(text)
    if np.isnan(values).any():
        values = _spelled_numbers(table, column, text)
    wrong = ~np.isfinite(values)
    if blanks and wrong.any():
        wrong &= ~text.str.lower().isin(MISSING).to_numpy()
    table.refuse(
        column,
        wrong,
        "needs a number",
        "Correct those rows, or drop them with --leave-out. 0.73, 7.3e-1 and 73% all work.",
    )
    return values


def number_lists(table: Table, column: str) -> tuple[Floats, Floats]:
    """Both numbers of [0.2, 0.8], as Python, JSON or NumPy writes it. The second is NaN in a list of one."""
    found = table.text(column).str.extract(rf"^\s*[\[(]\s*({NUMBER})(?:[,;\s]+({NUMBER}))?\s*[\])]\s*$").fillna("")
    first, second = _plain_numbers(found[0]), _plain_numbers(found[1])
    remedy = "Correct or remove those rows, or give the chance of yes a column of its own."
    table.refuse(column, ~np.isfinite(first), "needs a list of one or two numbers", remedy)
    return first, second


def _plain_numbers(text: "pd.Series[str]") -> Floats:
    return text.where(text.str.fullmatch(NUMBER)).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)


def _spelled_numbers(table: Table, column: str, text: "pd.Series[str]") -> Floats:
    start = text[~text.str.lower().isin(MISSING)].head(1000)
    if is_one_of(start, YES_NO).all() and np.isnan(_plain_numbers(start)).any():
        return yes_or_no(text)
    commas = text.str.contains(",", regex=False)
    if text[commas].str.fullmatch(_THOUSANDS).all():
        remedy = "Save the numbers with a decimal point and no thousands separator."
        table.refuse(column, commas.to_numpy(), "has commas that may mark decimals or thousands", remedy)
    percent = text.str.endswith("%")
    if percent.any():  # beside 21%, a bare 0.2 is a share, but a bare 21 may be either
        bare = _plain_numbers(text.str.replace(",", ".")) > 1
        table.refuse(column, bare, "has percentages both with and without a %", "Write them all in one way.")
    text = text.str.replace(",", ".").str.replace("−", "-").str.removeprefix("'")
    # As an exponent, so that 7.3% is exactly the number that 0.073 is.
    return _plain_numbers(text.str.replace("[ \u00a0\u202f]*%$", "e-2", regex=True))


def yes_or_no(text: "pd.Series[str]") -> Floats:
    """1 or 0, and NaN for anything else."""
    codes, spellings = distinct(text)
    return np.array([YES_NO.get(value_key(spelling), np.nan) for spelling in spellings])[codes]


def labels(
    table: Table, column: str, *, blanks: bool, positive: str | None = None, skip: Collection[str] = ()
) -> Floats:
    """1 or 0, from words for yes and no, from 1 and -1, or from `positive` and one other value.

    With `blanks`, a missing value such as NA is NaN. So are the values in `skip`, whose meaning the caller knows.
    """
    codes, spellings = distinct(table.text(column))
    keys = [value_key(spelling) for spelling in spellings]
    yes = None if positive is None else value_key(positive)
    skipped = set(map(value_key, skip))
    commonest_first = dict.fromkeys(keys[code] for code in np.argsort(-np.bincount(codes), kind="stable"))
    found = [key for key in commonest_first if key == yes or key not in (*MISSING, *skipped)]
    if found == [yes] and yes not in YES_NO and "none" in keys:  # as in toxic or none
        found.append("none")
    meanings = _meanings(found, yes)
    if positive is not None and yes not in found and (meanings.keys() != set(found) or YES_NO.get(str(yes)) == 0):
        raise InputError(
            f"--positive {quoted(positive)} is not in column {quoted(column)} of {table.name}.\n"
            f"Its values are {listing(spellings[:100])}."
        )
    wrong = [key not in meanings and key not in skipped and not (blanks and key in MISSING) for key in keys]
    remedy = "Write 1 or 0, yes or no, or true or false" + (", or leave it blank." if blanks else " in every row.")
    if yes in found:
        remedy = f"Beside --positive {quoted(str(positive))} the column may hold one other value, which means no."
    elif len(found) == 2 and meanings.keys() != set(found):
        both = [spellings[keys.index(key)] for key in found]
        remedy = f"Say which of {listing(both)} means yes, with --positive VALUE."
    table.refuse(column, np.array(wrong)[codes], "needs a yes or a no", remedy)
    return np.array([meanings.get(key, np.nan) for key in keys])[codes]


def _meanings(found: list[str], yes: str | None) -> dict[str, float]:
    """1 or 0 for those of a column's values that can be understood. `found` has the commonest first."""
    known = {key: YES_NO[key] for key in found if key in YES_NO}
    if yes is not None and yes in found:
        if yes in known and len(known) == len(found):
            return {key: float(meaning == known[yes]) for key, meaning in known.items()}
        return {yes: 1.0} | dict.fromkeys([key for key in found if key != yes][:1], 0.0)
    # Beside a 0, or alone, -1 is as likely to mean that the row has no label.
    return {"1": 1.0, "-1": 0.0} if set(found) == {"1", "-1"} else known
