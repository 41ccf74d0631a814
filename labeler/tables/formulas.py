"""CSV has no types, so text that a spreadsheet would run as a formula gets a `'` in front."""

import re

import pandas as pd

from labeler.tables.values import NUMBER

_SIGN = r"[=+\-@＝＋－＠]"
# Where `;` parts the cells, as in much of Europe, our quotes mean nothing: each of these starts a new cell.
_BREAK = r"[;\t\r\n]"
_PADDING = r'(?:[^\S\t\r\n]|["\x00\ufeff])*'
_HARMLESS_NUMBER = NUMBER.replace(r"\.", "[.,]") + f"%? *(?:{_BREAK}|$)"
_FORMULA = f"(?={_PADDING}{_SIGN})(?!{_HARMLESS_NUMBER})"
# A tab that opens a cell is covered by the mark in front of it.
_RISK = re.compile(rf"^(?=[\t\r\n])|^{_FORMULA}|(?<={_BREAK})(?<!^\t){_FORMULA}")
_MARK = re.compile(f"(^|{_BREAK})'")


def defused(text: "pd.Series[str]") -> "pd.Series[str]":
    # A quick pass over the column leaves few cells for the exact pattern, which Arrow cannot run.
    suspect = text.str.contains(rf"^{_BREAK}|(?:^|{_BREAK})[^0-9A-Za-z]*{_SIGN}").to_numpy(bool)
    if not suspect.any():
        return text
    safe = text.copy()
    safe[suspect] = pd.array([_RISK.sub("'", cell) for cell in text[suspect].tolist()], "str")
    return safe


def undefused(text: str) -> str:
    return _MARK.sub(r"\1", text)
