import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labeler.cli.help import TaskOption
from labeler.cli.inheriting import inherited
from labeler.cli.options import (
    PATH,
    audit_argument,
    encoding_option,
    example,
    given,
    in_terminal,
    missing,
    plan_from,
    plan_options,
    pool_argument,
    typed,
)
from labeler.errors import InputError
from labeler.plan import Plan, Task
from labeler.printable import printable

if TYPE_CHECKING:
    from labeler.audit import Audit


@click.command(
    epilog=example(
        "init audit.db pool.csv",
        "init audit.db pool.csv --score score --group sex --metric tpr",
        "init june.db june.csv --from may.db",
    )
)
@audit_argument
@pool_argument
@click.option(
    "--from",
    "earlier",
    type=PATH,
    metavar="EARLIER",
    help="Start from this audit's plan, and keep its labels of unchanged rows. Other options override its plan.",
)
@encoding_option
@plan_options()
@click.option(
    "--guidelines",
    cls=TaskOption,
    task=Task.PEOPLE,
    type=PATH,
    metavar="FILE",
    help="A UTF-8 text file of guidance for annotators.",
)
def init(
    audit: Path, pool: Path, earlier: Path | None, guidelines: Path | None, encoding: str | None, **options: Any
) -> None:
    """Make an audit from a pool of scored rows.

    POOL is a CSV, TSV, xlsx, Parquet or JSON file. AUDIT is the new file, which holds everything from then on.
    In a terminal, it asks for what the options leave open.
    """
    from labeler.audit import Audit
    from labeler.cli.interview import interview
    from labeler.cli.output import progress_bar
    from labeler.cli.settling import Draft
    from labeler.tables.files import already_exists

    def create(plan: Plan) -> Audit:
        with progress_bar("Reading the pool") as report:
            return Audit.create(
                audit, pool, plan, earlier=earlier, guidelines=text, encoding=encoding, on_progress=report
            )

    if os.path.lexists(audit.expanduser()):  # before anybody answers questions in vain
        raise already_exists(audit)
    text, asked = _read(guidelines) if guidelines else None, given(options)
    draft = Draft(pool, encoding, asked)
    if earlier is not None:
        with Audit.open(earlier) as old:
            draft.options = inherited(old.plan, asked)

    def tell_command(title: str) -> None:
        if draft.answers:
            files = {"from": earlier, "guidelines": guidelines, "encoding": encoding}
            words = ["fairlabel", "init", str(audit), str(pool), *typed(asked | draft.answers | files)]
            click.echo(f"\n{title}\n{printable(shlex.join(words))}")

    try:
        if in_terminal() and missing(draft.options):
            interview(draft)
        made = draft.settled(create) if in_terminal() else create(plan_from(draft.options, pool, encoding))
    except (InputError, click.Abort):
        tell_command("Your answers so far:")
        raise
    if draft.answers:
        click.echo()
    with made:
        _describe(made, audit, chose_show="show" in draft.options)
    tell_command("The same audit, without the questions:")


def _describe(made: "Audit", path: Path, *, chose_show: bool) -> None:
    from labeler.cli.costs import cheaper_table, cost_table, why_dear
    from labeler.cli.output import command, say, show
    from labeler.display import tables, wording

    status = made.status()
    plan = status.plan
    if not status.needs_labels:
        show(tables.plan(status), *tables.overview(status))
        say("", wording.finding(status), *wording.cautions(status))
        say(f"Made {path}. It needs no labels. Next: {command('report', path, 'report.html')}")
        return
    show(tables.plan(status), cost_table(status, made.cost))
    if reasons := why_dear(status):
        say("", "This plan is dear.", *(f"- {reason}" for reason in reasons))
        if (cheaper := cheaper_table(status, made.cost)).rows:
            say("")
            show(cheaper)
            say(f"For another width: {command('amend', path, '--width', 'W')}")
            if any(row[0].startswith("--metric") for row in cheaper.rows):
                say("For another metric, run init again with a new file name.")
    say("", *wording.cautions(status), *(wording.gap_sentence(gap, plan) for gap in status.gaps if gap.undefined))
    if not chose_show and not plan.show:
        say("Annotators see only ids, since no column holds free text.", "To show columns, run init with --show COL.")
    say(f"Made {path}. Next: {command('status' if status.stop_reason else 'label', path)}")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise InputError(f"Cannot read --guidelines {path}: {cause}. Give a UTF-8 text file.") from None
