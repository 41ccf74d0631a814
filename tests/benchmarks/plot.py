"""The suite beside the peers, from the CSV files of `coverage suite --csv` and of `peers suite --csv`."""

import argparse

import pandas as pd
from matplotlib.figure import Figure

from tests.benchmarks.paper import IMAGES

# The method of each package that needs the fewest labels on the suite: its package, and its marker.
SHOWN = {"glide-active": ("glide-py", "1"), "ssepy": ("ssepy", "+"), "ppi": ("ppi-python", "x")}


def draw(ours, peers):
    figure = Figure((9, 8), layout="constrained")
    labels, coverage = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    tables = [(ours, "fairlabel", "o")] + [(peers[peers["peer"] == peer], *style) for peer, style in SHOWN.items()]
    for table, name, marker in tables:
        labels.plot(table["labels"], table.index, marker, label=name)
        coverage.plot(table["coverage"], table.index, marker)
    labels.set(xscale="log", xlabel="labels", ymargin=0.02)
    labels.invert_yaxis()
    labels.legend(loc="upper left")
    coverage.axvline(0.95, color="grey", linewidth=0.8)
    coverage.set(xlabel="coverage")
    for axes in (labels, coverage):
        axes.grid(axis="y", alpha=0.3)
    return figure


def losses(ours, peers):
    """The cases in which some peer needs fewer labels, with the one that needs the fewest."""
    fewest = peers.sort_values("labels").groupby("case").head(1)
    both = ours[["labels", "coverage"]].join(fewest[["labels", "coverage"]].add_suffix("_of_peer")).join(fewest["peer"])
    return both[both["labels_of_peer"] < both["labels"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ours")
    parser.add_argument("peers")
    parser.add_argument("--out", default=IMAGES / "suite.png")
    asked = parser.parse_args()
    ours, peers = (pd.read_csv(path, index_col="case") for path in (asked.ours, asked.peers))
    draw(ours, peers).savefig(asked.out)
    print(f"A peer needs fewer labels in:\n{losses(ours, peers).round(2).to_string()}")


if __name__ == "__main__":
    main()
