"""Tasks for Label Studio, Prodigy and doccano, and those tools' exports."""

import json
import re
import zipfile
from xml.etree import ElementTree

import pandas as pd
import pytest

from labeler import InputError
from tests.pools import HOSTILE
from tests.terminal import run
from tests.test_names import telling
from tests.worklists import TOOLS, doccano_export, hand_out, label_studio_export, prodigy_export, with_classes

each_tool = pytest.mark.parametrize(("suffix", "export"), TOOLS.values(), ids=TOOLS)


def names(audit):
    return {each.name: each.labels for each in audit.status().team.annotators if each.labels}


@each_tool
def test_blind_tasks_come_back_with_skips_and_cannot_tell(make_audit, pool, tmp_path, suffix, export):
    audit = make_audit(telling(pool), show="text")
    tasks = hand_out(audit, "bo", 6, suffix)
    assert not re.search("pos_|neg_|score|group|truth", json.dumps(tasks))
    assert all(re.fullmatch("k[0-9a-f]{10}", task["id"]) for task in tasks)
    path = export(tmp_path, list(zip(tasks, [{1: "yes"}, {1: "no"}, {1: "cannot tell"}, {1: None}, {}], strict=False)))
    taken = audit.import_labels(path)
    assert (taken.new, taken.known, taken.put_off) == (3, 0, 3)
    said = {answer.item.fields["text"]: answer.label for answer in audit.answers("bo")}
    assert said == {tasks[0]["text"]: True, tasks[1]["text"]: False, tasks[2]["text"]: None}
    events = audit.revision()
    assert (audit.import_labels(path).unchanged, audit.revision()) == (3, events)
    assert {task["id"] for task in hand_out(audit, "cy", 3, suffix)} == {task["id"] for task in tasks[3:]}


@each_tool
def test_several_accounts_are_several_annotators(audit, tmp_path, suffix, export):
    tasks = hand_out(audit, "worklist", 4, suffix)
    assert audit.import_labels(export(tmp_path, [(task, {1: "no"}) for task in tasks])).new == 4
    taken = audit.import_labels(export(tmp_path, [(task, {1: "no", 2: "yes", 3: "yes"}) for task in tasks]))
    assert (taken.new, taken.disputed, audit.export()["label"].tolist()) == (8, 4, [1] * 4)
    assert names(audit) == {"user 1": 4, "user 2": 4, "user 3": 4}


@each_tool
def test_the_holder_is_not_counted_twice_when_another_account_joins(audit, tmp_path, suffix, export):
    tasks = hand_out(audit, "bo", 4, suffix)
    audit.import_labels(export(tmp_path, [(task, {1: "no"}) for task in tasks]))
    audit.import_labels(export(tmp_path, [(task, {1: "no", 2: "yes"}) for task in tasks]))
    assert names(audit) == {"bo": 4, "user 2": 4}


@each_tool
def test_a_worklist_that_nobody_has_begun_stays_out(audit, tmp_path, suffix, export):
    bo, cy = (hand_out(audit, who, 3, suffix) for who in ("bo", "cy"))
    taken = audit.import_labels(export(tmp_path, [(task, {1: "yes"}) for task in bo] + [(task, {}) for task in cy]))
    assert (taken.new, taken.put_off, audit.release("cy", worklists=True)) == (3, 0, 3)


def test_an_export_of_skips_alone_puts_its_rows_off(audit, tmp_path):
    tasks = hand_out(audit, "bo", 3, ".json")
    with pytest.raises(InputError, match="no answers yet"):
        audit.import_labels(label_studio_export(tmp_path, [(task, {}) for task in tasks]))
    path = label_studio_export(tmp_path, [(task, {1: None}) for task in tasks])
    assert [audit.import_labels(path).put_off for _ in range(2)] == [3, 0]


@each_tool
def test_classes_and_texts_stay_text(make_audit, pool, tmp_path, suffix, export):
    classes = ["x", "none", '"/><Image value="$text', "a & b\x07", "[1]"]
    pool = with_classes(pool, classes).assign(text=HOSTILE + "\u2028")
    audit = make_audit(pool, "<b>$rule</b>", prediction="said", show="text", question="Is $5 < $6?")
    tasks = hand_out(audit, "bo", 6, suffix)
    assert tasks[0]["text"] == HOSTILE + "\u2028"
    if suffix == ".json":
        config = ElementTree.parse(next(tmp_path.glob("*.xml")))
        choices = [choice.get("value") for choice in config.iter("Choice")]
        variables = {name for tag in config.iter() for name in re.findall(r"\$(\w+)", tag.get("value", ""))}
        assert {name: tasks[0][name] for name in variables - {"text"}} == {
            "question": "Is $5 < $6?",
            "guidelines": "<b>$rule</b>",
        }
    else:
        choices = [option["id"] for option in tasks[0]["options"]]
        assert [label["text"] for label in json.loads(next(tmp_path.glob("*.labels.json")).read_text())] == choices
    audit.import_labels(export(tmp_path, [(task, {1: said}) for task, said in zip(tasks, choices, strict=True)]))
    assert {answer.label for answer in audit.answers("bo")} == {*classes, None}


