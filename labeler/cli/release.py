from pathlib import Path

import click

from labeler.cli.options import audit_argument, example


@click.command(epilog=example("release audit.db ana"))
@audit_argument
@click.argument("annotator")
def release(audit: Path, annotator: str) -> None:
    """Free the rows that someone holds, as for a lost worklist."""
    from labeler.audit import Audit
    from labeler.cli.output import say
    from labeler.display.units import counted

    with Audit.open(audit) as opened:
        say(f"Released {counted(opened.release(annotator, worklists=True), 'row')} held by {annotator}.")
