"""Each peer's labels and coverage, for a family of cases."""

import argparse
import re

import numpy as np
import pandas as pd

from tests.benchmarks.peers.families import FAMILIES
from tests.benchmarks.peers.methods import METHODS
from tests.benchmarks.peers.trials import measure


def summary(table):
    peers = table.groupby("peer", sort=False)
    return pd.DataFrame(
        {
            "labels": peers["labels"].agg(lambda labels: np.exp(np.log(labels).mean())).round(),
            "coverage": peers["coverage"].mean(),
            "worst": peers["coverage"].min(),
            "worst case": table["case"][peers["coverage"].idxmin()].to_numpy(),
        }
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("--peer", action="append", choices=METHODS, help="by default, all of them")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--only", default="", help="a pattern for the cases' names")
    parser.add_argument("--csv", help="also write each case's figures here")
    asked = parser.parse_args()
    gaps = [gap for gap in FAMILIES[asked.family]() if re.search(asked.only, gap.name)]
    if not gaps:
        parser.error(f"no case's name matches {asked.only}")
    table = pd.DataFrame(
        {"case": gap.name, "peer": peer} | measure(gap, METHODS[peer], asked.runs)
        for gap in gaps
        for peer in asked.peer or METHODS
    )
    print(table.pivot(index="case", columns="peer", values="labels").round().astype(int).to_string())
    print(f"\n== {asked.family}\n{summary(table).round(3).to_string()}")
    if asked.csv:
        table.to_csv(asked.csv, index=False)


if __name__ == "__main__":
    main()
