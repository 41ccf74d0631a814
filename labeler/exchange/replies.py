"""What a judge gave back, as an answer."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np

from labeler.errors import JudgeFailed
from labeler.printable import listing, one_line, quoted

_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_AROUND_A_WORD = " \t\r\n.!*_`'\"“”"


@dataclass(frozen=True)
class CannotTell:
    why: str


def read_reply(reply: object, classes: Sequence[str]) -> tuple[int | None, str]:
    """The label as it is stored, and its note."""
    if isinstance(reply, np.generic):
        reply = reply.item()
    if isinstance(reply, CannotTell):
        return None, reply.why
    if reply is None or (isinstance(reply, float) and math.isnan(reply)):
        return None, ""
    if isinstance(reply, str):
        label = plain_answer(reply, classes)
        return label, f"replied {quoted(reply)}" if label is None else ""
    if classes and str(reply) in classes:
        return classes.index(str(reply)), ""
    if not classes and isinstance(reply, Real) and 0 <= float(reply) <= 1:
        return int(float(reply) > 0.5), "" if isinstance(reply, int) else f"probability {float(reply):.6g}"
    wanted = f"one of {listing(classes, 40)}" if classes else "True, False, a probability from 0 to 1"
    raise JudgeFailed(f"The judge gave {one_line(repr(reply))}. It must give {wanted}, or None for cannot tell.")


def plain_answer(text: str, classes: Sequence[str]) -> int | None:
    """The whole reply must be the answer: a sentence that holds one may be quoting the row, or negating it."""
    names = [name.casefold() for name in classes or ("no", "yes")]
    said = _THOUGHTS.sub("", text).strip().casefold()
    return next((names.index(each) for each in (said, said.strip(_AROUND_A_WORD)) if each in names), None)
