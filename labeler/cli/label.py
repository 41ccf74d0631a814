from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, name_option, need_terminal


@click.command(epilog=example("label audit.db --as ana"))
@audit_argument
@name_option
@click.option("--live", is_flag=True, help="Show the posteriors beside the row. The audit records this.")
def label(audit: Path, name: str, live: bool) -> None:
    """Label rows, one key each, until the audit stops."""
    from labeler.audit import Audit
    from labeler.tui.label_app import LabelApp

    with Audit.open(audit) as opened:
        opened.pace(name)  # a blank name is refused here, not on the screen
        need_terminal("fairlabel worklist")
        LabelApp(opened, name, live=live).run_to_end()
