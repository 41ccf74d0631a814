"""`--help`, with the options under the task that each serves."""

from typing import Any

import click

from labeler.plan import Task


class TaskOption(click.Option):
    def __init__(self, *args: Any, task: Task, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.task = task


def _show(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if not asked or ctx.resilient_parsing:
        return
    command, formatter = ctx.command, ctx.make_formatter()
    sections: dict[str, list[tuple[str, str]]] = {"Options": [], **{task.value: [] for task in Task}}
    for option in command.get_params(ctx):
        if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
            sections[option.task.value if isinstance(option, TaskOption) else "Options"].append(record)
    command.format_usage(ctx, formatter)
    command.format_help_text(ctx, formatter)
    for title, records in sections.items():
        if records:
            with formatter.section(title):
                formatter.write_dl(records)
    command.format_epilog(ctx, formatter)
    click.echo(formatter.getvalue().rstrip("\n"))
    ctx.exit()


help_by_task = click.help_option("-h", "--help", callback=_show)
