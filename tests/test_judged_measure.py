"""`compare`, `explain` and the report judge a gap's size, by the measure that the plan asks about."""

import numpy as np
import pandas as pd
import pytest

from labeler.display import explained, tables
from labeler.display.threshold_charts import gap_curve
from labeler.display.wording.choosing import choice_sentences
from tests.oracle import label_all
from tests.pools import synthetic_pool


def selected(a, b):
    """Scores that say yes to this many of each group's 100 rows."""
    return [0.9 if row < count else 0.1 for count in (a, b) for row in range(100)]


def two_models(make_audit, old, new, **plan):
    pool = pd.DataFrame({"id": range(200), "group": ["a"] * 100 + ["b"] * 100, "score": selected(*old)})
    audit = make_audit(pool.assign(new=selected(*new)), metric="selection", reference="a", **plan)
    audit.add_model("new", score="new")
    return audit


@pytest.mark.parametrize(
    ("old", "new", "plan", "words"),
    [
        ((80, 60), (20, 10), {}, "shrank: from −20.0 to −10.0"),
        (
            (80, 60),
            (20, 10),
            {"ratio": 0.8},
            "grew: the ratio went from 0.750 to 0.500 in this pool. It grew because b",
        ),
        ((80, 60), (20, 10), {"ratio": 0.8, "yes_is": "bad"}, "shrank: the ratio went from 2.000 to 1.125"),
        ((40, 20), (80, 60), {"ratio": 0.8}, "It shrank because b gained"),
        ((40, 20), (80, 40), {"ratio": 0.8}, "as a ratio, did not change"),
        ((50, 40), (40, 50), {"ratio": 0.8}, "changed sides, and is as large as before"),
        ((50, 40), (40, 50), {}, "changed sides, and is as large as before"),
        ((50, 40), (40, 70), {}, "changed sides and grew"),
        ((50, 20), (40, 50), {}, "changed sides and shrank"),
    ],
)
def test_a_comparison_judges_the_size_by_the_plans_measure(make_audit, old, new, plan, words):
    assert words in str(two_models(make_audit, old, new, **plan).compare("score", "new"))


def test_the_most_even_model_goes_by_the_ratio(make_audit):
    audit = two_models(make_audit, (80, 60), (20, 10), ratio=0.8)
    assert "'score', whose ratio furthest from 1 is 0.750" in choice_sentences(audit.status(), [])[0]
    assert list(tables.compared(audit.compare("score", "new"))[0].rows[0]) == ["b", "0.750", "0.500", "0%"]


@pytest.mark.parametrize("plan", [{}, {"ratio": 0.8}])
def test_a_reversed_model_changes_sides_and_gets_a_warning(make_audit, plan):
    pool = synthetic_pool(1000)
    pool["score"] = pool["score"].where(pool["group"] == "a", pool["score"] ** 6).clip(0.01, 0.99) + 1e-6
    audit = make_audit(pool.assign(rev=1 - pool["score"]), metric="tpr", overlap=0, **plan)
    audit.import_labels(pool.sample(500, random_state=0)[["id", "truth"]], "ana", label="truth", random=True)
    audit.add_model("rev", score="rev")
    said = str(audit.compare("score", "rev"))
    assert said.startswith("Model 'rev' runs against the labels") and "Model 'score'" not in said
    assert "changed sides" in said
    assert plan or "changed sides, and is not shown to differ in size" in said


def test_the_suggested_threshold_mends_the_ratio_and_not_the_difference(make_audit):
    """Group b's scores are a's times 0.8, so a high threshold narrows the difference, and ruins the ratio."""
    score = np.sqrt(np.linspace(0.001, 0.999, 200))[::-1]
    pool = pd.DataFrame({"id": map(str, range(400)), "group": ["a"] * 200 + ["b"] * 200})
    pool = pool.assign(score=np.concatenate([1 - score, 0.8 * (1 - score)]), truth=np.arange(400) % 2)
    found = {}
    for name, plan in {"gap": {}, "ratio": {"ratio": 0.8}}.items():
        audit = make_audit(pool, metric="tpr", threshold=0.65, reference="a", **plan)
        label_all(audit, pool)
        found[name] = audit.explain()

    def ratio(threshold):
        rates = (pool["score"] > threshold)[pool["truth"] == 1].groupby(pool["group"]).mean()
        return rates["b"] / rates["a"]

    curve = found["ratio"].thresholds
    assert [point.gaps[0].ratio.mean for point in curve.points] == pytest.approx(
        [ratio(each.threshold) for each in curve.points], abs=1e-9
    )
    assert ratio(curve.suggested) == max(ratio(point.threshold) for point in curve.points) > ratio(0.65)
    assert "the ratio looks nearest to 1" in explained.threshold_sentences(found["ratio"], "audit.db")[0]
    assert explained.threshold_table(found["ratio"]).header[-1] == "Ratio tpr: b"
    assert (gap_curve(curve).y_label, gap_curve(found["gap"].thresholds).y_label) == ("ratio", "gap, in points")
    assert ratio(found["gap"].thresholds.suggested) < ratio(0.65)
