"""`paper-bc` against JAGS, an independent sampler, on the same labels. It needs Debian's `jags`."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from labeler.stats.metrics import rates as rates_of
from labeler.stats.posteriors.paper import paper_bc
from tests.benchmarks.paper import Paper

MODEL = """model {
  for (k in 1:3) {
    centre[k] ~ dnorm(0, pow(centre_sd[k], -2))
    scatter[k] ~ dnorm(0, pow(scatter_sd[k], -2)) T(0,)
    for (j in 1:2) {
      unit[k, j] ~ dnorm(0, 1)
      curve[k, j] <- centre[k] + scatter[k] * unit[k, j]
    }
  }
  for (i in 1:length(y)) {
    y[i] ~ dbern(ilogit(curve[3, g[i]] + exp(curve[1, g[i]]) * log(s[i]) - exp(curve[2, g[i]]) * log(1 - s[i])))
  }
}"""
SCRIPT = """model in model.bug
data in data.R
compile, nchains(1)
initialize
update 1500
monitor curve, thin(5)
update 20000
coda *
"""


def jags_gaps(paper, rows):
    """Draws of the TPR gap, worked out row by row with none of the product's code."""
    score, flagged = paper.score.clip(0.01, 0.99), paper.score > 0.5
    data = {
        "y": paper.truth[rows] * 1,
        "g": paper.group[rows] + 1,
        "s": score[rows],
        "centre_sd": [0.4, 0.4, 2],
        "scatter_sd": [0.15, 0.15, 0.75],
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "model.bug").write_text(MODEL)
        (folder / "data.R").write_text(
            "".join(f"{key} <- c({', '.join(map(str, values))})\n" for key, values in data.items())
        )
        (folder / "run.cmd").write_text(SCRIPT)
        start = time.perf_counter()
        subprocess.run(["jags", "run.cmd"], cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        curves = np.loadtxt(folder / "CODAchain1.txt")[:, 1].reshape(2, 3, -1, 1)
    rates = []
    for group, (a, b, c) in enumerate(curves):
        chance = expit(c + np.exp(a) * np.log(score) - np.exp(b) * np.log1p(-score))
        chance[:, rows] = paper.truth[rows]
        rates.append(chance @ (flagged & (paper.group == group)) / (chance @ (paper.group == group)))
    return rates[1] - rates[0], seconds


def main():
    lines = {}
    for pool, model, labels in (
        ("compas-race", "lr", 20),
        ("compas-race", "lr", 200),
        ("adult-sex", "rf", 100),
        ("german-sex", "nb", 100),
    ):
        paper = Paper(pool, model)
        rows, start = paper.sample(labels, 0), time.perf_counter()
        rates = rates_of("tpr", paper_bc(paper.bins, *paper.bins.count(rows, paper.truth)))
        ours = rates[1] - rates[0], time.perf_counter() - start
        for sampler, (gaps, seconds) in (("paper-bc", ours), ("JAGS", jags_gaps(paper, rows))):
            lines[pool, model, labels, sampler] = [
                *(100 * np.array([gaps.mean(), *np.quantile(gaps, [0.025, 0.975])])),
                seconds,
            ]
    print(pd.DataFrame(lines, ["mean", "low", "high", "seconds"]).T.round(3).to_string())


if __name__ == "__main__":
    main()
