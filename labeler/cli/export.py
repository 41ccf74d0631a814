from pathlib import Path
from typing import Literal

import click

from labeler.cli.options import audit_argument, example, out_argument

overwrite_option = click.option("--overwrite", is_flag=True, help="Replace OUT even if it may hold somebody's work.")


@click.command(epilog=example("export audit.db labels.csv", "export audit.db everything.parquet --rows all"))
@audit_argument
@out_argument
@click.option(
    "--rows",
    type=click.Choice(["labeled", "all", "answers", "errors"]),
    default="labeled",
    help="The labeled rows (the default), all rows, every annotator's answers, or the model's confirmed errors.",
)
@click.option("--model", metavar="NAME", help="Whose predictions, weights and errors. Default: the latest.")
@overwrite_option
def export(
    audit: Path, out: Path, rows: Literal["labeled", "all", "answers", "errors"], model: str | None, overwrite: bool
) -> None:
    """Write the labels as .csv, .jsonl, .parquet or .xlsx."""
    from labeler.audit import Audit
    from labeler.cli.output import say
    from labeler.display.units import counted

    with Audit.open(audit) as opened:
        written = opened.export(out, rows, model=model, overwrite=overwrite)
    say(f"Wrote {counted(len(written), 'row')} to {out}.")
    if rows == "labeled":
        say("They are no random sample: use the column `weight` for any rate.")
