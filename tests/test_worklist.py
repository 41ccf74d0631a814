import zlib

import openpyxl
import pandas as pd
import pytest

from labeler import InputError, Plan, estimate
from tests.annotators import label_some, truth_of
from tests.pools import partly_labeled, synthetic_pool
from tests.terminal import run
from tests.test_names import telling
from tests.worklists import hand_out, read, save, with_classes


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


@pytest.mark.parametrize("ids", ["plain", "telling", "another column", "row numbers"])
@pytest.mark.parametrize(("name", "lines"), [(None, 10), (None, 3), ("bo", 3), ("someone else", 10)])
def test_a_worklist_cut_down_to_ids_and_labels_keeps_its_blanks(make_audit, pool, tmp_path, ids, name, lines):
    source, column = {
        "plain": (pool, "id"),
        "telling": (telling(pool), "id"),
        "another column": (pool.rename(columns={"id": "case"}), "case"),
        "row numbers": (pool, None),
    }[ids]
    audit = make_audit(source, id=column, show="text")
    audit.worklist(tmp_path / "sheet.csv", "bo", 10)
    sheet = read(tmp_path / "sheet.csv").assign(label=["yes", "no", "no"] + [""] * 7)
    taken = audit.import_labels(sheet[["id", "label"]].head(lines), name)
    assert (taken.new, taken.known, taken.put_off) == (3, 0, 7)
    assert audit.import_labels(sheet[["id", "label"]].head(lines), name).unchanged == 3
    found = audit.export().set_index("text").loc[sheet["text"][:3]]
    assert (found["label"].tolist(), set(found["annotator"])) == ([1, 0, 0], {name or "bo"})
    assert audit.next_item("ana").put_off


def test_other_labels_that_meet_a_worklist_leave_it_out(audit, pool, tmp_path):
    audit.worklist(tmp_path / "sheet.csv", "bo", 40)
    assert audit.import_labels(partly_labeled(pool, 100)).put_off == 0
    assert set(audit.export()["annotator"]) == {"import"}


@pytest.mark.parametrize("columns", [["id", "label"], ["ticket", "annotator", "label"]])
@pytest.mark.parametrize("filled_at_first", [3, 8])
def test_one_worklist_is_not_two_annotators(audit, tmp_path, columns, filled_at_first):
    audit.worklist(tmp_path / "sheet.csv", "bo", 8)
    sheet = read(tmp_path / "sheet.csv").assign(label=["yes", "no"] * 4)[columns]
    audit.import_labels(sheet.assign(label=sheet["label"].where(sheet.index < filled_at_first, "")), "Bo B")
    with pytest.raises(InputError, match=r"repeats the answers.*'Bo B'"):
        audit.import_labels(sheet, "cy")
    assert set(audit.export(rows="answers")["annotator"]) == {"Bo B"}
    assert audit.import_labels(sheet.assign(label="yes"), "cy").disputed == filled_at_first // 2


def test_second_opinions_may_agree_but_a_repeat_is_not_one(make_audit, tmp_path):
    audit, sheets = make_audit(overlap=1), {}
    for who in ("bo", "cy"):
        audit.worklist(tmp_path / f"{who}.csv", who, 6 if who == "bo" else 9)
        sheets[who] = read(tmp_path / f"{who}.csv").assign(label="yes")
        again = audit.import_labels(sheets["bo"][["id", "label"]])
        assert (again.new, again.put_off) == (6 if who == "bo" else 0, 0)
    assert set(sheets["bo"]["id"]) < set(sheets["cy"]["id"])
    assert audit.import_labels(sheets["cy"]).new == 9


def test_several_votes_to_a_row_are_taken_and_their_disagreements_named(audit, tmp_path):
    votes = [(f"r{row}", f"w{who}", int(row < 4 and who == 0)) for row in range(10) for who in range(3)]
    pd.DataFrame(votes, columns=["id", "annotator", "label"]).to_csv(tmp_path / "votes.csv", index=False)
    said = run("import", audit.path, tmp_path / "votes.csv", check=True).stdout
    assert "30 answers" in said and "4 disagreements" in said


