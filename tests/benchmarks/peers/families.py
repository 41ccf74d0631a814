"""The gaps that the peers are asked for."""

from itertools import combinations

import numpy as np

from tests.benchmarks.peers.gap import Gap, cells_of
from tests.benchmarks.public import REFERENCES, SUITE, THIRD, public

JUDGE_ERROR = 0.05


def binary(case, pool, chance, sources):
    """`chance` and each column of `sources` give a row's chance of being positive."""
    flagged = pool[case.score].to_numpy() > 0.5
    cells = cells_of(
        (pool["group"] != REFERENCES[case.pool]).to_numpy(),
        flagged,
        pool["truth"].to_numpy() != flagged,
        np.abs(flagged - chance.to_numpy()),
        np.abs(flagged[:, None] - sources.to_numpy()),
    )
    return Gap(case.name, cells, case.metric, case.width)


def suite():
    for case in SUITE:
        pool = public(case.pool)
        yield binary(case, pool, pool[case.score], pool[[case.score]])


def helpers():
    """A peer that takes one proxy gets the mean of the four models."""
    for case in SUITE:
        pool = public(case.pool)
        scores = pool[[case.score, *case.helpers]]
        yield binary(case, pool, scores.mean(axis="columns"), scores)


def judged(pool):
    """With a column `judge`: synthetic answers, each wrong by the same chance."""
    errs = np.random.default_rng(0).random(len(pool)) < JUDGE_ERROR
    return pool.assign(judge=pool["truth"].mask(errs, 1 - pool["truth"]))


def judge():
    """The judge answers every row. A peer that takes one proxy gets Bayes' rule, with the judge's true error rate."""
    for case in THIRD:
        pool = judged(public(case.pool))
        # Clipped, so that an overconfident score cannot overrule the judge.
        prior, answer = pool[case.score].clip(0.1, 0.9), (pool["judge"] - JUDGE_ERROR).abs()
        chance = prior * answer / (prior * answer + (1 - prior) * (1 - answer))
        yield binary(case, pool, chance, pool[[case.score, "judge"]])


def classes():
    """The accuracy of a model with three classes, for each pair of groups."""
    pool = public("sentiment")
    for reference, other in combinations(sorted(set(pool["group"])), 2):
        pair = pool[pool["group"].isin([reference, other])]
        predicted, risk = pair["predicted"].to_numpy(), 1 - pair["confidence"].to_numpy()
        wrong = pair["sentiment"].to_numpy() != predicted
        cells = cells_of((pair["group"] == other).to_numpy(), predicted, wrong, risk, risk[:, None])
        yield Gap(f"sentiment {reference} {other}", cells, "accuracy", 0.1)


FAMILIES = {family.__name__: family for family in (suite, helpers, judge, classes)}
