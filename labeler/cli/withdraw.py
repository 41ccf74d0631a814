from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, name_option


@click.command(epilog=example("withdraw audit.db ana"))
@audit_argument
@click.argument("annotator")
@name_option
def withdraw(audit: Path, annotator: str, name: str) -> None:
    """Stop counting one person's labels. They stay in the file."""
    from labeler.audit import Audit
    from labeler.cli.output import command, say
    from labeler.display.wording import state_sentence

    with Audit.open(audit) as opened:
        opened.withdraw(annotator, name)
        say(f"Withdrawn. To undo this: {command('restore', audit, annotator)}", state_sentence(opened.status()))


@click.command(epilog=example("restore audit.db ana"))
@audit_argument
@click.argument("annotator")
@name_option
def restore(audit: Path, annotator: str, name: str) -> None:
    """Count a withdrawn person's labels again."""
    from labeler.audit import Audit
    from labeler.cli.output import say
    from labeler.display.wording import state_sentence

    with Audit.open(audit) as opened:
        opened.restore(annotator, name)
        say("Restored.", state_sentence(opened.status()))
