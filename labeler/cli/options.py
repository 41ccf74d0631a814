"""Arguments and options that several commands share."""

import getpass
import shlex
import sys
from collections.abc import Callable, Collection
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from labeler.errors import InputError
from labeler.plan import Plan, flag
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
        for declared in reversed(fields(Plan)):
            if only is None or declared.name in only:
                option = declared.metadata["option"]
                notes = [f"One of {', '.join(option.choices)}."] if option.choices else []
                if declared.default:
                    notes.append(f"Default: {declared.default}")
                kind = {"type": option.kind, "metavar": option.metavar, "multiple": option.repeatable}
                how: dict[str, Any] = {"is_flag": True, "default": None} if option.kind is bool else kind
                command = click.option(flag(declared.name), help=" ".join([option.help, *notes]), **how)(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


def plan_from(options: dict[str, Any], pool: Path, encoding: str | None) -> Plan:
    """Without --score or --group, the error lists the pool's columns and suggests a command."""
    options = given(options)
    needed = {"score": {"score", "prediction", "graded"}, "group": {"group", "tags"}}
    if missing := [name for name, any_of in needed.items() if any_of.isdisjoint(options)]:
        from labeler.pool.suggestion import suggest
        from labeler.tables.read import read_table

        table = read_table(pool, encoding)
        added = [
            word for name, column in suggest(table).items() if name not in options for word in (f"--{name}", column)
        ]
        raise InputError(
            f"Give {' and '.join(f'--{name}' for name in missing)}. "
            f"The columns of {table.name} are {listing(table.cells.columns, 40)}.\n"
            f"Try: {shlex.join(['fairlabel', *sys.argv[1:], *added])}"
        )
    return Plan(**options)


def need_terminal(instead: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(f"This command needs a terminal (over SSH, use `ssh -t`). Without one, use `{instead}`.")
