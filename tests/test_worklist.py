from functools import partial

import pandas as pd
import pytest

from labeler import InputError, Plan, estimate
from tests.annotators import label_some, truth_of
from tests.pools import partly_labeled, synthetic_pool


def read(path):
    reader = partial(pd.read_excel, engine="openpyxl") if path.suffix == ".xlsx" else pd.read_csv
    return reader(path, dtype=str, keep_default_na=False)


def save(sheet, path):
    (sheet.to_excel if path.suffix == ".xlsx" else sheet.to_csv)(path, index=False)


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_worklist_is_blind_and_comes_back_as_people_return_it(audit, pool, tmp_path, name):
    path = tmp_path / name
    assert audit.worklist(path, "bo", 12) == 12
    sheet = read(path).sample(frac=1, random_state=0)
    assert list(sheet.columns) == ["text", "question", "label", "note", "id", "annotator", "ticket"]
    assert audit.next_item("ana").id not in set(sheet["id"])
    sheet["label"] = ["Yes", "no", "1", "0", "TRUE", " false ", "x", "", "", "", "", ""]
    save(sheet.assign(id="mangled").head(10), path)
    taken = audit.import_labels(path)
    assert (taken.new, taken.known, taken.put_off) == (7, 0, 5)
    labels = audit.export().set_index("id").loc[sheet["id"][:6]]
    assert (labels["label"].tolist(), set(labels["annotator"])) == ([1, 0, 1, 0, 1, 0], {"bo"})
    events = len(audit.log())
    assert audit.import_labels(path).unchanged == 7
    assert len(audit.log()) == events
    assert set(sheet["id"][7:]) <= set(label_some(audit, pool))


@pytest.mark.parametrize(
    ("ids", "labels", "message"),
    [
        (["r1", "r2"], ["yes", "maybe"], r"row 2 \('maybe'\)"),
        (["r1", "r9999"], ["yes", "no"], r"row 2 \('r9999'\)"),
        (["r1", "r1"], ["yes", "no"], "contradicts.*row 2"),
    ],
)
def test_an_import_is_all_or_nothing(audit, ids, labels, message):
    with pytest.raises(InputError, match=message):
        audit.import_labels(pd.DataFrame({"id": ids, "label": labels}))
    assert audit.log().empty


def test_another_audits_worklist_is_refused(make_audit, tmp_path):
    make_audit(synthetic_pool(seed=1)).worklist(tmp_path / "sheet.csv", "bo", 3)
    with pytest.raises(InputError, match="names no row of this audit"):
        make_audit().import_labels(read(tmp_path / "sheet.csv").assign(label="yes"))


def test_a_sheet_is_never_overwritten_and_a_failure_leases_nothing(audit, tmp_path):
    (tmp_path / "sheet.csv").write_text("half done")
    with pytest.raises(InputError, match="already exists"):
        audit.worklist(tmp_path / "sheet.csv", "bo")
    assert (tmp_path / "sheet.csv").read_text() == "half done"
    assert audit.release("bo", worklists=True) == 0


def test_a_random_sample_brought_in_gives_the_figures_of_estimate(audit, pool):
    labeled = partly_labeled(pool, 80)
    assert audit.import_labels(labeled, random=True).known == 0
    assert audit.status().gaps == estimate(labeled, Plan(score="score", group="group"), "label").gaps


def test_known_errors_do_not_bias_the_other_rows(make_audit):
    pool = synthetic_pool(3000)
    audit, errors = make_audit(pool, metric="accuracy"), pool.query("group == 'b' and (score > 0.5) != (truth == 1)")
    assert audit.import_labels(errors.head(100), label="truth").known == 100
    assert not set(label_some(audit, pool)) & set(errors["id"].head(100))
    [gap], [true] = audit.status().gaps, estimate(pool, audit.plan, "truth").gaps
    assert gap.bc.low < true.frequentist < gap.bc.high
    assert set(audit.export().set_index("id").loc[errors["id"].head(100), "weight"]) == {1}
    assert all(truth_of(pool)[id] == label for id, label in audit.export()[["id", "label"]].to_numpy())


def test_row_numbers_are_not_mistaken_for_the_pools_own_ids(make_audit, pool):
    numbered = pool.assign(id=range(400, 0, -1))
    with pytest.raises(InputError, match="without --id"):
        make_audit(numbered, id=None).import_labels(numbered, label="truth")


def test_a_wrong_claim_of_randomness_can_be_put_right_either_way(audit, pool):
    def known(who, random):
        audit.import_labels(pool.head(30), who, label="truth", random=random)
        return audit.status().known

    assert (known("old", False), known("old", True)) == (30, 0)
    audit.withdraw("old", "lead")
    assert known("corrected", False) == 30
    with pytest.raises(InputError, match="withdrawn"):
        known("old", False)


def test_only_the_sheet_itself_puts_its_rows_off_even_after_a_release(audit, tmp_path):
    audit.worklist(tmp_path / "sheet.csv", "Bo", 5)
    sheet = read(tmp_path / "sheet.csv").assign(label=["yes", "no", "", "", ""])
    assert audit.import_labels(sheet[["id", "label"]].head(1), "old").put_off == 0
    assert audit.release("bo", worklists=True) == 4
    assert audit.import_labels(sheet).put_off == 3
