"""Arguments and options that several commands share."""

import getpass
import shlex
import sys
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from labeler.cli.completion import completer
from labeler.cli.help import TaskOption, help_by_task
from labeler.errors import InputError
from labeler.plan import OPTIONS, Plan, flag
from labeler.printable import listing

Command = Callable[..., Any]
PATH = click.Path(path_type=Path, readable=False)

audit_argument = click.argument("audit", type=PATH)
pool_argument = click.argument("pool", type=PATH)
out_argument = click.argument("out", type=PATH)
encoding_option = click.option("--encoding", metavar="NAME", help="The text file's encoding. Default: UTF-8.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, ImportError, OSError):  # as in a container; which of them depends on the Python and the system
        raise InputError("This account has no login name. Say who you are with --as NAME.") from None


name_option = click.option(
    "--as", "name", metavar="NAME", default=_login_name, help="Who you are. Default: your login name."
)


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  fairlabel {line}" for line in lines)


def plan_options(only: Collection[str] | None = None) -> Callable[[Command], Command]:
    """An option for each field of `Plan`. One that is not given arrives as None or (), and `Plan` fills it in."""

    def decorate(command: Command) -> Command:
        command = help_by_task(command)
        for declared in reversed(fields(Plan)):
            if only is None or declared.name in only:
                command = _plan_option(declared.name, declared.default)(command)
        return command

    return decorate


def _plan_option(name: str, default: object) -> Callable[[Command], Command]:
    option = OPTIONS[name]
    notes = [f"One of {', '.join(option.choices)}."] if option.choices else []
    if default:
        notes.append(f"Default: {default}")
    kind = {"type": option.kind, "metavar": option.metavar, "multiple": option.repeatable}
    how: dict[str, Any] = {"is_flag": True, "default": None} if option.kind is bool else kind
    text = " ".join([option.help, *notes])
    return click.option(
        flag(name), cls=TaskOption, task=option.task, help=text, shell_complete=completer(option), **how
    )


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def missing(options: Collection[str]) -> list[str]:
    """Which of `score` and `group` a plan still lacks, with nothing in its place."""
    needed = {"score": {"score", "prediction", "graded"}, "group": {"group", "tags"}}
    return [name for name, any_of in needed.items() if any_of.isdisjoint(options)]


def typed(options: dict[str, Any]) -> list[str]:
    """Options as the words of a command."""
    words = []
    for name, value in given(options).items():
        for each in value if isinstance(value, tuple | list) else [value]:
            words += [flag(name)] if each is True else [flag(name), str(each)]
    return words


def plan_from(options: dict[str, Any], pool: Path, encoding: str | None) -> Plan:
    """Without --score or --group, the error lists the pool's columns and suggests a command."""
    options = given(options)
    if lacking := missing(options):
        from labeler.pool.suggestion import suggest
        from labeler.tables.read import read_table

        table = read_table(pool, encoding)
        wanted = {*lacking, "id", *(["prediction"] if "score" in lacking else [])} - options.keys()
        added = typed({name: column for name, column in suggest(table).items() if name in wanted})
        raise InputError(
            f"Give {' and '.join(map(flag, lacking))}. "
            f"The columns of {table.name} are {listing(table.cells.columns, 40)}.\n"
            f"Try: {shlex.join(['fairlabel', *sys.argv[1:], *added])}"
        )
    return Plan(**options)


def in_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def need_terminal(instead: str) -> None:
    if not in_terminal():
        raise InputError(f"This command needs a terminal (over SSH, use `ssh -t`). Without one, use `{instead}`.")
