"""Families of audits to replay."""

from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import pandas as pd

from labeler import Plan
from labeler.pool.goal import goal_of
from labeler.pool.read import read_pool
from tests.benchmarks.misleading import KINDS, misleading_pool
from tests.benchmarks.public import MODELS, REFERENCES, SUITE, THIRD, public
from tests.pools import synthetic_pool

# The method was worked out on the misleading pools with seeds 0 to 3. These were kept aside.
HELD_OUT = (1000, 1001)


@dataclass(frozen=True)
class Case:
    name: str
    pool: pd.DataFrame = field(repr=False)
    plan: Plan
    batch: int = 1

    def but(self, name="", batch=1, **options):
        return Case(f"{self.name} {name}".strip(), self.pool, replace(self.plan, **options), batch)

    def load(self):
        """The design, the goal and the truth."""
        read = read_pool(self.pool, replace(self.plan, seed=0))
        return read.design(), goal_of(read.plan, read.groups.names), self.pool["truth"].to_numpy() == 1


def auditable(pool, score):
    """An audit refuses a score that puts every row on one side."""
    return 0 < (public(pool)[score] > 0.5).mean() < 1


def real(pool, score, metric, **options):
    plan = Plan(score=score, metric=metric, **{"group": "group", "reference": REFERENCES.get(pool)} | options)
    return Case(f"{pool} {score} {metric}", public(pool), plan)


def suite(listed=SUITE):
    return [real(case.pool, case.score, case.metric, width=case.width) for case in listed]


def other():
    """Real pools, a model and a metric that the suite leaves out."""
    unseen = product(("compas-sex", "compasv-race", "german-age", "ricci-race"), ("lr", "mlp"), ("accuracy", "tpr"))
    seen = product(("adult-race", "adult-sex", "bank-age", "compas-race"), ["mlp"], ("tpr", "fpr"))
    text = product(["gap-pronouns"], ["score"], ("accuracy", "tpr", "fpr"))
    return [real(*case) for case in (*unseen, *seen, *text) if auditable(*case[:2])]


def misleading():
    return [
        Case(f"{kind} {seed} {metric}", misleading_pool(kind, seed), Plan(score="score", group="group", metric=metric))
        for kind, seed, metric in product(KINDS, HELD_OUT, ("accuracy", "tpr", "fpr"))
    ]


def _sample():
    """A third of the suite, with every pool, model and metric in it."""
    return suite(THIRD)


def settings():
    """Other levels and targets, and tiny pools."""
    families = {f"level {level}": [case.but(level=level) for case in _sample()] for level in (0.8, 0.99)}
    for factor in (2, 0.6):
        families[f"width × {factor}"] = [case.but(width=case.plan.width * factor) for case in _sample()]
    families["20 to 80 rows"] = [
        Case(
            f"{rows} rows {metric}",
            synthetic_pool(rows, seed=rows),
            Plan(score="score", group="group", metric=metric, width=0.3),
        )
        for rows, metric in product((20, 40, 80), ("accuracy", "tpr", "fpr"))
    ]
    return families


def groups():
    return [
        real(pool, "lr", metric, group=columns, reference=None, width=width).but(" & ".join(columns))
        for pool, columns, metric, width in (
            ("adult-race", ["race"], "tpr", 0.3),
            ("adult-race", ["race"], "accuracy", 0.15),
            ("adult-race", ["race", "sex"], "accuracy", 0.2),
            ("compas-race", ["race"], "equalized-odds", 0.3),
            ("compas-race", ["race", "sex"], "tpr", 0.3),
            ("compasv-sex", ["race"], "accuracy", 0.2),
        )
    ]


def helpers():
    return [case.but(helper=[model for model in MODELS if model != case.plan.score]) for case in suite()]


def bad_helpers():
    def with_helper(case, kind):
        pool, rng = case.pool, np.random.default_rng(0)
        good, noise = pool["mlp"], rng.random(len(pool))
        columns = {
            "noise": noise,
            "reversed": 1 - good,
            "one group": good.where(pool["group"] == case.plan.reference, noise),
        }
        return replace(case.but(helper="helper"), pool=pool.assign(helper=columns[kind]))

    kinds = ("noise", "reversed", "one group")
    return {"no helper": _sample()} | {kind: [with_helper(case, kind) for case in _sample()] for kind in kinds}


def batches():
    return {f"batches of {batch}": [case.but(batch=batch) for case in _sample()] for batch in (1, 20, 100)}


def random_picks():
    return [case.but(strategy="random") for case in _sample()]


FAMILIES = {
    family.__name__.replace("_", "-"): family
    for family in (suite, other, misleading, settings, groups, helpers, bad_helpers, batches, random_picks)
}
