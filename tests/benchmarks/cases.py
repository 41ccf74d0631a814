"""Families of audits to replay."""

from functools import partial
from itertools import combinations, product

import numpy as np

from labeler import ModelPlan, Plan
from tests.benchmarks.misleading import KINDS, misleading_pool, rare_pool
from tests.benchmarks.public import MODELS, REFERENCES, SUITE, THIRD, public
from tests.benchmarks.runs import Case
from tests.pools import synthetic_pool

# The method was worked out on synthetic pools with seeds below 100. This one was kept aside.
HELD_OUT = 2000
SENTIMENT_MODELS = ("lexicon", "tfidf", "bert")


def real(pool, score, metric, **options):
    plan = Plan(score=score, metric=metric, **{"group": "group", "reference": REFERENCES.get(pool)} | options)
    return Case(f"{pool} {score} {metric}", public(pool), plan)


def synthetic(name, pool, metric, **options):
    return Case(f"{name} {metric}", pool, Plan(score="score", group="group", metric=metric, **options))


def pairs(pool, score, metric):
    """A case for every pair of the pool's groups."""
    rows, plan = public(pool), Plan(score=score, group="group", metric=metric)
    names = sorted(set(rows["group"]) - {""})
    return [
        Case(f"{pool} {score} {metric} {'/'.join(pair)}", rows[rows["group"].isin(pair)], plan)
        for pair in combinations(names, 2)
    ]


def suite():
    return [real(case.pool, case.score, case.metric, width=case.width) for case in SUITE]


def third():
    """A third of the suite, with every pool, model and metric in it."""
    return [real(case.pool, case.score, case.metric, width=case.width) for case in THIRD]


def other():
    """Real pools, a model and a metric that the suite leaves out."""
    unseen = product(("compas-sex", "compasv-race", "german-age", "ricci-race"), ("lr", "mlp"), ("accuracy", "tpr"))
    seen = product(("adult-race", "adult-sex", "bank-age", "compas-race"), ["mlp"], ("tpr", "fpr"))
    text = product(["gap-pronouns"], ["score"], ("accuracy", "tpr", "fpr"))
    # An audit refuses a score that puts every row on one side.
    return [real(*case) for case in (*unseen, *seen, *text) if 0 < (public(case[0])[case[1]] > 0.5).mean() < 1]


def distorted(seed=HELD_OUT):
    cases = product(KINDS, ("accuracy", "tpr", "fpr"))
    return [synthetic(f"{kind} {seed}", misleading_pool(kind, seed), metric) for kind, metric in cases]


def misleading():
    scores = [*(("sentiment", model) for model in SENTIMENT_MODELS), ("hatecheck-votes", "score")]
    return distorted() + [
        case for each, metric in product(scores, ("accuracy", "tpr")) for case in pairs(*each, metric)
    ]


def rare(seed=HELD_OUT):
    sizes = ((0.02, 10_000), (0.01, 30_000), (0.005, 20_000), (0.003, 300_000), (0.002, 100_000), (0.001, 1_000_000))
    return [
        synthetic(f"{share:.1%} of {rows:,}", partial(rare_pool, share, rows, seed), "tpr") for share, rows in sizes
    ]


def helpers():
    return [case.but(helper=[model for model in MODELS if model != case.plan.score]) for case in suite()]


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


def _successions():
    """Each of the suite's models and the next, and the same for two groups of `sentiment`."""
    after = {"lr": "rf", "rf": "nb", "nb": "lr", "lexicon": "tfidf", "tfidf": "bert", "bert": "lexicon"}
    text = [
        pairs("sentiment", model, metric)[at]
        for at, (model, metric) in enumerate(product(SENTIMENT_MODELS, ("accuracy", "tpr")))
    ]
    return [(case, after[case.plan.score]) for case in suite() + text]


def second_model():
    return [case.but(f"then {new}", models=(ModelPlan(name=new, score=new),)) for case, new in _successions()]


def threshold():
    return [
        case.but(f"then at {at}", models=(ModelPlan(name="moved", score=case.plan.score, threshold=at),))
        for case, at in zip(suite(), [0.4, 0.6, 0.6, 0.4] * 9, strict=True)
    ]


