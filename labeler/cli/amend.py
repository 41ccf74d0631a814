from pathlib import Path
from typing import Any

import click

from labeler.cli.options import audit_argument, example, given, name_option, plan_options
from labeler.plan import AMENDABLE


@click.command(epilog=example("amend audit.db --width 0.1 --budget 600"))
@audit_argument
@plan_options(AMENDABLE)
@name_option
def amend(audit: Path, name: str, **options: Any) -> None:
    """Change the target, the budget or the checks.

    What is not named stays as it is, and 0 turns a rule off. The log and the report show the change.
    """
    from labeler.audit import Audit
    from labeler.cli.output import say
    from labeler.display.tables.plan_tables import stops
    from labeler.display.wording import state_sentence

    with Audit.open(audit) as opened:
        opened.amend(name, **given(options))
        status = opened.status()
        say(f"Stops: {stops(status)}", state_sentence(status))
