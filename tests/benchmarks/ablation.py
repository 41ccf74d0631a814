"""Each mechanism taken out in turn, on the same pools and seeds."""

import argparse
from functools import partial

import pandas as pd

from labeler.stats.settings import Settings
from tests.benchmarks.cases import distorted, rare, third
from tests.benchmarks.coverage import measure, set_settings
from tests.benchmarks.runs import each, geometric_mean

WITHOUT = {
    "nothing": {},
    "the guard": {"guard": 1e6, "leash": 1e-9},
    "the leash alone": {"leash": 1e-9},
    "bands": {"bands": 1},
    "the probes": {"surprises": 0},
    "each block's least labels": {"least_labels": 0},
    "the heavy-tail check": {"heavy_tail": 1e6},
    "the squeeze on extreme scores": {"earned_odds": 30},
    "the damped slope": {"slope": 1},
    "each group's own slope": {"group_slope": 0},
    "the jitter": {"jitter": 0},
    "the pooled variance": {"pooled_labels": 1e-6},
    "fewer bands in small blocks": {"rows_per_band": 1},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--only", nargs="*", default=WITHOUT)
    asked = parser.parse_args()
    print(
        "| without | suite: labels | coverage | synthetic: labels | coverage | its lowest fifth |\n" + "|---" * 6 + "|"
    )
    for name in asked.only:
        set_settings(vars(Settings()) | WITHOUT[name])
        families = third(), [case for case in distorted(seed=1) if case.plan.metric != "fpr"] + rare(seed=1)[:3]
        real, hard = (pd.DataFrame(each(partial(measure, runs=asked.runs, least_batch=3), cases)) for cases in families)
        figures = [f"{geometric_mean(table['labels']):.0f} | {table['coverage'].mean():.1%}" for table in (real, hard)]
        lowest = hard["coverage"].nsmallest(len(hard) // 5).mean()
        print(f"| {name} | {' | '.join(figures)} | {lowest:.0%} |", flush=True)


if __name__ == "__main__":
    main()
