"""`explain` at an audit's stop: `coverage [RUNS]`, `search [RUNS]` or `speed [ROWS]`."""

import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from labeler import Audit, Plan
from labeler.labeling.unfiled import Unfiled
from labeler.pool.read import read_pool
from labeler.results.explained.breakdown import breakdown
from labeler.results.explained.column import Column
from labeler.results.explained.curve import curve
from labeler.results.explained.followed import Followed
from labeler.results.explained.search import Suspects, searched_rows
from labeler.simulation import cast_of
from labeler.stats.metrics import METRICS, Confusion
from labeler.stats.slices import split_gap
from tests.benchmarks.public import path_of
from tests.pools import synthetic_pool
from tests.terminal import run

TRAITS = ["age", "race", "education", "marital-status", "occupation", "hours-per-week"]
CASES = [("lr", "tpr"), ("rf", "accuracy"), ("lr", "fpr")]


def adult():
    return pd.read_csv(path_of("adult-people"))


def audited(frame, score, metric, seeds, **options):
    """For each seed: the pool as read, and the gaps at the stop."""
    plan = Plan(score=score, group="sex", id="id", metric=metric, seed=0, overlap=0, **options)
    pool = read_pool(frame, plan, labels="truth")
    unfiled, cast = Unfiled(pool), cast_of(pool, "truth", (), (), None)
    for seed in seeds:
        replay = unfiled.start(seed)
        replay.play(cast.team(seed), cast.lead(), 10)
        yield pool, Followed.of(replay.desk, score)


def fraction(frame, metric, yes, rows):
    truth = frame["truth"].to_numpy() == 1
    cells = (truth & yes, ~truth & yes, truth & ~yes, ~truth & ~yes)
    return METRICS[metric].fraction(Confusion(*(float((each & rows).sum()) for each in cells)))


def rate(*arguments):
    part, whole = fraction(*arguments)
    return part / whole if whole else np.nan


def held(*pairs):
    return [each.low - 1e-9 <= true <= each.high + 1e-9 for each, true in pairs if each and np.isfinite(true)]


def slices_held(frame, metric, yes, sliced, codes):
    women, found = (frame["sex"] == "Female").to_numpy(), {"rates": [], "gaps": [], "mix and treatment": []}
    for code, each in enumerate(sliced.slices):
        rows = codes == code
        own, other = (rate(frame, metric, yes, rows & group) for group in (women, ~women))
        found["rates"] += held((each.rates[metric].interval, rate(frame, metric, yes, rows)))
        for gap in each.gaps:
            found["rates"] += held((gap.rate.interval, own), (gap.reference_rate.interval, other))
            found["gaps"] += held((gap.gap.interval, own - other))
    codes_used = range(len(sliced.slices))
    parts = [[fraction(frame, metric, yes, (codes == at) & group) for group in (~women, women)] for at in codes_used]
    mix, treatment = split_gap(*np.moveaxis(parts, -1, 0))[:, 1]
    found["mix and treatment"] = held((sliced.splits[0].mix, mix), (sliced.splits[0].treatment, treatment))
    return found


def band_holds(frame, score, metric, points):
    women, everyone = (frame["sex"] == "Female").to_numpy(), np.ones(len(frame), bool)
    found = []
    for point in points:
        yes = frame[score].to_numpy() > point.threshold
        gap = rate(frame, metric, yes, women) - rate(frame, metric, yes, ~women)
        found += held((point.gaps[0].gap, gap), (point.error, 1 - rate(frame, "accuracy", yes, everyone)))
    return all(found)


