"""The words that an annotator may answer with in a file."""

from collections.abc import Sequence

from labeler.tables.keys import value_key

_CANNOT_TELL = ("x", "cannot tell", "cannot tell at all", "can't tell", "can’t tell")


def cannot_tell_words(classes: Sequence[str]) -> list[str]:
    """The shortest first. A class keeps its own name, even if that is `x`."""
    taken = set(map(value_key, classes))
    return [word for word in _CANNOT_TELL if word not in taken]


def typed_choices(classes: Sequence[str]) -> list[str]:
    """For a spreadsheet. The last is cannot tell."""
    return [*(classes or ("yes", "no")), cannot_tell_words(classes)[0]]


def clicked_choices(classes: Sequence[str]) -> list[str]:
    """For a tool with buttons, on which an x would say nothing."""
    return typed_choices(classes)[:-1] + cannot_tell_words([*classes, "x"])[:1]
