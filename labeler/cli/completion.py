"""What Tab offers for a plan's options. It must answer at once, so it loads no table library."""

import re
from collections.abc import Callable
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from labeler.plan import Option

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]
_LONGEST_HEADER = 100_000


def completer(option: Option) -> Completer:
    def complete(ctx: click.Context, _: click.Parameter, start: str) -> list[CompletionItem]:
        if option.metavar == "FOLDER":
            return [CompletionItem(start, type="dir")]
        words = _columns(ctx) if option.metavar.startswith("COL") else option.choices
        return [CompletionItem(word) for word in words if word.startswith(start)]

    return complete


def _columns(ctx: click.Context) -> list[str]:
    """Those in the first line of a CSV or TSV pool that need no quoting, since a shell inserts them as they are."""
    # While an option still lacks its value, click leaves the arguments unassigned.
    for path in map(Path, [ctx.params.get("pool") or "", *ctx.args]):
        if path.suffix.lower() in (".csv", ".tsv"):
            try:
                with path.expanduser().open(encoding="utf-8-sig", errors="replace") as file:
                    names = re.findall(r'"[^"]*"|[^,;\t|\n]+', file.readline(_LONGEST_HEADER))
            except OSError:
                return []
            return [name.strip('" ') for name in names if re.fullmatch(r"[\w.-]+", name.strip('" '))]
    return []
