"""Classes, graded answers, tags and ratios."""

import json

import numpy as np
import pandas as pd
import pytest

from labeler import InputError, Plan, estimate, simulate
from tests.oracle import RATES, exactly, label_all, true_gap, true_rate
from tests.pools import partly_labeled, synthetic_pool

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::FutureWarning")
PLAIN = {"score": "score", "group": "group"}


@pytest.fixture
def animals(pool):
    rng, names = np.random.default_rng(0), ["cat", "dog", "none", "owl"]
    truth = rng.choice(names, len(pool))
    old, new = (np.where(rng.random(len(pool)) < pool["score"], truth, rng.choice(names, len(pool))) for _ in "12")
    return pool.assign(truth=truth, old=old, new=new)


def accuracy_gap(pool, column):
    right = (pool[column] == pool["truth"]).groupby(pool["group"]).mean()
    return right["b"] - right["a"]


@pytest.mark.parametrize("score", ["score", None])
def test_classes_give_accuracy_each_class_against_the_rest_and_a_comparison(make_audit, animals, score):
    audit = make_audit(animals, score=score, prediction="old")
    assert audit.next_item("ana").classes == ("cat", "dog", "none", "owl")
    audit.add_model("second", prediction="new")
    label_all(audit, animals)
    old, new = accuracy_gap(animals, "old"), accuracy_gap(animals, "new")
    [change] = audit.compare(*audit.models).changes
    assert (change.old, change.new, change.change) == (exactly(old), exactly(new), exactly(new - old))
    assert change.smaller == (abs(new) < abs(old))
    for name, metric in (("dog", "tpr"), ("none", "fpr"), ("owl", "ppv"), ("cat", "selection")):
        truth = true_gap(animals.assign(truth=animals["truth"] == name), animals["new"] == name, metric)
        assert audit.status(positive=name.upper(), metric=metric).gaps[0].bc == exactly(truth)
    accuracies = [model.accuracy for model in audit.status(positive="dog").models]
    assert accuracies == [*(exactly((animals[name] == animals["truth"]).mean()) for name in ("old", "new")), None]
    assert audit.export()["label"].tolist() == animals["truth"].tolist()
    for refused in (lambda: audit.label("r1", True, "ana"), lambda: audit.cost(metric="tpr")):
        with pytest.raises(InputError):
            refused()


def test_a_class_that_looks_like_a_blank_can_be_named(make_audit, animals):
    regions = animals.replace("owl", "NA")
    with pytest.raises(InputError, match="--classes"):
        make_audit(regions, prediction="old")
    assert "NA" in make_audit(regions, prediction="old", classes="NA").classes


@pytest.mark.parametrize("score", ["score", None])
def test_graded_answers_give_the_share_that_is_right(pool, score):
    status, right = estimate(pool, Plan(score=score, group="group", graded=True), "truth"), pool.groupby("group").truth
    assert status.gaps[0].bc == exactly(right.mean()["b"] - right.mean()["a"])


TAGS = ("café", "o'neil", "two words")
CELLS = {
    "semicolons": ";".join,
    "commas": ", ".join,
    "json": json.dumps,
    "python": repr,
    "tuple": lambda tags: repr(tuple(tags)),
    "numpy": lambda tags: str(np.array(tags)),
    "postgres": lambda tags: "{" + ",".join(f'"{tag}"' if " " in tag else tag for tag in tags) + "}",
}


@pytest.mark.parametrize("form", [*CELLS, "flags", "shares"])
def test_each_tag_is_compared_with_the_rows_that_lack_it(pool, form):
    shares = pd.DataFrame(np.random.default_rng(0).random((len(pool), 3)).round(1), columns=TAGS)
    has = shares >= 0.5
    if form in CELLS:
        columns = pd.DataFrame({"tags": [CELLS[form]([tag for tag in TAGS if row[tag]]) for _, row in has.iterrows()]})
    else:
        columns = shares if form == "shares" else has.astype(int)
    status, predicted = estimate(pool.join(columns), Plan(score="score", tags=list(columns)), "truth"), pool.score > 0.5
    assert {gap.group: gap.bc for gap in status.gaps} == {
        tag: exactly(true_rate(pool, predicted, "tpr", has[tag]) - true_rate(pool, predicted, "tpr", ~has[tag]))
        for tag in TAGS
    }


def test_models_are_compared_on_every_tag(make_audit, pool):
    pool = pool.assign(tags=["x", "x;y", "", "y"] * 100)
    audit = make_audit(pool, group=(), tags="tags")
    audit.add_model("strict", score="score", threshold=0.7, against="score")
    assert audit.why(audit.next_item("ana").id, "ana").group in ("x", "y", "not x", "not y")
    label_all(audit, pool)
    for tag, change in zip("xy", audit.compare("score", "strict").changes, strict=True):
        split = pool.assign(group=np.where(pool["tags"].str.contains(tag), "b", "a"))
        old, new = (true_gap(split, pool["score"] > threshold, "tpr") for threshold in (0.5, 0.7))
        assert (change.group, change.change) == (tag, exactly(new - old))


