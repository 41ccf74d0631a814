"""The figures for a file in which a random part has labels. It needs no audit file."""

from dataclasses import replace

import numpy as np

from labeler.plan import Plan
from labeler.pool.goal import goal_of
from labeler.pool.read import read_pool
from labeler.results.summary import summarize
from labeler.results.team import Team
from labeler.stats.survey import Answer, Survey
from labeler.tables.read import Tabular
from labeler.views import Status


def estimate(pool: Tabular, plan: Plan, label: str, *, encoding: str | None = None) -> Status:
    """Estimate the plan's gaps from the column `label`, which is blank in the rows that have no label."""
    read = read_pool(pool, replace(plan, strategy="random", seed=plan.seed or 0), encoding, labels=label)
    labels = read.labels(label, "--label", blanks=True)
    survey = Survey(read.design(), goal_of(read.plan, read.groups.names))
    rows = survey.design.order[np.isfinite(labels[survey.design.order])]
    survey.record_all(rows, np.where(labels[rows], Answer.YES, Answer.NO))
    return Status.of(summarize(survey, read.plan, read.groups.names, read.source, Team(), rows.tolist()))
