import json
import shlex

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeler import InputError
from labeler.display import explained
from labeler.display.threshold_charts import error_curve, gap_curve
from labeler.results.explained.column import Column
from labeler.stats.gathering import excess
from labeler.stats.slices import split_gap
from labeler.stats.thresholds import thresholds_to_try
from tests.annotators import label_some
from tests.pools import HOSTILE, synthetic_pool
from tests.terminal import run


def wide_pool(planted=None, rows=3000):
    """With columns that mean nothing. In the planted slice most truths are the opposite of the decision."""
    pool, rng = synthetic_pool(rows), np.random.default_rng(5)
    pool["region"] = rng.choice(["north", "south", "east", "west", "isle"], rows, p=[0.3, 0.3, 0.2, 0.197, 0.003])
    pool["age"] = rng.integers(18, 80, rows)
    pool["text"] = [" ".join(rng.choice(["Café", *(f"w{n}" for n in range(30))], 5)) + "." for _ in range(rows)]
    if planted:
        bad = pool.eval(planted) & (rng.random(rows) < 0.7)
        pool.loc[bad, "truth"] = (pool["score"] <= 0.5).astype(int)
    return pool


def sampled(make_audit, pool, labels=500, column="truth", **options):
    audit = make_audit(pool, show="text", overlap=0, **options)
    audit.import_labels(pool.sample(labels, random_state=0)[["id", column]], "ana", label=column, random=True)
    return audit


def tpr(rows, threshold=0.5):
    return (rows["score"][rows["truth"] == 1] > threshold).mean()


def true_gap(rows, threshold=0.5):
    return tpr(rows[rows["group"] == "b"], threshold) - tpr(rows[rows["group"] == "a"], threshold)


def holds(interval, value):
    return interval.low - 1e-9 <= value <= interval.high + 1e-9


def test_with_every_row_labeled_each_figure_is_exact(make_audit):
    pool = wide_pool("region == 'east'", 600)
    found = sampled(make_audit, pool, 600).explain("Region")
    for each in found.by.slices[:4]:
        rows = pool[pool["region"] == each.name]
        assert (each.rows, each.labels) == (len(rows), len(rows))
        assert each.rates["tpr"].interval.low == each.rates["tpr"].interval.high == pytest.approx(tpr(rows))
        assert each.error.interval.mean == pytest.approx(((rows["score"] > 0.5) != rows["truth"]).mean())
        assert each.gaps[0].gap.interval.mean == pytest.approx(true_gap(rows))
    [split] = found.by.splits
    assert split.mix.mean + split.treatment.mean == pytest.approx(true_gap(pool))
    for point in found.thresholds.points:
        assert point.gaps[0].gap.mean == pytest.approx(true_gap(pool, point.threshold))
        assert point.error.mean == pytest.approx(((pool["score"] > point.threshold) != pool["truth"]).mean())


def test_a_bad_slice_is_not_smoothed_away_and_a_rare_one_has_too_few_labels(make_audit):
    pool = wide_pool("region == 'east'")
    slices = {each.name: each for each in sampled(make_audit, pool).explain("region").by.slices}
    assert holds(slices["east"].rates["tpr"].interval, tpr(pool[pool["region"] == "east"]))
    assert slices["east"].error.interval.low > slices["north"].error.interval.high
    assert slices["(other values)"].error.too_few and slices["(other values)"].error.interval is None


def test_rows_that_nobody_could_tell_widen_a_slice_both_ways(make_audit):
    pool = wide_pool(rows=300)
    audit, untold = make_audit(pool, show="text", overlap=0), pool[pool["region"] == "north"].head(6)
    audit.import_labels(pool.drop(untold.index)[["id", "truth"]], "ana", label="truth")
    for id in untold["id"]:
        audit.cannot_tell(id, "ana")
    north = next(each for each in audit.explain("region").by.slices if each.name == "north")
    assert north.error.interval.width == pytest.approx(6 / north.rows)


@pytest.mark.parametrize(
    ("planted", "column", "name"),
    [
        ("region == 'east'", "region", "east"),
        ("text.str.contains('Café')", "text", "café"),
        ("age < 33", "age", "under 3"),
    ],
)
def test_the_search_ranks_a_planted_slice_first(make_audit, planted, column, name):
    first = sampled(make_audit, wide_pool(planted)).explain().search.findings[0]
    assert first.column == column and first.name.startswith(name)
    inside, rest = first.breakdown.slices
    assert inside.error.interval.low > rest.error.interval.high and inside.rows + rest.rows == 3000


