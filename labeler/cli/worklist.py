from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, out_argument


@click.command(epilog=example("worklist audit.db for-ana.xlsx --as ana --count 50"))
@audit_argument
@out_argument
@click.option("--as", "name", metavar="NAME", default="worklist", help="Who will fill it in.")
@click.option("--count", "-n", type=int, default=50, metavar="N", help="How many rows. Default: 50")
def worklist(audit: Path, out: Path, name: str, count: int) -> None:
    """Write the next rows as a blind .csv or .xlsx sheet."""
    from labeler.audit import Audit
    from labeler.cli.output import command, say
    from labeler.display.units import counted

    with Audit.open(audit) as opened:
        rows = opened.worklist(out, name, count)
    say(
        f"Wrote {counted(rows, 'row')} to {out}, leased to {name} for a week.",
        "Ask for yes, no or x (cannot tell) in the column `label`.",
        f"When it comes back: {command('import', audit, str(out))}",
    )
