"""Audits of a pool whose truth is known, to see what a plan costs and whether its intervals hold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing import get_context

import numpy as np
from scipy.special import expit

from labeler.errors import InputError
from labeler.labeling.adding import checked, read_and_cut
from labeler.labeling.desk import Desk
from labeler.labeling.paper_replay import replay_paper
from labeler.labeling.players import Cast
from labeler.labeling.unfiled import Unfiled
from labeler.plan import METHODS, ModelPlan, Plan
from labeler.pool.read import Pool, read_pool
from labeler.results.runs import Run, ended, run_gaps
from labeler.stats.posteriors.paper import Bins
from labeler.stats.sample.odds import log_odds
from labeler.tables.read import Tabular
from labeler.tables.table import Table
from labeler.views.simulation import Simulation


def simulate(
    pool: Tabular,
    plan: Plan,
    truth: str,
    *,
    runs: int = 1,
    method: str = "bc",
    batch: int = 1,
    errors: Sequence[float] = (),
    votes: Sequence[str] = (),
    judge: float | str | None = None,
    then: ModelPlan | None = None,
    encoding: str | None = None,
    jobs: int = 1,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Simulation:
    """Run audits that are answered from the column `truth`. Run i has the plan's seed + i.

    `errors` makes an annotator for each error rate, and `votes` deals out columns of real answers. `judge` is an
    error rate or a column. The plan's experts answer from the truth. `then` is a second model, added at the stop.
    """
    if method not in METHODS:
        raise InputError(f"--method cannot be {method!r}. Choose from: {', '.join(METHODS)}.")
    if min(runs, batch, jobs) < 1:
        raise InputError("--runs, --batch and --jobs are at least 1.")
    read = read_pool(pool, plan, encoding, labels=truth)
    runner = Runner(Unfiled(read), cast_of(read, truth, errors, votes, judge), method, batch)
    if then is not None:
        runner = replace(runner, then=(then, read.table))
    if method.startswith("paper"):
        if errors or votes or judge is not None or then or read.classes or plan.tags or plan.ratio:
            raise InputError("The paper's methods take one yes/no model, disjoint groups, true labels and no --ratio.")
        groups, model = read.groupings[0], read.model
        chance = expit(log_odds(model.score, model.predicted))
        runner = replace(runner, bins=Bins.cut(groups.codes, len(groups.names), model.predicted, chance))
    done, first = [], read.plan.seed or 0
    for run in runner.each(range(first, first + runs), min(jobs, runs)):
        done.append(run)
        on_progress(len(done) / runs)
    return Simulation(read.plan, method, len(read.ids), tuple(done))


def cast_of(pool: Pool, truth: str, errors: Sequence[float], votes: Sequence[str], judge: float | str | None) -> Cast:
    if not all(0 <= rate <= 1 for rate in (*errors, *([] if judge is None or isinstance(judge, str) else [judge]))):
        raise InputError("An error rate is a share from 0 to 1, such as 0.05.")
    voted = np.array([pool.labels(column, "--votes", blanks=True) for column in votes]) if votes else None
    if voted is not None and not np.isfinite(voted).any(axis=0).all():
        raise InputError("--votes needs an answer for every row, in at least one of its columns.")
    return Cast(
        truth=pool.labels(truth, "--truth", blanks=False).astype(int),
        labels=len(pool.classes) or 2,
        errors=errors,
        votes=voted,
        experts=pool.plan.expert,
        judge_error=None if isinstance(judge, str) else judge,
        judge_votes=pool.labels(judge, "--judge", blanks=True) if isinstance(judge, str) else None,
    )


@dataclass(frozen=True, eq=False)
class Runner:
    """One run for each seed."""

    unfiled: Unfiled
    cast: Cast
    method: str = "bc"
    batch: int | Callable[[Desk], int] = 1
    then: tuple[ModelPlan, Table] | None = None
    bins: Bins | None = None  # for the paper's methods

    def __call__(self, seed: int) -> Run:
        replay, truth = self.unfiled.start(seed), self.cast.truth
        if self.bins is not None:
            return self._by_the_paper(replay.desk, self.bins, seed)
        team, lead = self.cast.team(seed), self.cast.lead()
        run = ended(replay.desk, seed, replay.play(team, lead, self.batch), truth, self.method)
        if self.then is None:
            return run
        replay.add_model(read_and_cut(replay.desk, checked(replay.desk, self.then[0]), self.then[1])[0])
        return replace(run, then=ended(replay.desk, seed, replay.play(team, lead, self.batch), truth, self.method))

    def _by_the_paper(self, desk: Desk, bins: Bins, seed: int) -> Run:
        [question], truth = desk.survey.questions, self.cast.truth
        labels, reason, bounds = replay_paper(bins, question.goal, desk.survey.order, truth == 1, self.method)
        verdicts = [verdict if question.goal.judges else None for verdict in question.goal.verdicts(bounds)]
        return Run(seed, labels, reason, tuple(run_gaps(desk.groupings[0], question, bounds, truth, verdicts)), labels)

    def each(self, seeds: range, jobs: int) -> Iterator[Run]:
        if jobs == 1:
            yield from map(self, seeds)
            return
        with get_context("spawn").Pool(jobs) as workers:  # leaving it ends them at once
            yield from workers.imap(self, seeds, chunksize=max(len(seeds) // (25 * jobs), 1))
