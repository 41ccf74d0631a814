"""Keeps a double tap, a held key or a key typed ahead from answering a row that nobody saw."""

import math

from textual.events import Key
from textual.message import Message

# The same key again within this many seconds is one press too many: nobody reads a row so fast.
DOUBLE_TAP = 0.2


class KeyGuard:
    def __init__(self) -> None:
        self._drawn_at = math.inf
        self._key, self._pressed_at, self._repeated = "", -math.inf, False

    def pressed(self, event: Key) -> None:
        self._repeated = event.key == self._key and event.time - self._pressed_at < DOUBLE_TAP
        self._key, self._pressed_at = event.key, event.time

    def close(self) -> None:
        self._drawn_at = math.inf

    def drawn(self) -> None:
        self._drawn_at = Message().time  # on the clock that keys are stamped with

    @property
    def allows(self) -> bool:
        """Whether the latest key may answer the row on the screen."""
        return self._pressed_at >= self._drawn_at and not self._repeated
