"""Keeps a double tap, a held key or a key typed ahead from answering a row that nobody saw."""

import math

from textual.events import Key
from textual.message import Message

# The same key again within this many seconds is one press too many: nobody reads a row so fast.
DOUBLE_TAP = 0.2
_ANSWER_KEYS = set("yY1nN0sx")


class KeyGuard:
    def __init__(self) -> None:
        self._drawn_at = math.inf
        self._key, self._pressed_at = "", -math.inf

    def admits(self, event: Key) -> bool:
        """Call this for every key. One answer gets through for each row drawn, and any other is stopped here."""
        repeated = event.key == self._key and event.time - self._pressed_at < DOUBLE_TAP
        self._key, self._pressed_at = event.key, event.time
        if event.key not in _ANSWER_KEYS:
            return True
        if repeated or event.time < self._drawn_at:
            event.stop()
            return False
        self.close()
        return True

    def close(self) -> None:
        self._drawn_at = math.inf

    def drawn(self) -> None:
        self._drawn_at = min(self._drawn_at, Message().time)  # on the clock that keys are stamped with
