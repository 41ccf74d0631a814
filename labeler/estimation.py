"""The figures for a file in which a random part has labels. It needs no audit file."""

from dataclasses import replace

import numpy as np

from labeler.labeling.unfiled import Unfiled
from labeler.plan import Plan
from labeler.pool.random_samples import refuse_unless_random
from labeler.pool.read import read_pool
from labeler.results.summary import summarize
from labeler.stats.sample.answers import Answers
from labeler.tables.read import Tabular
from labeler.views.status import Status

_REMEDY = "Label a random sample. Or make an audit and import these labels, which then count only for their own rows."


def estimate(pool: Tabular, plan: Plan, label: str, *, encoding: str | None = None) -> Status:
    """Estimate the plan's gaps from the column `label`, which is blank in the rows that have no label."""
    plan = replace(plan, strategy="random", seed=plan.seed or 0, overlap=0, expert=())
    read = read_pool(pool, plan, encoding, labels=label)
    labels = read.labels(label, "--label", blanks=True)
    desk, rows = Unfiled(read).start(plan.seed or 0).desk, np.flatnonzero(np.isfinite(labels))
    desk.survey = desk.survey.given(Answers.random_sample(rows, labels[rows].astype(int)))
    refuse_unless_random(desk.survey.questions[0], rows, desk.survey.answers.label, _REMEDY)
    return Status.of(summarize(desk, desk.latest, read.source, desk.stop_reason()))
