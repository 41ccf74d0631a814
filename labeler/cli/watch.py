from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, need_terminal


@click.command(epilog=example("watch audit.db"))
@audit_argument
@click.option("--model", metavar="NAME", help="The model to show first. Default: the latest.")
def watch(audit: Path, model: str | None) -> None:
    """Follow an audit as it is labeled. It changes nothing."""
    from labeler.audit import Audit
    from labeler.tui.watch_app import WatchApp

    with Audit.open(audit) as opened:
        need_terminal("fairlabel status")
        WatchApp(opened, model).run_to_end()
