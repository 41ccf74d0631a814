"""Which columns an annotator may see when the plan names none."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from labeler.tables.table import Table

# A column whose name has one of these words is likely to be somebody's answer, or the reason for it.
_TELLTALE = re.compile(
    r"truth|label|predict|(?<![a-z])(gold|target|outcome|verdict|decision|pred|score|prob|probabilit(y|ies)|confidence|"
    r"judge|judgment|llm|gpt|model|answer|rationale|reason|explanation|annotation)(s|ed|ing)?(?![a-z]|.for)"
)
_SAMPLE_ROWS = 2000


def free_text_columns(table: Table, groups: Sequence[str], taken: Collection[str]) -> tuple[str, ...]:
    """Columns of prose. Numbers, codes and categories could be a score, the truth or the group in disguise."""
    sample = table.cells.iloc[:: max(len(table.cells) // _SAMPLE_ROWS, 1)]
    texts = {name: text.fillna("").str[:200].str.strip().str.lower() for name, text in sample.items()}
    return tuple(
        str(name)
        for name, text in texts.items()
        if name not in taken
        and not _is_telltale(str(name))
        and _is_prose(text)
        and not any(_spells_out(text, texts[group]) for group in groups)
    )


def _spells_out(text: "pd.Series[str]", group: "pd.Series[str]") -> bool:
    """Whether nearly every row holds the name of its own group, and the other groups' rows seldom hold it."""
    holds = {name: text.str.contains(name, regex=False) for name in group.unique() if name}
    return all(found[group == name].mean() > 0.9 for name, found in holds.items()) and any(
        found[group != name].mean() < 0.1 for name, found in holds.items()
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
