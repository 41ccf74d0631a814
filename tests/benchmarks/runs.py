"""Seeded runs of many cases, on every core."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from multiprocessing import get_context

import numpy as np
import pandas as pd

from labeler import ModelPlan, Plan
from labeler.labeling.adding import checked, read_and_cut
from labeler.labeling.unfiled import Unfiled
from labeler.pool.read import read_pool
from labeler.results.runs import ended, true_gaps
from labeler.simulation import cast_of


@dataclass(frozen=True)
class Case:
    name: str
    pool: pd.DataFrame | Callable[[], pd.DataFrame] = field(repr=False)
    plan: Plan
    truth: str = "truth"
    errors: tuple[float, ...] = ()
    votes: tuple[str, ...] = ()
    judge: float | str | None = None
    recast: Callable | None = None  # from the pool, a seed and the team, to another team
    models: tuple[ModelPlan, ...] = ()  # added one after another, each at the stop before it
    at_once: bool = False  # the first model gets no labels of its own
    batch: int | None = None

    def but(self, name="", **changes):
        own = {key: changes.pop(key) for key in list(changes) if key in self.__dataclass_fields__}
        return replace(self, name=f"{self.name} {name}".strip(), plan=replace(self.plan, **changes), **own)

    @cached_property
    def frame(self):
        return self.pool() if callable(self.pool) else self.pool

    @cached_property
    def loaded(self):
        read = read_pool(self.frame, replace(self.plan, seed=0), labels=self.truth)
        return read.table, Unfiled(read), cast_of(read, self.truth, self.errors, self.votes, self.judge)

    def play(self, seed, least_batch=1, watch=None):
        """The desk at the end, and a `Run` for each model. `watch` sees the desk before every turn."""
        table, unfiled, cast = self.loaded
        replay, team, runs = unfiled.start(seed), cast.team(seed), []
        team = self.recast(self.frame, seed, team) if self.recast else team

        def batch(desk):
            if watch:
                watch(desk)
            return self.batch or max(hurried(desk) // sum(not each.is_judge for each in team), least_batch)

        for model in (None, *self.models):
            if model:
                replay.add_model(read_and_cut(replay.desk, checked(replay.desk, model), table)[0])
            if model or not self.at_once:
                runs.append(ended(replay.desk, seed, replay.play(team, cast.lead(), batch), cast.truth))
        return replay.desk, runs


def true_gap(case):
    """The first of the case's gaps, in its whole pool."""
    _, unfiled, cast = case.loaded
    return true_gaps(unfiled.start(0).desk.survey.questions[0], cast.truth)[0]


def hurried(desk):
    """Rows are picked several at a time while the stop is far, and never more than a hundredth of them near it."""
    far = 1.0
    for standing in desk.standings().values():
        far = max(far, (standing.reach / np.maximum(standing.slack, 1e-9))[~standing.done].max(initial=0))
    labels = desk.ledger.answers
    return max(labels // 100, int((labels + 16) * min(far**2 - 1, 0.6) / 3))


_work = None


def each(function, tasks):
    """`function` of every task. The workers are forked, so neither has to be pickled. JOBS limits them."""
    global _work
    tasks = list(tasks)
    _work = function, tasks
    with get_context("fork").Pool(int(os.environ.get("JOBS", os.cpu_count())), maxtasksperchild=8) as workers:
        return workers.map(_do, range(len(tasks)), chunksize=1)


def _do(index):
    function, tasks = _work
    return function(tasks[index])


def geometric_mean(values):
    return float(np.exp(np.log(np.maximum(values, 1e-9)).mean()))
