from pathlib import Path

import click

from labeler.cli.export import overwrite_option
from labeler.cli.options import audit_argument, example, out_argument


@click.command(epilog=example("report audit.db report.html"))
@audit_argument
@out_argument
@click.option(
    "--examples", type=click.IntRange(0), default=0, metavar="N", help="Include the text of the first N labeled rows."
)
@overwrite_option
def report(audit: Path, out: Path, examples: int, overwrite: bool) -> None:
    """Write the report, as one HTML file."""
    from labeler.audit import Audit
    from labeler.cli.output import say

    with Audit.open(audit) as opened:
        opened.report(out, examples=examples, overwrite=overwrite)
    say(f"Wrote {out}. Open it in a browser, and print it for a PDF.")
