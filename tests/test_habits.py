"""What people really do to files, and the wrong answers that it must not give."""

import numpy as np
import pandas as pd
import pytest

from labeler import InputError, Plan, estimate
from labeler.pool.read import read_pool
from tests.annotators import label_some
from tests.pools import partly_labeled, synthetic_pool

PLAN = Plan(score="score", group="group", metric="accuracy")


def test_estimate_bounds_the_rows_that_nobody_could_tell():
    pool = partly_labeled(synthetic_pool(1500), 600)
    hard = pool["label"].notna() & (pool["group"] == "b") & ((pool["score"] > 0.5) != pool["truth"])
    status = estimate(pool.assign(label=pool["label"].astype(object).mask(hard, "x")), PLAN, "label")
    [gap], [true] = status.gaps, estimate(pool, PLAN, "truth").gaps
    assert status.cannot_tell == hard.sum()
    assert gap.bc.low < true.bc.mean < gap.told.low


def test_a_random_sample_of_rare_positives_may_hold_none():
    pool = synthetic_pool(3000).assign(score=lambda pool: pool["score"] ** 8, truth=[1] * 5 + [0] * 2995)
    assert estimate(partly_labeled(pool, 150, seed=1), PLAN, "label").labels == 150


def test_ids_that_were_sorted_apart_from_their_tickets_are_refused(audit, tmp_path):
    audit.worklist(tmp_path / "w.csv", "bo", 10)
    sheet = pd.read_csv(tmp_path / "w.csv").assign(label="yes")
    with pytest.raises(InputError, match="does not go with the ticket"):
        audit.import_labels(sheet.assign(id=sorted(sheet["id"])))
    assert audit.log().empty


def test_an_old_copy_does_not_undo_a_correction(audit, tmp_path):
    audit.worklist(tmp_path / "w.csv", "bo", 6)
    old = pd.read_csv(tmp_path / "w.csv").assign(label="yes")
    audit.import_labels(old)
    assert audit.import_labels(old.assign(label=["no"] * 2 + ["yes"] * 4)).changed == 2
    with pytest.raises(InputError, match="corrected since"):
        audit.import_labels(old)
    assert audit.import_labels(old.head(2)).changed == 2


def test_an_edited_export_adds_only_what_was_edited(audit, pool):
    label_some(audit, pool, 10)
    edited = audit.export()
    edited.loc[0, "label"] = 1 - edited.loc[0, "label"]
    taken = audit.import_labels(edited, "lead")
    assert (taken.new, taken.unchanged, audit.status().team.agreement.pairs) == (1, 9, 1)


def test_percentages_with_and_without_their_sign_are_refused(pool):
    percent = (100 * pool["score"]).round(1).astype(str)
    with pytest.raises(InputError, match="both with and without"):
        estimate(pool.assign(score=percent.where(pool["group"] == "a", percent + "%")), PLAN, "truth")


def test_a_column_of_decisions_at_another_threshold_is_pointed_out(pool):
    notes = read_pool(pool.assign(hired=pool["score"] > 0.7, same=pool["score"] > 0.5), PLAN).source.notes
    assert [note for note in notes if "--prediction" in note and "'hired' is the score cut near 0.7" not in note] == []
    assert any("--prediction 'hired'" in note for note in notes)


def test_short_and_hyphenated_spellings_are_one_group(pool):
    spellings = ["Female", "Female", "F", "Non-binary", "non binary", "Non-binary", "M", "M"]
    assert read_pool(pool.assign(group=spellings * 50), PLAN).groupings[0].names == ("Female", "M", "Non-binary")


def test_a_score_out_of_ten_in_the_text_is_not_shown(pool):
    tenth = np.ceil(10 * pool["score"]).astype(int).astype(str)
    with pytest.raises(InputError, match="gives away"):
        read_pool(pool.assign(text="Case " + pool["id"] + " was put at " + tenth + " out of ten"), PLAN)


def test_no_interval_reaches_past_what_a_rate_could_give(make_audit):
    pool = synthetic_pool(3000, 6).assign(group=lambda pool: ["tiny"] * 12 + list(pool["group"][12:]))
    audit = make_audit(pool, metric="accuracy", tolerance=0.1, budget=400, overlap=0)
    audit.import_labels(pool.query("group == 'a'"), label="truth")
    status = audit.status()
    reference = status.groups[0].rates["accuracy"].mean
    assert all(-reference - 1e-9 <= gap.bc.low <= gap.bc.high <= 1 - reference + 1e-9 for gap in status.gaps)
