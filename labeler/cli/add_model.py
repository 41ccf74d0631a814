from pathlib import Path
from typing import Any

import click

from labeler.cli.options import PATH, audit_argument, encoding_option, example, name_option, plan_options


@click.command(
    "add-model",
    epilog=example("add-model audit.db v2 scores.csv --score score", "add-model audit.db v3 --score rf --against v2"),
)
@audit_argument
@click.argument("model", metavar="NAME")
@click.argument("file", type=PATH, required=False)
@plan_options(("score", "threshold", "prediction", "positive"))
@click.option("--metric", metavar="NAME", help="The metric for this model. Default: the plan's.")
@click.option("--against", metavar="MODEL", help="Spend labels on the change from this earlier model.")
@click.option(
    "--width",
    type=float,
    metavar="W",
    help="The target for this model's gaps or, with --against, for their change. Default: the plan's, or half of it.",
)
@name_option
@encoding_option
def add_model(audit: Path, model: str, file: Path | None, name: str, **options: Any) -> None:
    """Add a model. The labels so far count for it too.

    Its columns are in the pool, or in FILE, which has a row for each of the pool's ids.
    """
    from labeler.audit import Audit
    from labeler.cli.output import command, say
    from labeler.display import wording
    from labeler.display.units import counted
    from labeler.printable import quoted

    with Audit.open(audit) as opened:
        notes = opened.add_model(model, file, lead=name, **options)
        status = opened.status(model)
    counts = f" All labels count for it: {counted(status.labels, 'label')} so far." if status.labels else ""
    say(f"Added {quoted(status.model)}.{counts}", *notes, "", wording.finding(status), wording.state_sentence(status))
    if status.needs_labels and status.stop_reason in ("width", "verdict"):
        say("It needs no more labels.")
    earlier = status.own_model.against or status.models[-2].name
    comparing = command("compare", audit, earlier, status.model)
    if status.stop_reason:
        say("", f"Next: {comparing}")
    else:
        say("", f"Next: {command('label', audit)}", f"Then: {comparing}")
