"""Which columns an annotator may see when the plan names none."""

import re
from collections.abc import Collection

import pandas as pd

from labeler.tables.table import Table

# A column whose name has one of these words is likely to be somebody's answer, or the reason for it.
_TELLTALE = re.compile(
    r"(?<![a-z])(truth|gold|label|target|outcome|verdict|decision|pred|predict|score|prob|probabilit(y|ies)|judge|"
    r"judgment|llm|model|rationale|reason|explanation|annotation)(s|ed|ion|ions|ing)?(?![a-z])"
)
_SAMPLE_ROWS = 2000


def free_text_columns(table: Table, taken: Collection[str]) -> tuple[str, ...]:
    """Columns of prose. Numbers, codes and categories could be a score, the truth or the group in disguise."""
    sample = table.cells.iloc[:: max(len(table.cells) // _SAMPLE_ROWS, 1)]
    return tuple(
        column
        for column in sample.columns
        if column not in taken and not _is_telltale(column) and _is_prose(sample[column].dropna().str[:200].str.strip())
    )


def _is_telltale(name: str) -> bool:
    return bool(_TELLTALE.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _is_prose(text: "pd.Series[str]") -> bool:
    text = text[text != ""]
    if text.empty or text.nunique() < min(len(text) / 2, 100):
        return False
    # Two words or more, or a script that is written without spaces; and not a few phrases with a number in them.
    wordy = text.str.contains(r"\pL[^ ]* .*\pL|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}")
    verdict_like = text.str.fullmatch(r"(?i)(yes|no|true|false|positive|negative)\PL*(\pL+\PL*)?")
    return bool((wordy & ~verdict_like).mean() > 0.5)
