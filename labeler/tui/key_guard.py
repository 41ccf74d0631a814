"""Tells a key that somebody meant from a double tap, a held key and pasted text, by the keys' timing alone."""

import math
from dataclasses import dataclass, field

# The same key again within this many seconds is one press too many: nobody reads a row so fast.
DOUBLE_TAP = 0.2
# A held key starts to repeat after at most this long.
REPEAT_DELAY = 0.7
# This many quick repeats show that a key is held down, and not tapped twice.
HELD_REPEATS = 3
# Characters that come closer together than this were not pressed one by one.
BURST_PAUSE = 0.03


@dataclass
class Burst:
    """Keys that came all but together."""

    ended_at: float = -math.inf
    length: int = 0  # in characters, which Enter and the arrows are not
    characters: set[str] = field(default_factory=set)
    line_breaks: int = 0

    @property
    def is_text(self) -> bool:
        """Two keys may be a slow connection's, and one key many times is held down."""
        return self.length > 2 and len(self.characters) > 1

    def takes(self, character: str | None, at: float) -> bool:
        if self.is_text:  # a long paste comes in pieces, so it ends only at a longer pause
            return at - self.ended_at < DOUBLE_TAP
        after_held_key = self.length > 2 and character not in self.characters
        return at - self.ended_at < BURST_PAUSE and not after_held_key


@dataclass(frozen=True)
class Press:
    at: float
    repeats: int  # quick presses of this key since its last slow one
    may_be_repeat: bool  # it came soon enough after the same key to be the first repeat of a held one
    burst: Burst  # which goes on growing as later keys come
    opens_burst: bool = True
    line: int = 0  # of that burst


class KeyGuard:
    def __init__(self) -> None:
        self._key, self._last = "", Press(-math.inf, 0, False, Burst())

    def press(self, key: str, character: str | None, at: float) -> Press:
        """Call this for every key, as it comes. `character` is None for a key that prints nothing."""
        burst = self._last.burst if self._last.burst.takes(character, at) else Burst()
        burst.ended_at = at
        if character is not None:
            burst.length += 1
            burst.characters.add(character)
        pause = at - self._last.at if key == self._key else math.inf
        repeats = self._last.repeats + 1 if pause < DOUBLE_TAP else 0
        opens_burst = burst is not self._last.burst
        self._key, self._last = key, Press(at, repeats, pause < REPEAT_DELAY, burst, opens_burst, burst.line_breaks)
        if key in ("enter", "ctrl+j"):
            burst.line_breaks += 1
        return self._last
