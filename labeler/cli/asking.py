"""Questions in a terminal, one line of answer each."""

from collections.abc import Callable, Mapping
from shutil import get_terminal_size
from typing import TypeVar

import click

from labeler.cli.output import say
from labeler.printable import one_line, quoted
from labeler.tables.keys import spelling_key
from labeler.tables.table import Table

Answer = TypeVar("Answer")
NONE = "(none)"
_MOST_LISTED = 15


def ask(question: str, read: Callable[[str], Answer], default: str | None = None) -> Answer:
    """`read` raises `click.UsageError` for an answer that will not do, and the person is asked again."""
    if question:
        say("", question)
    prompt = f"[{one_line(default)}] >" if default else ">"
    answer: Answer = click.prompt(prompt, default, value_proc=read, prompt_suffix=" ", show_default=False)
    return answer


def choose(
    question: str,
    choices: Mapping[str, str],
    default: str | None = None,
    *,
    several: bool = False,
    listed: int = 0,
    costs: Mapping[str, str] | None = None,
) -> list[str]:
    """Names out of `choices`, which holds a remark on each. Only the first `listed` are shown, if that is not 0."""
    names = list(choices)
    shown = names[: min(listed or len(names), _MOST_LISTED)]
    if NONE in names and NONE not in shown:
        shown.append(NONE)
    # Numbers beside names that are numbers themselves would have two meanings.
    numbered = not any(name.strip().isdecimal() for name in shown)
    numbers = {str(number): name for number, name in enumerate(shown, 1)} if numbered else {}
    known = {spelling_key(name): name for name in names} | numbers
    if NONE in names:
        known.setdefault("none", NONE)

    def read(answer: str) -> list[str]:
        whole = spelling_key(answer)
        words = [whole] if whole in known or not several else whole.replace(",", " ").split()
        if words and all(word in known for word in words):
            return list(dict.fromkeys(known[word] for word in words))
        raise click.UsageError(f"{quoted(answer)} is not a choice. Type its {'number or ' if numbered else ''}name.")

    say("", question)
    width = max(len(one_line(name, 24)) for name in shown)
    room = max(get_terminal_size().columns - width - 8, 10)
    remarks = {name: one_line(choices[name], room) for name in shown}
    longest = max(map(len, remarks.values()))
    for number, name in enumerate(shown, 1):
        start, cost = f"{number:>3}" if numbered else "   ", costs[name] if costs else ""
        click.echo(f"{start}  {one_line(name, 24):<{width}}  {remarks[name]:<{longest}}  {cost}".rstrip())
    if len(shown) < len(names):
        say(f"     Or any other, by its name ({len(names) - len(shown):,} more).")
    return ask("", read, default)


def choose_columns(
    question: str, table: Table, likely: list[str], default: str | None, *, none: str = "", several: bool = False
) -> list[str]:
    """Lists the `likely` columns with some of their values, and takes any. `none` says what no column would mean."""
    columns = dict.fromkeys([*likely, *table.cells.columns])
    choices = {name: ", ".join(table.text(name).head(200).drop_duplicates().head(6).str[:80]) for name in columns}
    chosen = choose(question, choices | ({NONE: none} if none else {}), default, several=several, listed=len(likely))
    return [name for name in chosen if name != NONE]
