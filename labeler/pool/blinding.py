"""Which column an annotator sees when the plan names none. It goes by what a column holds, never by its name."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from labeler.errors import InputError
from labeler.pool.models import Model
from labeler.printable import listing
from labeler.tables.keys import spelling_key
from labeler.tables.table import Table

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 1000, 3000
# Fewer rows than this may share a word by chance.
_LEAST_ROWS = 10
_LETTER = r"[^\W\d_]"
# Two words, or two letters of a script that is written without spaces: Thai, kana or Han.
_WORDS = re.compile(rf"{_LETTER}\S{{0,40}}\s.*?{_LETTER}|[\u0e01-\u0e4e\u3041-\u30ff\u3400-\u9fff]{{2}}", re.DOTALL)
_VERDICT = re.compile(rf"(yes|no|true|false|positive|negative)[\W\d_]*({_LETTER}+[\W\d_]*)?")
_NUMBER = re.compile(r"([0-9]{0,15})(?:[.,]([0-9]+))?")


def default_show(
    table: Table, model: Model, groups: Sequence[str], taken: Collection[str], *, ask: bool
) -> tuple[str, ...]:
    """The one column of prose, if any. Numbers and categories could be a score, the truth or the group in disguise.

    Where the choice is not clear, `ask` refuses the pool, and otherwise nothing is shown.
    """
    rows = np.random.default_rng(0).permutation(len(table.cells))[:_SAMPLE_ROWS]
    sample = {
        str(name): [spelling_key(cell[:_SAMPLE_CHARACTERS]) for cell in column.fillna("").tolist()]
        for name, column in table.cells.iloc[rows].items()
    }
    prose = [name for name, cells in sample.items() if name not in taken and _is_prose(cells)]
    blind = [
        name
        for name in prose
        if not _holds(sample[name], model.score[rows].tolist(), _has_number)
        and not _has_marker(sample[name], model.predicted[rows].tolist())
        and not any(
            _holds(sample[name], sample[group], _has_word) or _has_marker(sample[name], sample[group])
            for group in groups
        )
    ]
    if len(blind) == 1:
        return (blind[0],)
    if ask and blind:
        raise InputError(
            f"Several columns of {table.name} hold text: {listing(blind)}.\n"
            "Name those that annotators should see with --show COL, and none that gives away the answer."
        )
    if ask and prose:
        raise InputError(
            f"The text in {listing(prose)} gives away the score, the decision or the group to annotators.\n"
            "Take that out of the text, or name what they should see with --show COL."
        )
    return ()


def _is_prose(cells: list[str]) -> bool:
    """Words that differ from row to row, and not a verdict with a number."""
    cells = [cell[:200] for cell in cells if cell]
    if not cells or len(set(cells)) < min(len(cells) / 2, 100):
        return False
    return sum(bool(_WORDS.search(cell)) and not _VERDICT.fullmatch(cell) for cell in cells) > len(cells) / 2


def _holds(cells: list[str], values: list[Any], has: Callable[[str, Any], bool]) -> bool:
    """Whether cells hold their own row's value clearly more often than another row's. The rows are in random order."""
    own, others = (sum(map(has, cells, each)) for each in (values, [*values[1:], values[0]]))
    return bool(own - others > max(3 * np.sqrt(own + others), len(cells) / 10))


def _has_number(cell: str, score: float) -> bool:
    """The score or its complement, rounded in any way, as it is, as a percentage or out of ten."""
    forms = (abs(score), 1 - score, 100 * score, 100 - 100 * score, 10 * score, 10 * score + 0.5)
    return any(
        abs(float(f"{whole}.{decimals}") - form) <= 0.51 * 10 ** -len(decimals)
        for whole, decimals in _NUMBER.findall(cell)
        if decimals or whole not in ("", "0", "1")  # every probability rounds to one of these
        for form in forms
    )


def _has_word(cell: str, word: str) -> bool:
    return bool(word and word in cell and re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", cell))


def _has_marker(cells: list[str], kinds: list[Any]) -> bool:
    """Whether some word is in nearly all rows of one kind and in few others, as `female` is for the group F."""
    words: dict[Any, Counter[str]] = {kind: Counter() for kind in kinds}
    for cell, kind in zip(cells, kinds, strict=True):
        words[kind].update(set(re.findall(r"\w+", cell)))
    everywhere: Counter[str] = Counter()
    for counts in words.values():
        everywhere.update(counts)
    return any(
        count > 0.9 * size and everywhere[word] - count < 0.1 * (len(cells) - size)
        for kind, size in Counter(kinds).items()
        if size >= _LEAST_ROWS
        for word, count in words[kind].items()
    )