def change():
    """Only the change is labeled for, from the start."""
    return [
        case.but(f"to {new}", models=(ModelPlan(name=new, score=new, against=case.plan.score),), at_once=True)
        for case, new in _successions()
    ]


def odd_models():
    """A chain of five, and a second model that is unrelated to the first or reversed."""
    families = {"chain of five": [], "unrelated": [], "reversed": []}
    for case in third():
        first, noise = case.plan.score, np.random.default_rng(0).random(len(case.pool))
        pool = case.pool.assign(
            unrelated=noise, reversed=1 - case.pool[first], mean=case.pool[["lr", "rf"]].mean(axis=1)
        )
        chain = [model for model in (*MODELS, "mean") if model != first and 0 < (pool[model] > 0.5).mean() < 1]
        for name, scores in zip(families, (chain, ["unrelated"], ["reversed"]), strict=True):
            families[name].append(
                case.but(pool=pool, models=tuple(ModelPlan(name=each, score=each) for each in scores))
            )
    return families


def classes():
    """Three classes with and without a confidence, and the same rows graded."""
    cases = pairs("sentiment", "confidence", "accuracy")
    picked = [case.but(prediction="predicted", truth="sentiment") for case in cases]
    return {
        "classes": picked,
        "classes, no confidence": [case.but(score=None) for case in picked],
        "one class against the rest": [case.but(positive="negative", metric="tpr") for case in picked],
        "graded": [
            case.but(graded=True, pool=case.pool.assign(truth=case.pool["predicted"] == case.pool["sentiment"]))
            for case in cases
        ],
    }


def tags():
    """Eight tags in one audit, and in eight, each at the level that makes all hold at once."""
    people = public("adult-people")
    has = {
        "female": people["sex"] == "Female",
        "not white": people["race"] != "White",
        "under 25": people["age"] < 25,
        "over 55": people["age"] > 55,
        "divorced": people["marital-status"] == "Divorced",
        "bachelors": people["education"] == "Bachelors",
        "part time": people["hours-per-week"] < 35,
        "sales": people["occupation"] == "Sales",
    }
    pool = people.assign(**has)
    cases = [
        Case(f"{score} {metric}", pool, Plan(score=score, tags=list(has), metric=metric, width=width))
        for score, metric, width in (("lr", "accuracy", 0.15), ("rf", "fpr", 0.15), ("rf", "tpr", 0.3))
    ]
    apart = [case.but(tag, tags=[tag], level=0.95 ** (1 / len(has))) for case in cases for tag in has]
    return {"eight tags": cases, "each tag alone": apart}


def settings():
    """Other levels and targets, and tiny pools."""
    families = {f"level {level}": [case.but(level=level) for case in third()] for level in (0.8, 0.99)}
    for factor in (2, 0.6):
        families[f"width × {factor}"] = [case.but(width=case.plan.width * factor) for case in third()]
    families["20 to 80 rows"] = [
        synthetic(f"{rows} rows", synthetic_pool(rows, seed=rows), metric, width=0.3)
        for rows, metric in product((20, 40, 80), ("accuracy", "tpr", "fpr"))
    ]
    return families


def bad_helpers():
    def with_helper(case, kind):
        pool, rng = case.pool, np.random.default_rng(0)
        good, noise = pool["mlp"], rng.random(len(pool))
        columns = {
            "noise": noise,
            "reversed": 1 - good,
            "one group": good.where(pool["group"] == case.plan.reference, noise),
        }
        return case.but(helper="helper", pool=pool.assign(helper=columns[kind]))

    kinds = ("noise", "reversed", "one group")
    return {"no helper": third()} | {kind: [with_helper(case, kind) for case in third()] for kind in kinds}


def batches():
    return {f"batches of {batch}": [case.but(batch=batch) for case in third()] for batch in (1, 20, 100)}


def random_picks():
    return [case.but(strategy="random") for case in third()]


FAMILIES = {
    family.__name__.replace("_", "-"): family
    for family in (
        *(suite, third, other, misleading, distorted, rare, helpers, groups),
        *(second_model, threshold, change, odd_models, classes, tags),
        *(settings, bad_helpers, batches, random_picks),
    )
}