def test_the_one_column_of_answers_is_found_but_never_a_guess(audit, pool):
    words = pool["truth"].map({1: "accept", 0: "reject"})
    for wrong in (pool, pool[["id"]].assign(first=words, second=words), pool[["id", "score"]]):
        with pytest.raises(InputError, match="--label"):
            audit.import_labels(wrong)
    taken = audit.import_labels(pool[["id", "text"]].assign(answer=words, seen=True))
    assert (taken.column, audit.export()["label"].tolist()) == ("answer", pool["truth"].tolist())


def test_positive_says_which_of_two_words_is_yes(audit, tmp_path):
    (tmp_path / "old.csv").write_text("id,income\nr1,>50K\nr2,<=50K\nr3,NA\nr4,x\n")
    assert "--positive" in run("import", audit.path, tmp_path / "old.csv").stderr
    run("import", audit.path, tmp_path / "old.csv", "--positive", ">50K", check=True)
    assert (audit.export()["label"].tolist(), audit.status().cannot_tell) == ([1, 0], 1)


def test_a_worklist_shows_neither_telling_ids_nor_the_pools_order(make_audit, pool, tmp_path):
    orders = []
    for name in ("a.csv", "b.csv"):
        make_audit(telling(pool), show="text").worklist(tmp_path / name, "bo", 40)
        assert "pos_" not in (tmp_path / name).read_text() and "neg_" not in (tmp_path / name).read_text()
        sheet = read(tmp_path / name)
        orders.append(sheet["text"].str.extract(r"(\d+)")[0].astype(int))
    assert orders[0].tolist() == orders[1].tolist()
    assert abs(orders[0].corr(orders[0].index.to_series())) < 0.5


def test_a_numbered_ticket_still_comes_back(audit):
    source = audit.status().source
    ticket = f"row7-{zlib.crc32(f'{source.created_at} {source.pool_sha256} 7'.encode()):08x}"
    assert audit.import_labels(pd.DataFrame({"ticket": [ticket], "label": "yes"})).new == 1
    assert audit.export()["id"].tolist() == ["r7"]


def test_an_xlsx_worklist_has_a_drop_down_and_the_guidelines(make_audit, tmp_path):
    audit, path = (
        make_audit(guidelines="=First rule\nlabel\n" + "long " * 9000, question="Is it so?"),
        tmp_path / "w.xlsx",
    )
    audit.worklist(path, "bo", 5)
    book = openpyxl.load_workbook(path)
    [choices] = book.active.data_validations.dataValidation
    assert (choices.formula1, str(choices.sqref), book.active["C1"].value) == ('"yes,no,x"', "C2:C6", "label")
    about = book["Guidelines"]["A"]
    assert (about[0].value, about[3].value, about[3].data_type) == ("Is it so?", "=First rule", "s")
    assert sum((cell.value or "").count("long") for cell in about) == 9000
    book.active["C2"] = "yes"
    book.active = 1
    book.save(path)
    assert audit.import_labels(path).new == 1


def test_a_ticket_of_the_rows_name_alone_still_comes_back(audit):
    sheet = hand_out(audit, "bo", 4).assign(label=["yes", "no", "", ""])
    sheet["ticket"] = sheet["ticket"].str.split("-").str[0]
    first, second = audit.import_labels(sheet), audit.import_labels(sheet)
    assert (first.new, first.put_off, second.new, second.put_off) == (2, 2, 0, 0)