def test_the_search_leaves_out_what_gives_the_answer_away(make_audit):
    pool = wide_pool()
    decision = pool["score"] > 0.5
    pool = pool.assign(
        gold=pool["truth"].map({0: "ham", 1: "spam"}),
        raters=(pool["truth"] + np.random.default_rng(0).random(3000)) / 2,
        decision=decision,
        right=decision == pool["truth"],
        percent=100 * pool["score"],
        case_id=np.random.default_rng(0).permutation(3000),
    )
    search = sampled(make_audit, pool).explain().search
    assert (set(search.columns), search.findings) == ({"text", "region", "age"}, ())


def test_a_slice_that_holds_most_errors_is_not_taken_for_a_copy_of_them(make_audit):
    pool, rng = wide_pool(), np.random.default_rng(2)
    pool["scanned"] = rng.random(3000) < 0.15
    pool["truth"] = ((pool["score"] > 0.5) != (rng.random(3000) < np.where(pool["scanned"], 0.95, 0.04))).astype(int)
    assert sampled(make_audit, pool).explain().search.findings[0].column == "scanned"


def test_errors_that_somebody_chose_to_bring_in_make_no_finding(make_audit):
    pool = wide_pool()
    audit, wrong = sampled(make_audit, pool, 200), (pool["score"] > 0.5) != pool["truth"]
    before = audit.explain().search
    audit.import_labels(pool[wrong & (pool["region"] == "east")][["id", "truth"]], "ana", label="truth")
    after = audit.explain().search
    assert after.labels == before.labels == 200
    assert [each.name for each in after.findings] == [each.name for each in before.findings]


def test_luck_seldom_makes_a_finding():
    rng, chances = np.random.default_rng(0), []
    for _ in range(60):
        stratum = rng.integers(0, 3, 90)
        found = excess(rng.random((20, 90)) < 0.2, rng.random(90) < 0.1 + 0.2 * stratum, stratum, np.ones(90))
        chances.append(found.chance.min())
    assert 0.1 < np.mean(np.array(chances) < 0.25) < 0.4


def test_a_gap_from_the_mix_alone_has_no_treatment():
    whole = np.array([[80.0, 20], [20, 80]])
    assert split_gap(whole * [[0.9], [0.4]], whole)[:, 1] == pytest.approx([-0.3, 0])
    assert split_gap(whole * [0.9, 0.4], whole)[:, 1] == pytest.approx([0, -0.5])


@given(st.lists(st.one_of(st.integers(-5, 40), st.floats(-1e6, 1e6), st.sampled_from(["", "NA"])), min_size=40))
def test_slices_hold_each_row_once_and_none_is_empty(cells):
    names, codes = Column("c", pd.Series(list(map(str, cells)) * 20, dtype="str")).slices()
    assert len(names) == len(set(names)) == len(set(codes)) == codes.max() + 1


@given(st.lists(st.text("aÉé漢1 _.'\n", max_size=8), min_size=2))
def test_a_word_is_found_in_the_pool_as_it_was_among_the_labels(cells):
    column = Column("c", pd.Series(cells, dtype="str"))
    assert all((word.holds(column) == rows).all() for word, rows in column.common_words(1).items())


def test_a_judges_answers_are_no_confirmed_errors(make_audit):
    pool = wide_pool(rows=400)
    audit = make_audit(pool, show="text")
    audit.judge(lambda item: True, "always")
    found = audit.explain()
    assert found.labels > 0 and (found.errors, found.search.labels, len(audit.export(rows="errors"))) == (0, 0, 0)


def test_checked_answers_of_several_people(make_audit):
    pool = wide_pool(rows=400)
    audit = make_audit(pool, show="text")
    audit.import_labels(pool.sample(200, random_state=0)[["id", "truth"]], "ana", label="truth", random=True)
    wrong = audit.export(rows="errors")
    tied, agreed = wrong.iloc[0], wrong.iloc[-1]
    audit.label(tied["id"], not tied["label"], "bo")
    audit.label(agreed["id"], bool(agreed["label"]), "bo")
    found = audit.explain("region")
    assert (found.errors, found.examples[0].id) == (len(wrong) - 1, agreed["id"])
    assert holds(found.by.slices[0].rates["tpr"].interval, tpr(pool[pool["region"] == found.by.slices[0].name]))


@given(st.lists(st.floats(-1e3, 1e3), min_size=2), st.floats(0, 1))
def test_each_threshold_splits_the_rows_in_its_own_way(scores, share):
    above = [sum(score > each for score in scores) for each in thresholds_to_try(np.array(scores), share)]
    assert len(set(above)) == len(above) and all(0 < count < len(scores) for count in above)


