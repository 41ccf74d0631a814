"""Keeps a double tap, a held key or a key typed ahead from answering a row that nobody saw."""

import math

from textual.events import Key
from textual.message import Message

# The same key again within this many seconds is one press too many: nobody reads a row so fast.
DOUBLE_TAP = 0.2
# A held key starts to repeat after at most this long.
REPEAT_DELAY = 0.7
# A held key undoes no more than this many answers in a row.
QUICK_UNDOS = 4
_ANSWER_KEYS, _UNDO_KEYS = set("yY1nN0sx"), {"u", "backspace"}


class KeyGuard:
    def __init__(self) -> None:
        self._drawn_at = math.inf
        self._key, self._pressed_at = "", -math.inf
        self._repeats = 0  # quick presses since the last slow one
        self._maybe_held = False  # that slow one answered a row, and may have been a held key's first repeat

    def admits(self, event: Key) -> bool:
        """Call this for every key. One answer gets through for each row drawn, and any other is stopped here."""
        pause = event.time - self._pressed_at if event.key == self._key else math.inf
        self._key, self._pressed_at = event.key, event.time
        self._repeats = self._repeats + 1 if pause < DOUBLE_TAP else 0
        if event.key not in _ANSWER_KEYS:
            self._maybe_held, admitted = False, event.key not in _UNDO_KEYS or self._repeats < QUICK_UNDOS
        elif admitted := not self._repeats and event.time >= self._drawn_at:
            self.close()
        if event.key in _ANSWER_KEYS and not self._repeats:
            self._maybe_held = admitted and pause < REPEAT_DELAY
        if not admitted:
            event.stop()
        return admitted

    @property
    def was_held(self) -> bool:
        """True once, when it turns out that the latest answer came from a key that was still held down."""
        return self._maybe_held and self._repeats == 3

    def close(self) -> None:
        self._drawn_at = math.inf

    def drawn(self) -> None:
        self._drawn_at = min(self._drawn_at, Message().time)  # on the clock that keys are stamped with
