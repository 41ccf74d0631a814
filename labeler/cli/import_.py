from pathlib import Path

import click

from labeler.cli.options import PATH, audit_argument, encoding_option, example


@click.command(
    "import", epilog=example("import audit.db for-ana.xlsx", "import audit.db old.csv --label truth --random")
)
@audit_argument
@click.argument("file", type=PATH)
@click.option("--as", "name", metavar="NAME", help="Whose labels they are. Default: the column `annotator`.")
@click.option("--label", metavar="COL", help="The column of answers. Default: `label`, or the one of yes and no.")
@click.option("--positive", metavar="VALUE", help="The answer that means yes, where that is not plain.")
@click.option("--random", is_flag=True, help="These rows were drawn at random, so they may speak for others.")
@click.option("--skip-unknown", is_flag=True, help="Pass over ids that are not in the pool, and count them.")
@encoding_option
def import_(
    audit: Path,
    file: Path,
    name: str | None,
    label: str | None,
    positive: str | None,
    random: bool,
    skip_unknown: bool,
    encoding: str | None,
) -> None:
    """Take in a filled worklist, or labels that you already have.

    FILE is a worklist, an export of Label Studio, Prodigy or doccano, or has the pool's id column and a column of
    labels. All of it is taken, or none.
    """
    from labeler.audit import Audit
    from labeler.cli.output import command, say
    from labeler.display.units import counted
    from labeler.display.wording import state_sentence
    from labeler.printable import quoted

    with Audit.open(audit) as opened:
        taken = opened.import_labels(
            file, name, label=label, positive=positive, random=random, skip_unknown=skip_unknown, encoding=encoding
        )
        say(f"Imported {counted(taken.new, 'answer')}; {taken.unchanged:,} already there.")
        if taken.changed:
            say(f"That changed {counted(taken.changed, 'earlier answer')}.")
        if taken.cannot_tell:
            say(f"Cannot tell, and so no label: {counted(taken.cannot_tell, 'row')}.")
        if label is None and taken.column != "label":
            say(f"The answers were read from the column {quoted(taken.column)}.")
        if taken.disputed:
            say(f"{counted(taken.disputed, 'disagreement')} among these rows. To decide: {command('review', audit)}")
        if taken.skipped:
            say(f"Skipped {counted(taken.skipped, 'answer')} to ids that are not in the pool.")
        if taken.known:
            say(f"The audit did not pick {taken.known:,} of them, so those count only for their own rows.")
        if taken.put_off:
            say(f"Left blank or skipped: {counted(taken.put_off, 'row')}. Those come back before the audit may stop.")
        say(state_sentence(opened.status()))
