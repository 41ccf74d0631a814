"""A guess at a newcomer's columns, for a command or a question that they can check. It is never acted on."""

import re
from dataclasses import replace

import pandas as pd

from labeler.pool.attributes import ATTRIBUTE_NAME, needs_bands
from labeler.pool.classes import MAX_CLASSES
from labeler.pool.confidence import as_shares, looks_like_confidence, predicted_column
from labeler.tables import limits, values
from labeler.tables.table import Table

_SAMPLE_ROWS = 5000
_NAMES = {
    "score": re.compile("score|prob|risk|conf", re.IGNORECASE),
    "prediction": re.compile("pred|decision|class", re.IGNORECASE),
    "group": ATTRIBUTE_NAME,
    "id": re.compile(r"(^|[_ ])id$", re.IGNORECASE),
}


def fitting(table: Table) -> dict[str, list[str]]:
    """For `score`, `prediction`, `group` and `id`, the columns that could be it, the likeliest first."""
    sample = _sample(table)
    cells, distinct = sample.cells, sample.cells.nunique()
    numbers = {name: _numbers(sample, name) for name in cells.columns}
    ids = [name for name in cells.columns if distinct[name] == len(cells) and _NAMES["id"].search(name)]
    rest = [name for name in cells.columns if name not in ids and distinct[name] > 1]
    shares = [name for name in rest if numbers[name].between(0, 1).all() and distinct[name] > 2]
    named = [name for name in rest if _NAMES["score"].search(name)]
    few = [name for name in rest if name not in shares and distinct[name] <= max(len(cells) / 2, 2)]
    found = {
        "score": shares + named + [name for name in rest if numbers[name].notna().all()],
        "prediction": [name for name in few if distinct[name] <= MAX_CLASSES],
        "group": [name for name in rest if name not in shares and distinct[name] <= limits.GROUPS]
        + [name for name in rest if name not in shares and needs_bands(sample, name)],
        "id": ids,
    }

    def unlikeliness(option: str, name: str) -> tuple[bool, bool]:
        return not _NAMES[option].search(name), not (option == "score" and _for_yes(name))

    return {
        option: sorted(dict.fromkeys(names), key=lambda name: unlikeliness(option, name))
        for option, names in found.items()
    }


def suggest(table: Table) -> dict[str, str]:
    """A column for `score` and `group`, or a placeholder; for `prediction` and `id`, one if it fits."""
    sample = _sample(table)
    best = {option: names[0] for option, names in fitting(table).items() if names and option != "prediction"}
    if "score" in best:
        score, groups = best["score"], [best.get("group", "")]
        numbers = _numbers(sample, score).dropna()
        if not _NAMES["score"].search(score) and not (numbers.between(0, 1).all() and numbers.nunique() > 2):
            del best["score"]
        elif len(numbers):
            shares = as_shares(numbers.to_numpy(float))
            found = predicted_column(sample, score, shares, groups)
            if found and looks_like_confidence(sample, score, shares, None, groups):
                best["prediction"] = found
    return {"score": "COLUMN", "group": "COLUMN"} | best


def _sample(table: Table) -> Table:
    """From all through the file, which may be sorted."""
    return replace(table, cells=table.cells.iloc[:: len(table.cells) // _SAMPLE_ROWS + 1])


def _numbers(table: Table, column: str) -> "pd.Series[float]":
    return pd.to_numeric(table.text(column), errors="coerce")


def _for_yes(name: str) -> bool:
    """Of a column for each class, `prob_1` or `p_yes`."""
    return any(values.YES_NO.get(word) == 1 for word in re.findall("[a-z]+|[0-9]+", name.lower()))
