from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, json_option


@click.command(epilog=example("compare audit.db score v2"))
@audit_argument
@click.argument("old")
@click.argument("new")
@json_option
def compare(audit: Path, old: str, new: str, as_json: bool) -> None:
    """Say whether a new model is fairer than an old one.

    OLD and NEW are models' names. The first model is named after its score's column.
    """
    from labeler.audit import Audit
    from labeler.cli.output import say, show, show_json
    from labeler.display import tables, wording

    with Audit.open(audit) as opened:
        comparison = opened.compare(old, new)
    if as_json:
        show_json(comparison.to_dict())
    else:
        say(wording.comparison_finding(comparison), *wording.comparison_notes(comparison), "")
        show(*tables.compared(comparison))
