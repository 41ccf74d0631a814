"""What the commands print."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from labeler.display import tables, wording
from labeler.display.tables import TextTable
from labeler.display.terminal import rich_tables
from labeler.printable import printable
from labeler.results.status import Status


def _console() -> Console:
    # Piped output is not wrapped, so that a sentence can be searched for.
    return Console(width=None if sys.stdout.isatty() else 1000, highlight=False)


def say(*lines: str) -> None:
    for line in lines:
        _console().print(Text(printable(line)))


def show(*shown: TextTable) -> None:
    console = _console()
    with console.capture() as captured:
        console.print(rich_tables(*shown))
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def show_status(status: Status, everything: bool) -> None:
    notes = status.source.notes if status.source.created_at is None else ()  # for an audit, `init` has said these
    say(wording.finding(status), wording.state_sentence(status), *notes, *wording.cautions(status), "")
    show(*tables.overview(status, everything))


def command(name: str, audit: Path, *more: str) -> str:
    return shlex.join(["fairlabel", name, str(audit), *more])


@contextmanager
def progress_bar(title: str, *, always: bool = False) -> Iterator[Callable[[float], None]]:
    """A bar on stderr from the first report on. Unless `always`, only a terminal gets it, and it leaves no trace."""
    bar = Progress(console=Console(stderr=True), transient=not always, redirect_stdout=False)
    task = bar.add_task(title, total=1)

    def report(share: float) -> None:
        bar.update(task, completed=share)
        if always or sys.stderr.isatty():
            bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
