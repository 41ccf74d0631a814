from pathlib import Path
from typing import Any

import click

from labeler.cli.export import overwrite_option
from labeler.cli.options import audit_argument, example, out_argument


@click.command(
    epilog=example(
        "report audit.db report.html",
        "report audit.db report.html --title 'Refund model' --context 'Before its launch.'",
    )
)
@audit_argument
@out_argument
@click.option("--title", default="", metavar="TEXT", help="Default: one that names the pool.")
@click.option("--context", default="", metavar="TEXT", help="What the model decides, and why it was audited.")
@click.option("--as", "lead", default="", metavar="NAME", help="Who reports. Default: nobody is named.")
@click.option("--model", metavar="NAME", help="The model that page one is about. Default: the latest.")
@click.option("--by", metavar="COL", help="Slice the gap by this column. Default: search for where errors gather.")
@click.option(
    "--examples",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Include the text of the first N labeled rows, and name the words where errors gather.",
)
@overwrite_option
def report(audit: Path, out: Path, **options: Any) -> None:
    """Write the report, as one HTML file."""
    from labeler.audit import Audit
    from labeler.cli.output import say

    with Audit.open(audit) as opened:
        opened.report(out, **options)
    say(f"Wrote {out}. Open it in a browser, and print it for a PDF.")