def test_there_may_be_64_tags_and_no_more(make_audit, pool):
    def with_tags(count):
        tags = [f"t{row % count};t{row % 7}" for row in range(len(pool))]
        return make_audit(pool.assign(tags=tags), group=(), tags="tags", min_rows=0)

    assert with_tags(64).next_item("ana")
    with pytest.raises(InputError, match="65 tags"):
        with_tags(65)


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({"ratio": 0.8}, "within"),
        ({"ratio": 1.25}, "within"),
        ({"ratio": 0.9}, "beyond"),
        ({"ratio": 0.9, "worse_only": True, "yes_is": "good"}, "beyond"),
        ({"ratio": 0.9, "worse_only": True, "yes_is": "bad"}, "within"),
        ({"ratio": 0.9, "worse_only": True, "yes_is": "bad", "reference": "b"}, "beyond"),
        ({"tolerance": 0.1}, "within"),
        ({"tolerance": 0.05, "worse_only": True, "yes_is": "good"}, "beyond"),
        ({"tolerance": 0.05, "worse_only": True, "yes_is": "bad"}, "within"),
    ],
)
def test_selection_has_its_verdict_with_no_labels(make_audit, options, verdict):
    """Group a is told yes half of the time, and b 40% of the time."""
    pool = pd.DataFrame({"id": range(200), "group": list("ab") * 100, "yes": [1] * 80 + [1, 0] * 10 + [0] * 100})
    audit = make_audit(pool, score=None, prediction="yes", metric="selection", **{"reference": "a"} | options)
    status = audit.status()
    assert (audit.next_item("ana"), status.verdict, status.signed[0].labels) == (None, verdict, 0)
    if status.plan.reference == "a":
        assert status.gaps[0].ratio == exactly(0.6 / 0.5 if options.get("yes_is") == "bad" else 0.4 / 0.5)


@pytest.mark.parametrize("metric", RATES)
def test_a_ratio_is_exact_with_every_label_and_always_agrees_with_its_gap(pool, metric):
    plan, predicted = Plan(**PLAIN, metric=metric, ratio=0.8), pool["score"] > 0.5
    own, reference = (true_rate(pool, predicted, metric, pool["group"] == name) for name in "ba")
    [gap] = estimate(pool, plan, "truth").gaps
    assert (gap.bc, gap.ratio) == (exactly(own - reference), exactly(own / reference))
    for labels in (10, 100, 300):
        [gap] = estimate(partly_labeled(pool, labels), plan, "label").gaps
        assert gap.ratio is None or (gap.ratio.low > 1, gap.ratio.high < 1) == (gap.bc.low > 0, gap.bc.high < 0)


def test_a_group_that_is_too_small_is_shown_and_not_judged():
    pool = synthetic_pool(200, 3)
    smallest = (pool["group"] == "c").sum()
    for min_rows, too_small in ((smallest, False), (smallest + 1, True)):
        gap = estimate(pool, Plan(**PLAIN, tolerance=0.1, min_rows=min_rows), "truth").gaps[1]
        assert (gap.too_small, gap.verdict is None, gap.bc is None) == (too_small, too_small, False)
    with pytest.raises(InputError, match="no gap to judge"):
        estimate(pool, Plan(**PLAIN, min_rows=200), "truth")


AWKWARD = {
    "no positives": lambda pool: pool.assign(truth=0),
    "no positives in a group": lambda pool: pool.assign(truth=pool["truth"] * (pool["group"] == "a")),
    "a group is never told yes": lambda pool: pool.assign(score=pool["score"].where(pool["group"] == "a", 0.1)),
    "the reference is never told yes": lambda pool: pool.assign(score=pool["score"].where(pool["group"] != "a", 0.1)),
    "scores of 0 and 1, all wrong": lambda pool: pool.assign(score=1.0 - pool["truth"]),
    "three rows": lambda pool: pool[:3].assign(group=list("abc"), score=[0.1, 0.9, 0.2]),
}


@pytest.mark.parametrize("options", [{"metric": "tpr", "ratio": 0.8}, {"metric": "ppv", "width": 0.4}], ids=str)
@pytest.mark.parametrize("kind", AWKWARD)
def test_an_awkward_pool_ends_on_a_figure_or_a_reason(kind, options):
    pool, plan = AWKWARD[kind](synthetic_pool(45, 3)), Plan(**PLAIN, **options, seed=0)
    [run] = simulate(pool, plan, "truth").runs
    assert run.labels <= len(pool)
    status = estimate(pool, plan, "truth")
    assert all((gap.bc is None) == bool(gap.undefined) for gap in status.gaps)
    assert json.dumps(status.to_dict(), allow_nan=False)
    assert "nan" not in str(status).split()


@pytest.mark.parametrize(
    "chosen", ["truth == 1", "truth == 0", "(score > 0.5) != (truth == 1)", "score > 0.5", "0.3 < score < 0.7"]
)
def test_estimate_refuses_labels_that_were_chosen(chosen):
    pool = synthetic_pool(2000)
    with pytest.raises(InputError, match="cannot be a random sample"):
        estimate(pool.assign(label=pool.query(chosen)["truth"][:150]), Plan(**PLAIN), "label")


def test_estimate_takes_random_samples_of_any_size(pool):
    for seed, labels in enumerate((0, 1, 2, 5, 20, 50, 200, 399)):
        assert estimate(partly_labeled(pool, labels, seed), Plan(**PLAIN), "label").labels == labels


def test_blanks_in_a_tags_own_column_are_counted(make_audit, pool):
    audit = make_audit(pool.assign(x=[1, 0, 0, None] * 100, y=[0, 1] * 200), group=(), tags=["x", "y"])
    blanks = [note for note in audit.status().source.notes if note.startswith("Blank")]
    assert blanks == ["Blank in 'x', and so read as not having that tag: 100."]
