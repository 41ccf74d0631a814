"""A terminal can vanish, and a process can be told to end, at any moment."""

import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGINT")]  # Windows has no SIGHUP
HANG_UP = 1


def is_gone() -> bool:
    return not os.isatty(0)


class _Output(io.FileIO):
    """Textual's writer thread dies of a failed write, and the app then blocks for ever on that thread's full queue."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def ending_by(leave: Callable[[int], None]) -> Iterator[None]:
    """While this lasts, a signal to end calls `leave` with its number, and drawing on a lost terminal is no error."""
    before = {number: signal.signal(number, lambda number, frame: leave(number)) for number in _ENDINGS}
    output = io.TextIOWrapper(io.BufferedWriter(_Output(2, "w", closefd=False)), "utf-8", "backslashreplace")
    plain, sys.__stderr__ = sys.__stderr__, output  # type: ignore[misc]  # where Textual draws
    try:
        yield
    finally:
        sys.__stderr__ = plain  # type: ignore[misc]
        for number, handler in before.items():
            signal.signal(number, handler)
