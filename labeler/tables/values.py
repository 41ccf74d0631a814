"""What the text of a cell means, in every format alike."""

import numpy as np
import pandas as pd

from labeler.stats.arrays import Floats
from labeler.tables.table import Table, spelling_key

NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_THOUSANDS = r"[+-]?[1-9][0-9]{0,2},[0-9]{3}"
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none")
YES_NO = dict.fromkeys(("1", "1.0", "1,0", "1.00", "yes", "y", "true", "t"), 1.0)
YES_NO |= dict.fromkeys(("0", "0.0", "0,0", "0.00", "no", "n", "false", "f"), 0.0)


def numbers(table: Table, column: str, *, blanks: bool = False) -> Floats:
    """Read 0.73, 7.3e-1, 0,73 and 73% alike, and yes or true as 1. With `blanks`, a missing value is NaN."""
    text = table.text(column).str.strip()
    values = _plain_numbers(text)
    if np.isnan(values).any():
        values = _spelled_numbers(table, column, text)
    wrong = ~np.isfinite(values)
    if blanks and wrong.any():
        wrong &= ~text.str.lower().isin(_MISSING).to_numpy()
    table.refuse(column, wrong, "needs a number", "Correct or remove those rows. 0.73, 7.3e-1 and 73% all work.")
    return values


def _plain_numbers(text: "pd.Series[str]") -> Floats:
    return text.where(text.str.fullmatch(NUMBER)).astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)


def _spelled_numbers(table: Table, column: str, text: "pd.Series[str]") -> Floats:
    if text.head(1000).str.lower().isin(YES_NO).all():
        return yes_or_no(text)
    commas = text.str.contains(",", regex=False)
    if text[commas].str.fullmatch(_THOUSANDS).all():
        remedy = "Save the numbers with a decimal point and no thousands separator."
        table.refuse(column, commas.to_numpy(), "has commas that may mark decimals or thousands", remedy)
    text = text.str.replace(",", ".").str.replace("−", "-").str.removeprefix("'")
    # As an exponent, so that 7.3% is exactly the number that 0.073 is.
    return _plain_numbers(text.str.replace("[ \u00a0\u202f]*%$", "e-2", regex=True))


def yes_or_no(text: "pd.Series[str]") -> Floats:
    """1 or 0, and NaN for anything else."""
    codes, spellings = text.factorize()
    return np.array([YES_NO.get(spelling_key(spelling), np.nan) for spelling in spellings])[codes]


def labels(table: Table, column: str, *, blanks: bool) -> Floats:
    """1 or 0. With `blanks`, a blank is NaN."""
    text = table.text(column)
    values = yes_or_no(text)
    wrong = np.isnan(values) & ~(blanks & (text.str.strip() == "").to_numpy())
    remedy = "Write 1 or 0, yes or no, or true or false" + (", or leave it blank." if blanks else " in every row.")
    table.refuse(column, wrong, "needs a yes or a no", remedy)
    return values
