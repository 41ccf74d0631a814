"""When two spellings are one name or one value. Results need this, so it must not load pandas."""

import re
import unicodedata

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n")
_WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:\.0+|,00?)?")


def spelling_key(text: str) -> str:
    """What is left of a name when case and spacing are set aside."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").casefold().split())


def value_key(text: str) -> str:
    """What is left of a category when case, spacing, a final period and the .0 of a whole number are set aside."""
    key = spelling_key(text).removesuffix(".")
    whole = _WHOLE_NUMBER.fullmatch(key.replace("−", "-"))
    return whole[1] if whole else key
