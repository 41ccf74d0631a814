"""The public pools and the suite's cases. Run it to build the paper's ten pools from a checkout of their source.

The peers' environment imports this too, so it needs only pandas.
"""

import argparse
import os
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import pandas as pd

FOLDER = Path(os.environ.get("FAIRLABEL_POOLS") or Path(__file__).resolve().parents[2] / "pools")
REPOSITORY = "https://github.com/disiji/bayesian-fairness-assess"
SCORES = {"lr": "score_LR", "rf": "score_RandomForest", "nb": "score_GaussianNB", "mlp": "score_MultiLayerPerceptron"}
MODELS = tuple(SCORES)


@dataclass(frozen=True)
class Source:
    """Where a pool is in the repository's results, and how its rows fall into two groups."""

    stem: str
    truth: str
    attribute: str
    reference: str
    rest: str

    def path(self, checkout):
        return checkout / "results" / f"{self.stem}_scores.csv"


SOURCES = {
    "adult-race": Source("adult_race", "income-per-year", "race", "White", "Non-white"),
    "adult-sex": Source("adult_sex", "income-per-year", "sex", "Male", "Female"),
    "bank-age": Source("bank_age", "y", "age", "adult", "youth"),
    "compas-race": Source("propublica-recidivism_race", "two_year_recid", "race", "Caucasian", "Non-Caucasian"),
    "compas-sex": Source("propublica-recidivism_sex", "two_year_recid", "sex", "Male", "Female"),
    "compasv-race": Source(
        "propublica-violent-recidivism_race", "two_year_recid", "race", "Caucasian", "Non-Caucasian"
    ),
    "compasv-sex": Source("propublica-violent-recidivism_sex", "two_year_recid", "sex", "Male", "Female"),
    "german-age": Source("german_age", "credit", "age", "adult", "youth"),
    "german-sex": Source("german_sex", "credit", "sex", "male", "female"),
    "ricci-race": Source("ricci_Race", "Class", "race", "W", "Non-W"),
}
REFERENCES = {name: source.reference for name, source in SOURCES.items()}


@dataclass(frozen=True)
class SuiteCase:
    pool: str
    score: str
    metric: str
    width: float

    @property
    def name(self):
        return f"{self.pool} {self.score} {self.metric}"

    @property
    def helpers(self):
        return [model for model in MODELS if model != self.score]


SUITE = [
    SuiteCase(pool, score, metric, width)
    for pool, score, (metric, width) in product(
        ("adult-race", "adult-sex", "bank-age", "compas-race", "compasv-sex", "german-sex"),
        ("lr", "rf", "nb"),
        (("accuracy", 0.1), ("tpr", 0.2)),
    )
]
# A third of the suite, with each pool, model and metric equally often.
THIRD = [SUITE[6 * pool + (pool + step) % 6] for pool in range(6) for step in (0, 3)]


class MissingPool(SystemExit):
    """Ends a benchmark with a message in place of a traceback. A test catches it, and skips."""


def path_of(name):
    path = FOLDER / f"{name}.csv"
    if path.exists():
        return path
    remedy = (
        f"Build it with:\n  git clone {REPOSITORY} ../paper-data\n  python -m tests.benchmarks.public ../paper-data"
        if name in SOURCES
        else "docs/pools.md says how it is made."
    )
    raise MissingPool(f"There is no {path.name} in {FOLDER} (FAIRLABEL_POOLS names another folder). {remedy}")


def public(name):
    return pd.read_csv(path_of(name), keep_default_na=False)


def built(source, checkout):
    scored = pd.read_csv(source.path(checkout), index_col=0).rename(columns={"Race": "race"})
    group = scored[source.attribute].where(scored[source.attribute] == source.reference, source.rest)
    scores = {model: scored[column] for model, column in SCORES.items()}
    pool = scored.filter(["race", "sex", "age"]).assign(**scores, truth=scored[source.truth])
    pool.insert(0, "group", group)
    return pool


def main():
    parser = argparse.ArgumentParser(description="Build the paper's ten pools, in FAIRLABEL_POOLS or else in pools/.")
    parser.add_argument("checkout", type=Path, help=f"a clone of {REPOSITORY}")
    checkout = parser.parse_args().checkout
    for source in SOURCES.values():
        if not source.path(checkout).exists():
            parser.error(f"there is no {source.path(checkout)}. Give the folder of a clone of {REPOSITORY}.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, source in SOURCES.items():
        # The published figures were measured on scores of six digits. More digits would break ties.
        built(source, checkout).to_csv(FOLDER / f"{name}.csv", index_label="id", float_format="%.6g")
    print(f"Wrote {len(SOURCES)} pools to {FOLDER}.")


if __name__ == "__main__":
    main()