def test_the_commands_name_the_config_and_take_the_export(audit, tmp_path):
    assert "tasks.xml" in run("worklist", audit.path, tmp_path / "tasks.json", "-n", "2", check=True).stdout
    done = [(task["data"], {1: "yes"}) for task in json.loads((tmp_path / "tasks.json").read_text())]
    assert "Imported 2 answers" in run("import", audit.path, label_studio_export(tmp_path, done), check=True).stdout


def test_somebodys_file_is_not_replaced_by_the_config(audit, tmp_path):
    (tmp_path / "tasks.xml").write_text("mine")
    with pytest.raises(InputError, match=r"tasks\.xml already exists"):
        audit.worklist(tmp_path / "tasks.json", "bo")
    assert ((tmp_path / "tasks.xml").read_text(), (tmp_path / "tasks.json").exists()) == ("mine", False)
    assert audit.release("bo", worklists=True) == 0


def test_label_studios_own_numbers_are_never_taken_for_ids(make_audit, pool, tmp_path):
    audit = make_audit(pool.assign(id=range(1, 401)))
    tasks = hand_out(audit, "bo", 2, ".json")
    own = {"annotator": 1, "annotation_id": 1, "lead_time": 2.5, "label": "yes"}
    flat = pd.DataFrame([task | own | {"id": number} for number, task in enumerate(tasks, 1)])
    with pytest.raises(InputError, match="its own numbers"):
        audit.import_labels(flat.drop(columns="ticket"))
    audit.import_labels(flat)
    audit.import_labels(label_studio_export(tmp_path, [({"id": 300}, {5: "no"})]))
    assert set(audit.export()["id"].astype(str)) == {tasks[0]["id"], tasks[1]["id"], "300"}


def test_prodigys_buttons_are_yes_no_and_a_skip(audit, tmp_path):
    tasks, path = hand_out(audit, "worklist", 3, ".jsonl"), tmp_path / "out.jsonl"

    def write(label):
        own = {"_view_id": "classification", "_annotator_id": "2025-01-31_09-30-00", "label": label}
        pressed = zip(tasks, ("accept", "reject", "ignore"), strict=True)
        path.write_text("\n".join(json.dumps(task | own | {"answer": answer}) for task, answer in pressed))
        return path

    with pytest.raises(InputError, match="need not mean yes"):
        audit.import_labels(write("NEGATIVE"))
    assert audit.import_labels(write("TOXIC")).put_off == 1
    assert {each.item.id: each.label for each in audit.answers("worklist")} == {tasks[0]["id"]: 1, tasks[1]["id"]: 0}


def test_rejecting_a_choice_task_is_a_skip_and_not_a_no(audit, tmp_path):
    path = prodigy_export(tmp_path, [(task, {1: "yes"}) for task in hand_out(audit, "bo", 2, ".jsonl")])
    path.write_text(path.read_text().replace('"answer": "accept"', '"answer": "reject"', 1))
    taken = audit.import_labels(path)
    assert (taken.new, taken.put_off) == (1, 1)


def test_a_file_from_doccanos_zip_is_taken_with_its_comments(audit, tmp_path):
    [task], path = hand_out(audit, "bo", 1, ".jsonl"), tmp_path / "all.jsonl"
    path.write_text(json.dumps(task | {"label": ["no", "yes"], "Comments": []}))
    with pytest.raises(InputError, match=r"more than one choice: row 1"):
        audit.import_labels(path)
    path.write_text(json.dumps(task | {"label": ["no"], "Comments": ["Sarcasm?"]}))
    audit.import_labels(path)
    assert [(each.label, each.note) for each in audit.answers("bo")] == [(False, "Sarcasm?")]


def test_damaged_exports_get_an_error_and_change_nothing(audit, tmp_path):
    cut = doccano_export(tmp_path, [({"id": "r1"}, {1: "yes"})])
    cut.write_bytes(cut.read_bytes()[:-30])
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("pool.csv", "id,score\nr1,0.5\n")
    (tmp_path / "odd.json").write_text('[{"data": {"id": "r1"}, "annotations": [3]}]')
    for name, message in (("export.zip", "Cannot read"), ("other.zip", "not doccano"), ("odd.json", "not as Label")):
        with pytest.raises(InputError, match=message):
            audit.import_labels(tmp_path / name)
    assert audit.log().empty
