"""Names of groups whose attribute is not known. Results need this, so it must not load pandas."""

import re

from labeler.tables import keys

MISSING = "(missing)"
NONE_OF_THESE = "(none of these)"
# How forms and databases say that the attribute is not known.
_UNKNOWN = re.compile(
    r"\b(unknown|unk|missing|declined?|refused?|withheld|un(specified|disclosed|reported|recorded|determined|defined)"
    r"|un(available|identified|stated|sure|able to)|(prefer|prefers|rather|choose|chose) not"
    r"|(not|don.t|did not) (available|applicable|specified|provided|reported|recorded|stated|known?|given|disclosed?"
    r"|answer(ed)?|collected|asked|set|sure|wish)|no (answer|data|response|information))\b"
    r"|^(u|-1|-9+|[-?–—]+|#.*[!?])$"
)


def is_known(name: str) -> bool:
    parts = [keys.value_key(part.replace("_", " ")) for part in name.split(" & ")]
    return not any(key in (MISSING, NONE_OF_THESE, *keys.MISSING) or _UNKNOWN.search(key) for key in parts)
