from pathlib import Path

import click

from labeler.cli.options import audit_argument, example, json_option
from labeler.errors import InputError
from labeler.plan import METRIC_CHOICES

# 1 is an error and 2 a mistyped command.
EXIT_CODES = {"within": 0, "beyond": 3, "undecided": 4}


@click.command(epilog=example("status audit.db", "status audit.db --check --json"))
@audit_argument
@json_option
@click.option("--all", "everything", is_flag=True, help="Add the methods, the other metrics, the team and the plan.")
@click.option("--model", metavar="NAME", help="Which model. Default: the latest.")
@click.option("--positive", metavar="CLASS", help="Measure one of several classes against the rest.")
@click.option(
    "--metric",
    type=click.Choice(METRIC_CHOICES),
    metavar="NAME",
    help=f"Measure another metric from the same labels. One of {', '.join(METRIC_CHOICES)}.",
)
@click.option(
    "--check",
    is_flag=True,
    help="Exit with 0 if every gap is within the tolerance or ratio, 3 if one is beyond it, and else 4.",
)
def status(
    audit: Path,
    as_json: bool,
    everything: bool,
    model: str | None,
    positive: str | None,
    metric: str | None,
    check: bool,
) -> int:
    """Say where an audit stands."""
    from labeler.audit import Audit
    from labeler.cli.output import command, show_json, show_status

    with Audit.open(audit) as opened:
        now = opened.status(model, positive=positive, metric=metric)
    if check and now.verdict is None:
        amend = command("amend", audit, "--tolerance", "0.05")
        raise InputError(f"--check needs a tolerance or a ratio. Set one with `{amend}`.")
    if as_json:
        show_json(now.to_dict())
    else:
        show_status(now, everything)
    return EXIT_CODES[now.verdict] if check and now.verdict else 0
