"""The figures for a file in which a random part has labels. It needs no audit file."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd

from labeler.plan import Plan
from labeler.pool import read_pool
from labeler.stats.survey import Answer, Survey
from labeler.status import Source, Status
from labeler.summary import goal_of, summarize
from labeler.team import Team


def estimate(pool: str | Path | pd.DataFrame, plan: Plan, label: str, *, encoding: str | None = None) -> Status:
    """Estimate the plan's gaps from the column `label`, which is blank in the rows that have no label."""
    read = read_pool(pool, replace(plan, strategy="random"), encoding=encoding, hidden=[label])
    labels = read.labels(label)
    survey = Survey(read.design(), goal_of(read.plan, read.group_names))
    rows = survey.design.order[np.isfinite(labels[survey.design.order])]
    survey.record_all(rows, np.where(labels[rows], Answer.YES, Answer.NO))
    source = Source(read.name, read.sha256, version("fairlabel"), None, read.notes)
    return summarize(survey, read.plan, read.group_names, source, Team(), rows.tolist())
