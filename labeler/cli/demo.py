from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from demo_data import DEMOS, Demo
from labeler.cli.options import PATH, example, name_option, need_terminal


@click.command(epilog=example("demo", "demo tickets --auto", "demo --write-pool pool.csv"))
@click.argument("pool", type=click.Choice(list(DEMOS)), default=next(iter(DEMOS)))
@click.option("--auto", is_flag=True, help="Answer from the truth, at a pace that you can watch.")
@click.option("--keep", type=PATH, metavar="AUDIT", help="Keep the audit in this file, to try other commands on.")
@click.option("--write-pool", type=PATH, metavar="CSV", help="Only write the synthetic pool, with its truth.")
@name_option
def demo(pool: str, auto: bool, keep: Path | None, write_pool: Path | None, name: str) -> None:
    """Try an audit of a synthetic pool. Tickets have several classes, and signs are pictures."""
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
            pictures = _pictures_beside(write_pool, chosen)
        click.echo(f"Wrote {len(rows):,} synthetic rows to {write_pool}.")
        if pictures:
            click.echo(f"Their pictures are in {pictures}.")
        return
    need_terminal("fairlabel demo --write-pool pool.csv")
    true_gap = estimate(rows, plan, "truth").gaps[0].frequentist
    truth = rows.pop("truth")
    answers = dict(zip(rows["id"], truth if chosen.classes else truth == 1, strict=True))
    with TemporaryDirectory() as folder:
        path = keep or Path(folder, "demo.db")
        plan = replace(plan, pictures=_pictures_beside(path, chosen))
        with Audit.create(path, rows, plan, guidelines=chosen.guidelines) as audit:
            DemoApp(audit, "synthetic" if auto else name, true_gap, answers if auto else None).run_to_end()


def _pictures_beside(file: Path, chosen: Demo) -> str | None:
    """Draws the demo's pictures, if it has any, and returns their folder."""
    from labeler.tables.files import already_exists

    if chosen.draw is None:
        return None
    folder = file.expanduser().with_name(f"{file.stem}-pictures")
    for each in (file, folder):
        if each.exists():
            raise already_exists(each)
    chosen.write_pictures(folder)
    return str(folder)
