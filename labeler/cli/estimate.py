from pathlib import Path
from typing import Any

import click

from labeler.cli.options import encoding_option, example, json_option, plan_from, plan_options, pool_argument


@click.command(epilog=example("estimate partly-labeled.csv --label truth --score score --group sex"))
@pool_argument
@click.option("--label", required=True, metavar="COL", help="The true labels, blank where there is none.")
@plan_options()
@encoding_option
@json_option
@click.option("--all", "everything", is_flag=True, help="Add the methods, the other metrics and the plan.")
def estimate(pool: Path, label: str, encoding: str | None, as_json: bool, everything: bool, **options: Any) -> None:
    """Estimate the gaps from a file labeled in part, at random."""
    from labeler import estimation
    from labeler.cli.output import show_json, show_status

    status = estimation.estimate(pool, plan_from(options, pool, encoding), label, encoding=encoding)
    if as_json:
        show_json(status.to_dict())
    else:
        show_status(status, everything)