def test_the_suggested_command_adds_the_model_of_the_curve(make_audit):
    pool = wide_pool()
    audit = sampled(make_audit, pool)
    curve = audit.explain().thresholds
    point = curve.points[2]
    command = shlex.split(explained.confirm_command("score", curve, point.threshold, str(audit.path)))
    assert run(*command[1:]).returncode == 0
    again = audit.explain()
    [now] = [each for each in again.thresholds.points if each.current]
    assert (again.model, now.selection_rate) == (command[3], point.selection_rate)
    assert holds(point.gaps[0].gap, audit.status().gaps[0].bc.mean)
    assert len(gap_curve(curve).marks[0].x) == len(error_curve(curve).marks[0].x) == len(curve.points)
    assert audit.explain(model="score").thresholds == curve


def test_a_confidence_gets_a_curve_but_no_command(make_audit):
    pool = wide_pool()
    pool = pool.assign(said=(pool["score"] > 0.5).astype(int), score=np.maximum(pool["score"], 1 - pool["score"]))
    assert sampled(make_audit, pool, prediction="said").explain().thresholds.score is None
    assert sampled(make_audit, pool, prediction="said", score=None).explain().thresholds is None


def test_tags_classes_and_graded_answers(make_audit):
    pool, rng = wide_pool(), np.random.default_rng(1)
    pool["tags"] = rng.choice(["x", "y", "x;y", ""], len(pool))
    found = sampled(make_audit, pool, group=(), tags="tags").explain("region")
    assert {gap.group for gap in found.by.slices[0].gaps} == {split.group for split in found.by.splits} == {"x", "y"}
    assert len(found.thresholds.points[0].gaps) == 2

    pool["said"] = rng.choice(["cat", "dog", "eel"], len(pool))
    pool["truth"] = (rng.random(len(pool)) < np.where(pool["region"] == "east", 0.4, 0.9)).astype(int)
    pool["kind"] = pool["said"].where(pool["truth"] == 1, pool["said"].map({"cat": "dog", "dog": "eel", "eel": "cat"}))
    for options in ({"column": "kind", "prediction": "said"}, {"graded": True}):
        audit = sampled(make_audit, pool, score=None, **options)
        found = audit.explain()
        assert (found.thresholds, found.search.findings[0].name) == (None, "east")
        assert (
            found.errors == (pool.sample(500, random_state=0)["truth"] == 0).sum() == len(audit.export(rows="errors"))
        )
        assert len(explained.error_table(found).rows) == 5


def test_before_any_label_nothing_is_claimed(make_audit):
    audit = make_audit(wide_pool(), show="text")
    found = audit.explain()
    assert (found.search.findings, found.errors, found.thresholds.suggested) == ((), 0, None)
    assert all(each.error.too_few for each in audit.explain("age").by.slices)
    assert audit.export(rows="errors").empty
    for column, problem in (("nope", "has no column"), ("id", "shared by enough rows")):
        with pytest.raises(InputError, match=problem):
            audit.explain(column)


def test_the_commands_print_harmless_text_and_export_each_models_errors(make_audit, tmp_path):
    pool = wide_pool(rows=400)
    pool = pool.assign(text=HOSTILE, region=pool["region"].replace("north", HOSTILE))
    audit = make_audit(pool, show="text")
    labeled = pool[pool["id"].isin(label_some(audit, pool, 60))]
    audit.add_model("strict", score="score", threshold=0.9)
    done = run("explain", str(audit.path), "--by", "region")
    assert done.returncode == 0 and "confirmed error" in done.stdout and not set("\x1b\x07\u202e") & set(done.stdout)
    assert json.loads(run("explain", str(audit.path), "--model", "score", "--json").stdout)["model"] == "score"
    run("export", str(audit.path), str(tmp_path / "e.csv"), "--rows", "errors", "--model", "score")
    for rows, threshold in ((pd.read_csv(tmp_path / "e.csv"), 0.5), (audit.export(rows="errors"), 0.9)):
        assert set(rows["id"]) == set(labeled["id"][(labeled["score"] > threshold) != labeled["truth"]])


def test_a_column_that_only_tells_the_groups_apart_gives_no_split(make_audit):
    pool = wide_pool(rows=600)
    pool["shop"] = np.where((pool["group"] == "a") ^ (pool.index % 50 == 0), "here", "there")
    audit = sampled(make_audit, pool, 200)
    assert "cannot be told by 'shop'" in str(audit.explain("shop"))
    assert "are a different mix of 'region'" in str(audit.explain("region"))
