from pathlib import Path
from typing import Any

import click

from labeler.cli.options import PATH, audit_argument, encoding_option, example, plan_from, plan_options, pool_argument
from labeler.errors import InputError


@click.command(epilog=example("init audit.db pool.csv --score score --group sex --id id --metric tpr"))
@audit_argument
@pool_argument
@plan_options()
@click.option("--guidelines", type=PATH, metavar="FILE", help="A UTF-8 text file of guidance for annotators.")
@encoding_option
def init(audit: Path, pool: Path, guidelines: Path | None, encoding: str | None, **options: Any) -> None:
    """Make an audit from a pool of scored rows.

    POOL is a CSV, TSV, xlsx, Parquet or JSON file. AUDIT is the new file, which holds everything from then on.
    """
    from labeler.audit import Audit
    from labeler.cli.output import command, progress_bar, say, show
    from labeler.display import tables, wording
    from labeler.display.units import counted, target_points

    plan, text = plan_from(options, pool, encoding), _read(guidelines) if guidelines else None
    with progress_bar("Reading the pool") as report:
        made = Audit.create(audit, pool, plan, guidelines=text, encoding=encoding, on_progress=report)
    status, width = made.status(), made.plan.target_width
    costs = {"This plan": status.forecast}
    if width is not None:
        costs |= {f"Width {each:g} ({target_points(each)})": made.cost(each) for each in (width * 1.5, width / 2)}
    rows = [
        [
            name,
            f"about {counted(cost.labels, 'label')} ({cost.low:,} to {cost.high:,})"
            if cost.reachable
            else "out of reach",
        ]
        for name, cost in costs.items()
    ]
    show(tables.plan(status), tables.TextTable("What it should cost", [], rows))
    say("", *wording.cautions(status), *(wording.gap_sentence(gap, plan) for gap in status.gaps if gap.undefined))
    if not plan.show:
        found = "the one column of free text" if status.plan.show else "only ids, since no column holds free text"
        say(f"Annotators see {found}. To choose columns, make the audit with --show COL.")
    say(f"Made {audit}. Next: {command('label', audit)}")


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        raise InputError(f"Cannot read --guidelines {path}: {cause}. Give a UTF-8 text file.") from None
