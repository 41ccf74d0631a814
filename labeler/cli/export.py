from pathlib import Path
from typing import Literal

import click

from labeler.cli.options import audit_argument, example, out_argument


@click.command(epilog=example("export audit.db labels.csv", "export audit.db everything.parquet --rows all"))
@audit_argument
@out_argument
@click.option(
    "--rows",
    type=click.Choice(["labeled", "all", "answers"]),
    default="labeled",
    help="The labeled rows (the default), all rows with their calibrated probability, or every annotator's answers.",
)
def export(audit: Path, out: Path, rows: Literal["labeled", "all", "answers"]) -> None:
    """Write the labels as .csv, .jsonl, .parquet or .xlsx."""
    from labeler.audit import Audit
    from labeler.cli.output import say
    from labeler.display.units import counted

    with Audit.open(audit) as opened:
        written = opened.export(out, rows)
    say(f"Wrote {counted(len(written), 'row')} to {out}.")
    if rows == "labeled":
        say("They are no random sample: use the column `weight` for any rate.")
