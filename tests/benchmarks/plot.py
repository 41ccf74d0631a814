"""The suite beside the peers, from the CSV files of `coverage suite --csv` and of `peers`."""

import sys

import pandas as pd
from matplotlib.figure import Figure

from tests.benchmarks.paper import IMAGES

if __name__ == "__main__":
    table = pd.concat([pd.read_csv(path, index_col="case") for path in sys.argv[1:]], axis="columns")[::-1]
    figure = Figure((9, 8), layout="constrained")
    labels, coverage = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    for name, prefix, marker in (("fairlabel", "", "o"), ("ppi-python", "ppi_", "x"), ("ssepy", "ssepy_", "+")):
        labels.plot(table[f"{prefix}labels"], table.index, marker, label=name)
        coverage.plot(table[f"{prefix}coverage"], table.index, marker)
    labels.set(xscale="log", xlabel="labels", ymargin=0.02)
    labels.legend(loc="lower right")
    coverage.axvline(0.95, color="grey", linewidth=0.8)
    coverage.set(xlabel="coverage")
    for axes in (labels, coverage):
        axes.grid(axis="y", alpha=0.3)
    figure.savefig(IMAGES / "suite.png")
    fewest = table[["ppi_labels", "ssepy_labels"]].min(axis="columns")
    print(
        "A peer needs fewer labels in:\n"
        + table[fewest < table["labels"]].filter(regex="^(ppi_|ssepy_)?(labels|coverage)").round(2).to_string()
    )
