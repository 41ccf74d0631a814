"""Users' text, made safe to print."""

import re
from collections.abc import Iterable

# C0 and C1 controls other than tab and newline, bidi controls, and Unicode's own line separators.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace each character that a terminal would obey with a visible mark. Line breaks stay."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 60) -> str:
    """Harmless text on one line of at most `limit` characters, for a name, a table cell or an error."""
    line = " ".join(printable(text[: 4 * limit]).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def quoted(text: str) -> str:
    return f"'{one_line(text)}'"


def listing(names: Iterable[str], limit: int = 12) -> str:
    """Quoted names for a message, cut short after `limit`."""
    names = list(names)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quoted, names[:limit])) + more
