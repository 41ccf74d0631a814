from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, out_argument


@click.command(epilog=example("worklist audit.db for-ana.xlsx --as ana --count 50", "worklist audit.db tasks.json"))
@audit_argument
@out_argument
@click.option("--as", "name", metavar="NAME", help="Who will fill it in.")
@click.option("--count", "-n", type=int, default=50, metavar="N", help="How many rows. Default: 50")
def worklist(audit: Path, out: Path, name: str | None, count: int) -> None:
    """Write the next rows, blind, for a spreadsheet or another tool.

    OUT is .csv or .xlsx, .json for Label Studio, or .jsonl for Prodigy and doccano.
    """
    from labeler.audit import Audit
    from labeler.cli.output import command, say
    from labeler.display.units import counted
    from labeler.exchange.choices import typed_choices
    from labeler.exchange.tools.tasks import ANYONE
    from labeler.exchange.worklist import setup_path
    from labeler.printable import listing, quoted

    name = ANYONE if name is None else name
    with Audit.open(audit) as opened:
        forecast, rows = opened.progress().forecast, opened.worklist(out, name, count)
        *answers, cannot_tell = typed_choices(opened.classes)
    setup = setup_path(out)
    how = {
        ".json": f"In Label Studio, paste {setup} as the project's labeling config, and import the tasks.",
        ".jsonl": f"In Prodigy, use `mark` with --view-id choice. In doccano, first import the labels in {setup}.",
    }
    by_hand = f"In the column `label`, ask for {listing(answers)}, or {quoted(cannot_tell)} for cannot tell."
    say(
        f"Wrote {counted(rows, 'row')} to {out}, leased to {name} for a week.",
        how.get(out.suffix.lower(), by_hand),
        f"When it comes back: {command('import', audit, str(out) if setup is None else 'EXPORT')}",
    )
    if rows > max(forecast.high, forecast.answers):
        say(f"It should take about {counted(forecast.answers, 'more answer')}, so --count could be smaller.")
