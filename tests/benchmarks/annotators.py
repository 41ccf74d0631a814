"""Who is flagged; and the audit's checks against three answers to every row, by majority and by Dawid-Skene.

The last needs `crowd-kit`.
"""

import sys

import numpy as np
import pandas as pd

from labeler.results.parts import parts_of
from labeler.results.quality import team_of
from labeler.stats.sample.answers import Answers
from tests.benchmarks.cases import third
from tests.benchmarks.runs import each, geometric_mean, true_gap

TEAMS = {"1 of 3 wrong 15%": (0.15, 0, 0), "all wrong 5%": (0.05,) * 3}


def flags(case, seed):
    desk, [run] = case.play(seed, least_batch=4)
    team = team_of(desk, parts_of(desk, desk.own_questions(desk.latest)))
    first, *others = (person.errors.stands_out for person in team.annotators if person.name != "lead")
    return {"answers": run.answers, "coverage": run.holds, "first flagged": first, "others flagged": np.mean(others)}


def three_answers(case, seed):
    """An audit that takes the majority as true. Dawid-Skene then labels the same rows from the same votes."""
    from crowdkit.aggregation import DawidSkene

    wrong = np.random.default_rng(seed).random((3, len(case.frame))) < np.array(case.errors)[:, np.newaxis]
    votes = case.frame["truth"].to_numpy() ^ wrong
    voted = case.but(pool=case.frame.assign(truth=(votes.sum(axis=0) > 1).astype(int)), errors=(), overlap=0)
    desk, [run] = voted.play(seed, least_batch=4)
    answers, truth = desk.survey.answers, true_gap(case)
    long = pd.DataFrame(votes[:, answers.rows].T).stack().rename_axis(["task", "worker"]).rename("label").reset_index()
    table = answers.table.copy()
    table[0] = DawidSkene(n_iter=30).fit_predict(long).sort_index()
    _, low, high = desk.survey.given(Answers(answers.rows, table)).standing(0).bounds[:, 0]
    majority = run.gaps[0].low - 1e-9 <= truth <= run.gaps[0].high + 1e-9
    return {"answers": 3 * run.labels, "majority": majority, "Dawid-Skene": low - 1e-9 <= truth <= high + 1e-9}


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 20
    for way in (flags, three_answers):
        for name, errors in TEAMS.items():

            def measure(case, way=way, errors=errors):
                return pd.DataFrame([way(case.but(errors=errors), seed) for seed in range(runs)]).mean()

            table = pd.DataFrame(each(measure, third()))
            figures = table.mean().round(3).to_dict() | {"answers": round(geometric_mean(table["answers"]))}
            print(f"== {way.__name__}, {name}: {figures}", flush=True)
