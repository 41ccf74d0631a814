from pathlib import Path
from tempfile import TemporaryDirectory

import click

from demo_data import DEMOS
from labeler.cli.options import PATH, example, name_option, need_terminal


@click.command(epilog=example("demo", "demo refunds --auto", "demo --write-pool pool.csv"))
@click.argument("pool", type=click.Choice(list(DEMOS)), default=next(iter(DEMOS)))
@click.option("--auto", is_flag=True, help="Answer from the truth, at a pace that you can watch.")
@click.option("--keep", type=PATH, metavar="AUDIT", help="Keep the audit in this file, to try other commands on.")
@click.option("--write-pool", type=PATH, metavar="CSV", help="Only write the synthetic pool, with its truth.")
@name_option
def demo(pool: str, auto: bool, keep: Path | None, write_pool: Path | None, name: str) -> None:
    """Try an audit of a synthetic pool."""
    import pandas as pd

    from labeler.audit import Audit
    from labeler.estimation import estimate
    from labeler.plan import Plan
    from labeler.tables.files import whole_file
    from labeler.tables.write import write_csv
    from labeler.tui.demo_app import DemoApp

    chosen = DEMOS[pool]
    rows, plan = pd.DataFrame(chosen.rows()), Plan(**chosen.plan)
    if write_pool is not None:
        with whole_file(write_pool, replace=False) as draft:
            write_csv(rows, draft)
        click.echo(f"Wrote {len(rows):,} synthetic rows to {write_pool}.")
        return
    need_terminal("fairlabel demo --write-pool pool.csv")
    true_gap = estimate(rows, plan, "truth").gaps[0].frequentist
    answers = dict(zip(rows["id"], rows.pop("truth") == 1, strict=True))
    with (
        TemporaryDirectory() as folder,
        Audit.create(keep or Path(folder, "demo.db"), rows, plan, guidelines=chosen.guidelines) as audit,
    ):
        DemoApp(audit, "synthetic" if auto else name, true_gap, answers if auto else None).run_to_end()