@pytest.mark.parametrize(
    ("classes", "cannot_tell"),
    [
        (["x", "none", "a, b", "=1+1", "1-2"], "cannot tell"),
        (["x", "cannot tell", "label"], "cannot tell at all"),
        ([f"class number {number}" for number in range(300)], "x"),
    ],
)
def test_classes_are_in_the_drop_down_and_come_back_as_themselves(make_audit, tmp_path, classes, cannot_tell):
    audit, path = (
        make_audit(with_classes(synthetic_pool(), classes), prediction="said", show="text"),
        tmp_path / "w.xlsx",
    )
    assert repr(cannot_tell) in run("worklist", audit.path, path, "-n", "8", check=True).stdout
    book = openpyxl.load_workbook(path)
    [drop_down], listed = book.active.data_validations.dataValidation, book["Classes"]["A"]
    assert drop_down.formula1 == f"Classes!$A$1:$A${len(classes) + 1}"
    assert [(cell.value, cell.data_type) for cell in listed] == [(name, "s") for name in (*audit.classes, cannot_tell)]
    said = [*classes[:5], cannot_tell]
    for cell, answer in zip(book.active["C"][1:], said, strict=False):
        cell.value, cell.data_type = answer, "s"
    book.save(path)
    assert audit.import_labels(path).put_off == 8 - len(said)
    assert {answer.label for answer in audit.answers("worklist")} == {*classes[:5], None}
    with pytest.raises(InputError, match=f"needs a class(?s:.*){cannot_tell}"):
        audit.import_labels(pd.DataFrame({"id": ["r1"], "label": ["yes"]}))


@pytest.mark.parametrize(
    ("options", "shown"),
    [({"graded": True, "prediction": "output"}, ["text", "output"]), ({"group": (), "tags": "tags"}, ["text"])],
)
def test_graded_answers_are_shown_and_tags_are_not(make_audit, pool, options, shown):
    pool = pool.assign(output="Answer " + pool["id"], tags=["p;q", "p", "q", ""] * 100)
    audit = make_audit(pool, show="text", **options)
    sheet = hand_out(audit, "bo", 12)
    assert list(sheet.columns) == [*shown, "question", "label", "note", "id", "annotator", "ticket"]
    taken = audit.import_labels(sheet.assign(label=sheet["id"].map(truth_of(pool))))
    assert (taken.new, taken.known, audit.status().labels) == (12, 0, 12)


def test_the_majority_of_several_votes_counts_in_any_order(audit):
    votes = [(f"r{row}", f"w{who}", int((who == row % 3) == (row < 3))) for row in range(9) for who in range(3)]
    assert audit.import_labels(pd.DataFrame(votes, columns=["id", "annotator", "label"])).disputed == 9
    assert audit.export().set_index("id")["label"].to_dict() == {f"r{row}": int(row >= 3) for row in range(9)}


def test_unknown_ids_are_skipped_only_when_asked_and_never_all(audit, tmp_path):
    (tmp_path / "old.csv").write_text("id,label\nr1,yes\ngone,no\nalso gone,x\nblank,\n")
    with pytest.raises(InputError, match="--skip-unknown"):
        audit.import_labels(tmp_path / "old.csv")
    said = run("import", audit.path, tmp_path / "old.csv", "--skip-unknown", check=True).stdout
    assert "Imported 1 answer" in said and "Skipped 2 answers" in said
    with pytest.raises(InputError, match=r"belongs to this audit\.$"):
        audit.import_labels(pd.DataFrame({"id": ["gone"], "label": ["no"]}), skip_unknown=True)


@pytest.mark.parametrize("chosen", ["(score > 0.5) != (truth == 1)", "truth == 1", "score > 0.8"])
def test_labels_that_cannot_be_a_random_sample_are_refused(audit, pool, chosen):
    votes = pool.query(chosen).head(50)[["id", "truth"]]
    contrary = votes.assign(truth=1 - votes["truth"], annotator="cy")
    votes = pd.concat([votes.assign(annotator="ana"), votes.assign(annotator="bo"), contrary])
    with pytest.raises(InputError, match="cannot be a random sample"):
        audit.import_labels(votes, label="truth", random=True)
    assert audit.log().empty
    assert audit.import_labels(votes, label="truth").known == 150
