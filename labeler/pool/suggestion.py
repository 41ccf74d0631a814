"""A guess at a newcomer's columns, for a command that they can check and edit. It is never acted on."""

import re

import pandas as pd

from labeler.tables import limits, values
from labeler.tables.table import Table

_NAMES = {
    "score": re.compile("score|prob|risk|conf", re.IGNORECASE),
    "group": re.compile(r"group|race|sex|gender|ethnic|(?<![a-z])age|language|region", re.IGNORECASE),
    "id": re.compile(r"(^|[_ ])id$", re.IGNORECASE),
}


def suggest(table: Table) -> dict[str, str]:
    """A column for `score` and `group`, or a placeholder, and for `id` if one fits."""
    sample = table.cells.head(5000)
    distinct = sample.nunique()
    numbers = {name: pd.to_numeric(sample[name], errors="coerce") for name in sample.columns}
    fitting = {
        "score": [name for name, column in numbers.items() if column.between(0, 1).all() and distinct[name] > 2]
        + [name for name in sample.columns if _NAMES["score"].search(name)],
        "group": [name for name in sample.columns if 2 <= distinct[name] <= limits.GROUPS],
        "id": [name for name in sample.columns if distinct[name] == len(sample) and _NAMES["id"].search(name)],
    }
    best = {
        option: max(names, key=lambda name: (bool(_NAMES[option].search(name)), option == "score" and _for_yes(name)))
        for option, names in fitting.items()
        if names
    }
    return {"score": "COLUMN", "group": "COLUMN"} | best


def _for_yes(name: str) -> bool:
    """Of a column for each class, `prob_1` or `p_yes`."""
    return any(values.YES_NO.get(word) == 1 for word in re.findall("[a-z]+|[0-9]+", name.lower()))
