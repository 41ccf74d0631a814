import os
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

from labeler.cli.options import encoding_option, example, json_option, plan_from, plan_options, pool_argument
from labeler.plan import METHODS

if TYPE_CHECKING:
    from labeler.views.simulation import Simulation

# Another process takes a second to start, which this many runs repay.
_RUNS_PER_JOB = 10


@click.command(epilog=example("simulate labeled.csv --truth truth --score score --group sex --runs 100"))
@pool_argument
@click.option("--truth", required=True, metavar="COL", help="The true label of every row.")
@plan_options()
@click.option(
    "--runs", type=int, default=1, metavar="N", help="How many audits to run. Run i has the seed + i. Default: 1"
)
@click.option("--method", type=click.Choice(METHODS), default="bc", help="Whose figures to report. Default: bc")
@click.option("--batch", type=int, default=1, metavar="N", help="Pick N rows at a time, as a worklist does.")
@click.option("--jobs", type=int, metavar="N", help="How many processes to use. Default: up to one for each core.")
@encoding_option
@json_option
def simulate(
    pool: Path,
    truth: str,
    runs: int,
    method: str,
    batch: int,
    jobs: int | None,
    encoding: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Try a plan on a pool whose true labels are known."""
    from labeler import simulation
    from labeler.cli.output import progress_bar, show_json

    plan = plan_from(options, pool, encoding)
    if jobs is None:
        jobs = max(min(os.cpu_count() or 1, runs // _RUNS_PER_JOB), 1)
    with progress_bar("Simulating", always=True) as report:
        done = simulation.simulate(
            pool, plan, truth, runs=runs, method=method, batch=batch, encoding=encoding, jobs=jobs, on_progress=report
        )
    if as_json:
        show_json(done.to_dict())
    else:
        _show(done)


def _show(done: "Simulation") -> None:
    from labeler.cli.output import say, show
    from labeler.display.tables import TextTable
    from labeler.display.units import counted, gap_span, signed
    from labeler.printable import one_line
    from labeler.stats.intervals import Interval

    labels, reasons = [run.labels for run in done.runs], [run.stop_reason for run in done.runs]
    say(
        f"{counted(len(labels), 'run')} of {done.method} from seed {done.plan.seed}: "
        f"{done.mean_labels:,.0f} labels on average ({min(labels):,} to {max(labels):,}) of {done.rows:,} rows.",
        f"Stopped on: {', '.join(f'{reason} {reasons.count(reason)}' for reason in sorted(set(reasons)))}.",
        f"Every interval held the pool's true gap in {done.coverage:.1%} of runs.",
        "",
    )
    rows = []
    for gaps in zip(*(run.gaps for run in done.runs), strict=True):
        ends = [(gap.mean, gap.low, gap.high) for gap in gaps if gap.mean is not None]
        average = Interval(*map(fmean, zip(*ends, strict=True))) if ends else None
        held = f"{fmean(gap.holds for gap in gaps):.0%}"
        rows.append([one_line(gaps[0].group), gaps[0].metric, signed(gaps[0].truth), gap_span(average), held])
    title = f"Gaps to {one_line(done.plan.reference or '')}, in points"
    show(TextTable(title, ["Group", "Metric", "True gap", "Average result", "Held"], rows))
