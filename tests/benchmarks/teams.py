"""Families of audits whose annotators err, and judges."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from tests.benchmarks.cases import HELD_OUT, pairs, synthetic, third
from tests.benchmarks.misleading import rare_pool


def _in_other_group(pool):
    return (pool["group"] != pool["group"].mode()[0]).to_numpy()


def _wrong_in_one_group(case, standard):
    """Each of three is wrong a tenth of the time in the smaller group. Their majority is then wrong in 2.8% of it."""
    pool, rng = case.pool, np.random.default_rng(0)
    votes = {f"vote {each}": pool["truth"] ^ (_in_other_group(pool) & (rng.random(len(pool)) < 0.1)) for each in "abc"}
    pool = pool.assign(**votes, majority=(sum(votes.values()) > 1).astype(int))
    return case.but(pool=pool, votes=tuple(votes), truth=standard)


def biased_alike(pool, seed, team):
    """All but the expert say yes to the same fifth of the smaller group's negatives."""
    seen_as_yes = _in_other_group(pool) & (np.random.default_rng([seed, 4]).random(len(pool)) < 0.2)

    def biased(player):
        return replace(player, answer=lambda row: 1 if seen_as_yes[row] else player.answer(row))

    return [player if player.name == "expert" or not _is_swayed(player, team) else biased(player) for player in team]


def _is_swayed(player, team):
    """Where there is a judge, it alone is biased."""
    return player.is_judge or not any(each.is_judge for each in team)


def blind_spot(share, seed):
    """This share of the rows that the model surely rejects in one group are positive. The column `seen` misses them."""
    rng = np.random.default_rng(seed)
    score, other = expit(rng.normal(0, 5, 6000)), rng.random(6000) < 0.3
    seen, hidden = rng.random(6000) < score, other & (score < 0.03) & (rng.random(6000) < share)
    return pd.DataFrame(
        {"score": score, "group": np.where(other, "b", "a"), "seen": seen * 1, "truth": (seen | hidden) * 1}
    )


def _with_raters(case):
    """Fifteen of each sentence's own raters, as columns."""
    votes = [[int(vote == "+") for vote in each[:15]] for each in case.pool["votes"].astype(str)]
    raters = pd.DataFrame(votes, index=case.pool.index).add_prefix("rater ")
    return case.but(pool=case.pool.join(raters), votes=tuple(raters.columns), expert="expert")


def _hatecheck(case):
    columns = tuple(f"a{number}" for number in range(1, 11))
    return case.but(votes=columns)


def teams():
    careful = (0, 0, 0)
    hate = [case for metric in ("accuracy", "fpr") for case in pairs("hatecheck-votes", "score", metric)[::7]]
    text = [case for metric in ("accuracy", "tpr") for case in pairs("sentiment", "tfidf", metric)[::2]]
    slips = [
        synthetic(f"1% of 20,000, {at}", partial(rare_pool, 0.01, 20_000, HELD_OUT + at), "tpr") for at in range(3)
    ]
    blind = [
        synthetic(f"{share:.0%} hidden", partial(blind_spot, share, HELD_OUT), metric)
        for share, metric in product((0.1, 0.2, 0.4), ("accuracy", "tpr"))
    ]
    return {
        "no errors, no checks": [case.but(overlap=0) for case in third()],
        "one careful person": third(),
        "a careful team": [case.but(errors=careful) for case in third()],
        "1 of 3 wrong 15%": [case.but(errors=(0.15, 0, 0)) for case in third()],
        "all wrong 5%": [case.but(errors=(0.05,) * 3) for case in third()],
        "wrong in one group": [_wrong_in_one_group(case, "majority") for case in third()],
        "the same, against the truth": [_wrong_in_one_group(case, "truth") for case in third()],
        "real annotators": list(map(_hatecheck, hate)),
        "expert, all wrong 5%": [case.but(errors=(0.05,) * 3, expert="expert") for case in third()],
        "expert, biased alike": [case.but(errors=careful, expert="expert", recast=biased_alike) for case in third()],
        "expert, real raters": list(map(_with_raters, text)),
        "expert, blind spot": [case.but(votes=("seen",), expert="expert") for case in blind],
        "alone, 1% slips, 1% positives": [case.but(errors=(0.01,)) for case in slips],
        "judge wrong 5%": [case.but(judge=0.05) for case in third()],
        "judge of noise": [case.but(judge=0.5) for case in third()],
        "judge reversed": [case.but(judge=0.95) for case in third()],
        "judge, blind spot": [case.but(judge="seen") for case in blind],
        "judge biased": [case.but(judge=0.02, recast=biased_alike) for case in third()],
    }
