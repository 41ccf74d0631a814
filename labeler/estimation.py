"""The figures for a file in which a random part has labels. It needs no audit file."""

from dataclasses import replace

import numpy as np

from labeler.exchange.choices import cannot_tell_words
from labeler.labeling.unfiled import Unfiled
from labeler.plan import Plan
from labeler.pool.random_samples import refuse_unless_random
from labeler.pool.read import read_pool
from labeler.results.summary import summarize
from labeler.stats.sample.answers import NONE, Answers
from labeler.tables.read import Tabular
from labeler.tables.values import is_one_of
from labeler.views.status import Status

_REMEDY = "Label a random sample. Or make an audit and import these labels, which then count only for their own rows."


def estimate(pool: Tabular, plan: Plan, label: str, *, encoding: str | None = None) -> Status:
    """Estimate the plan's gaps from the column `label`, which is blank where there is none, and x for cannot tell."""
    plan = replace(plan, strategy="random", seed=plan.seed or 0, overlap=0, expert=())
    read = read_pool(pool, plan, encoding, labels=label)
    cannot_tell = cannot_tell_words(read.classes)
    labels = read.labels(label, "--label", blanks=True, skip=cannot_tell)
    untold = is_one_of(read.table.text(read.table.column(label, "--label")), cannot_tell)
    desk, rows = Unfiled(read).start(plan.seed or 0).desk, np.flatnonzero(np.isfinite(labels) | untold)
    answers = Answers.random_sample(rows, np.nan_to_num(labels[rows], nan=NONE).astype(int))
    refuse_unless_random(desk.survey.questions[0], rows, answers.label, _REMEDY)
    desk.survey = desk.survey.given(answers)
    return Status.of(summarize(desk, desk.latest, read.source, desk.stop_reason()))
