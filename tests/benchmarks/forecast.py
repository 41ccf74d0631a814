"""How often the forecast's range holds, at points along the way, and how close the first forecast is."""

import argparse

import numpy as np
import pandas as pd

from labeler.stats.policy.forecast import remaining
from tests.benchmarks.coverage import FAMILIES
from tests.benchmarks.runs import each

POINTS = {"start": 0, "a quarter": 0.25, "half": 0.5, "three quarters": 0.75, "nine tenths": 0.9}


def measure(case, runs):
    """Of the last model's audit."""
    results = []
    for seed in range(runs):
        turns = []
        desk, _ = case.play(seed, watch=lambda desk, turns=turns: turns.append((desk.latest, desk.survey.answers)))
        turns = [answers for model, answers in turns if model == desk.latest]
        for point, share in POINTS.items() if turns else ():
            before = len(turns[0].rows)
            answers = next(
                (each for each in turns if len(each.rows) - before >= share * (desk.labels - before)), turns[-1]
            )
            then, done = desk.survey.given(answers), len(answers.rows)
            cost, left = remaining(list(map(then.standing, desk.standings())), done), desk.labels - done
            results.append((case.name, point, cost.low <= left <= cost.high, left < cost.low, cost.labels, left))
    return pd.DataFrame(results, columns=["case", "point", "holds", "under", "forecast", "left"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="+", choices=FAMILIES)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--cases", action="store_true", help="also list each case's first forecast")
    asked = parser.parse_args()
    for family in asked.families:
        table = pd.concat(each(lambda case: measure(case, asked.runs), FAMILIES[family]()))
        first = table[table["point"] == "start"].groupby("case")[["forecast", "left"]].mean().astype(float)
        close = np.abs(np.log((first["forecast"] + 1) / (first["left"] + 1))) <= np.log(2)
        if asked.cases:
            print(first.round().to_string())
        by_point = table.groupby("point", sort=False)[["holds", "under"]].mean().astype(float)
        points = ", ".join(f"{point} {row.holds:.0%} ({row.under:.0%} under)" for point, row in by_point.iterrows())
        print(
            f"== {family}: the first is within a factor of 2 in {close.mean():.0%} of cases; holds: {points}",
            flush=True,
        )


if __name__ == "__main__":
    main()
