import os
from pathlib import Path
from typing import Any

import click

from labeler.cli.options import encoding_option, example, json_option, plan_from, plan_options, pool_argument
from labeler.errors import InputError
from labeler.plan import METHODS, ModelPlan, Plan

# Another process takes a second to start, which this many runs repay.
_RUNS_PER_JOB = 10


@click.command(
    epilog=example(
        "simulate labeled.csv --truth truth --score score --group sex --runs 100",
        "simulate labeled.csv --truth truth --score score --group sex --errors 0.15,0,0",
    )
)
@pool_argument
@click.option("--truth", required=True, metavar="COL", help="The true label of every row.")
@plan_options()
@click.option(
    "--runs", type=int, default=1, metavar="N", help="How many audits to run. Run i has the seed + i. Default: 1"
)
@click.option("--method", type=click.Choice(METHODS), default="bc", help="Whose figures to report. Default: bc")
@click.option("--batch", type=int, default=1, metavar="N", help="Pick N rows at a time, as a worklist does.")
@click.option("--jobs", type=int, metavar="N", help="How many processes to use. Default: up to one for each core.")
@click.option("--errors", metavar="RATES", help="An annotator for each error rate, such as 0.15,0,0.")
@click.option("--votes", multiple=True, metavar="COL", help="A column of real annotators' answers. Repeatable.")
@click.option("--judge", metavar="RATE|COL", help="A judge with this error rate, or with this column's answers.")
@click.option("--then-score", metavar="COL", help="Add a second model at the stop, with this score.")
@click.option("--then-threshold", type=float, metavar="X", help="Its threshold; by itself, for the first score.")
@click.option("--then-prediction", metavar="COL", help="Its decisions or classes.")
@click.option("--then-against", is_flag=True, help="Spend its labels on the change from the first model.")
@click.option("--then-width", type=float, metavar="W", help="The target for its gaps, or for that change.")
@encoding_option
@json_option
def simulate(
    pool: Path,
    truth: str,
    runs: int,
    jobs: int | None,
    errors: str | None,
    judge: str | None,
    encoding: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Try a plan on a pool whose true labels are known.

    Annotators answer from --truth, unless --errors or --votes says otherwise. An --expert always does.
    """
    from labeler import simulation
    from labeler.cli.output import progress_bar, say, show, show_json
    from labeler.display import simulated

    how = {name: options.pop(name) for name in ("method", "batch", "votes")}
    second = {name.removeprefix("then_"): options.pop(name) for name in list(options) if name.startswith("then_")}
    plan = plan_from(options, pool, encoding)
    how |= {"errors": _rates(errors), "judge": _rate_or_column(judge), "then": _second_model(plan, **second)}
    if jobs is None:
        jobs = max(min(os.cpu_count() or 1, runs // _RUNS_PER_JOB), 1)
    with progress_bar("Simulating", always=True) as report:
        done = simulation.simulate(
            pool, plan, truth, runs=runs, encoding=encoding, jobs=jobs, on_progress=report, **how
        )
    if as_json:
        show_json(done.to_dict())
        return
    say(*simulated.first_lines(done), "")
    show(simulated.beside_the_truth(done))
    if (then := simulated.with_second_model(done)) is not None:
        say("", *simulated.second_lines(done, then, second["against"]), "")
        show(simulated.beside_the_truth(then, second["against"]))


def _rates(typed: str | None) -> list[float]:
    try:
        return [] if typed is None else [float(rate) for rate in typed.split(",")]
    except ValueError:
        raise InputError("--errors takes an error rate for each annotator, such as 0.15,0,0.") from None


def _rate_or_column(typed: str | None) -> float | str | None:
    try:
        return None if typed is None else float(typed)
    except ValueError:
        return typed


def _second_model(
    plan: Plan, score: str | None, threshold: float | None, prediction: str | None, against: bool, width: float | None
) -> ModelPlan | None:
    if score is None and threshold is None and prediction is None:
        if against or width is not None:
            raise InputError("Give the second model: --then-score, --then-threshold or --then-prediction.")
        return None
    first = ModelPlan.first(plan).name
    return ModelPlan(
        name=f"after {first}",
        score=score or (plan.score if prediction is None else None),
        threshold=threshold,
        prediction=prediction,
        against=first if against else None,
        width=width,
    )
