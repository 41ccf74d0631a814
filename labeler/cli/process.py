"""A command as a process: its streams may be closed, and it may be told to end."""

import io
import os
import signal
import sys
from pathlib import Path
from typing import TextIO


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed, as by `>&-`
            setattr(sys, name, Path(os.devnull).open(mode, errors="backslashreplace"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Otherwise a minus sign is an error in an ASCII locale, as is a file name that is not UTF-8 in any.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def unwind_on_signals() -> None:
    """End by an exception, so that drafts are removed and leases are given back."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no hang-up
        if number is not None and signal.getsignal(number) == signal.SIG_DFL:  # `nohup` has it ignored
            signal.signal(number, _exit)


def _exit(number: int, frame: object) -> None:
    signal.signal(number, signal.SIG_IGN)  # a closing terminal sends it twice, and the second would cut the cleanup
    if number != signal.SIGTERM:
        # Nobody is left to read it, and multiprocessing would complain that its own tracker was hung up on too.
        _discard(sys.__stderr__ or sys.stderr)
    sys.exit(128 + number)


def drop_unwritable_output() -> None:
    """Python flushes once more as it ends, and would print the failure as a traceback."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            _discard(stream)


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
