from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, name_option, need_terminal


@click.command(epilog=example("review audit.db --as lead"))
@audit_argument
@name_option
def review(audit: Path, name: str) -> None:
    """Decide the rows on which annotators disagree."""
    from labeler.audit import Audit
    from labeler.tui.review_app import ReviewApp

    with Audit.open(audit) as opened:
        need_terminal("fairlabel export --rows answers")
        ReviewApp(opened, name).run_to_end()