def coverage(runs=100):
    """Each run slices by two columns. In the last case the model is wrong on half of one occupation."""
    records = []
    for number, (score, metric) in enumerate([*CASES, CASES[0]]):
        frame, name, traits = adult(), f"{score} {metric}", TRAITS
        if number == len(CASES):
            frame = spoiled(frame, frame["occupation"] == "Sales", score, np.random.default_rng(0))
            name, traits = f"{name}, spoiled", ["occupation"]
        yes, slices = frame[score].to_numpy() > 0.5, {by: Column(by, frame[by].astype("str")).slices() for by in traits}
        for seed, (pool, followed) in enumerate(audited(frame, score, metric, range(runs))):
            for by in {traits[seed % len(traits)], traits[(seed + 3) % len(traits)]}:
                found = slices_held(frame, metric, yes, breakdown(followed, by, *slices[by]), slices[by][1])
                records += [(what, name, by, each) for what, results in found.items() for each in results]
            points = curve(followed, pool.model.score, score).points
            records.append(("the whole band", name, "", band_holds(frame, score, metric, points)))
    table = pd.DataFrame(records, columns=["figure", "case", "by", "held"])
    cases = table.groupby(["figure", "case", "by"])["held"].mean().groupby("figure")
    summary = table.groupby("figure")["held"].agg(["size", "mean"]).assign(worst=cases.min(), where=cases.idxmin())
    print(f"{runs} runs of each of {len(CASES) + 1} cases\n{summary.round(3).to_string()}")


def spoiled(frame, rows, score, rng):
    """The truth of half of these rows becomes the opposite of the decision."""
    return frame.assign(truth=frame["truth"].mask(rows & (rng.random(len(frame)) < 0.5), (frame[score] <= 0.5) * 1))


def with_text(frame, rng):
    """Twelve words of 400 in each row, some far commoner than others."""
    shares = 1 / np.arange(5, 405)
    words = rng.choice([f"w{n}" for n in range(400)], (len(frame), 12), p=shares / shares.sum())
    return frame.assign(text=list(map(" ".join, words.tolist())))


def found_in(frame, score, metric, seed):
    [(pool, followed)] = audited(frame, score, metric, [seed], show="text")
    labeled = replace(pool.table, cells=pool.table.cells.iloc[searched_rows(followed)])
    return Suspects.among(followed, labeled)


def search(runs=150):
    """A planted slice is a tenth of the rows, beside the real columns. For no slice, the columns are shuffled."""
    people, records = adult(), []
    for seed in range(runs):
        rng, (score, metric) = np.random.default_rng(seed), CASES[seed % len(CASES)]
        frame = with_text(people, rng).assign(site=rng.choice(list("abcdefghij"), len(people)))
        column, name = [("site", "c"), ("text", "w20")][seed % 2]
        rows = frame[column].str.contains(rf"\b{name}\b")
        planted = found_in(spoiled(frame, rows, score, rng), score, metric, seed)
        first = [(each.column, each.rule.name) for each in planted.found[:1]] == [(column, name)]
        frame[TRAITS] = frame[TRAITS].iloc[rng.permutation(len(frame))].reset_index(drop=True)
        none = found_in(frame, score, metric, seed)
        records.append((f"{score} {metric}", planted.labels, planted.tried, first, bool(none.found)))
    table = pd.DataFrame(records, columns=["case", "labels", "tried", "ranked first", "false finding"]).set_index(
        "case"
    )
    print(f"{runs} runs\n{pd.concat([table.groupby('case').mean(), table.mean().to_frame('all').T]).round(3)}")


def speed(rows=1_000_000):
    """The whole command, with a bad word and a bad site to find."""
    rng = np.random.default_rng(0)
    frame = with_text(synthetic_pool(rows), rng).assign(
        site=rng.choice(list("abcdefghij"), rows), size=rng.random(rows)
    )
    frame = spoiled(frame, (frame["site"] == "c") | frame["text"].str.contains(r"\bw20\b"), "score", rng)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "audit.db"
        with Audit.create(path, frame, Plan(score="score", group="group", id="id", show="text", seed=0)) as audit:
            audit.import_labels(frame.sample(1000, random_state=0)[["id", "truth"]], "ana", label="truth", random=True)
        for options in ([], ["--by", "site"], ["--by", "size"]):
            start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            assert run("explain", str(path), *options).returncode == 0
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
            print(f"explain {' '.join(options)}: {time.perf_counter() - start:.1f} s, {cpu:.1f} s of CPU")


if __name__ == "__main__":
    {"coverage": coverage, "search": search, "speed": speed}[sys.argv[1]](*map(int, sys.argv[2:]))
