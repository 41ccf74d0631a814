"""Checks that go out on worklists, and come back as votes of their own."""

import random

import pytest

from labeler import InputError, RowsLeased
from tests.annotators import truth_of
from tests.worklists import TOOLS, hand_out

WHOLE, CUT_DOWN = ["id", "label", "annotator", "ticket"], ["id", "label"]


def filled(sheet, pool, coin=None, slips=0):
    truth = truth_of(pool)
    return sheet.assign(label=[truth[id] != (bool(slips) and coin.random() < slips) for id in sheet["id"]])


def until_a_repeat(audit, pool, columns):
    """The sheets that bo has returned, and the next one, which has rows of those."""
    coin, returned = random.Random(0), []
    while True:
        sheet = hand_out(audit, "bo", 25)
        if repeats := set(sheet["id"]) & {id for each in returned for id in each["id"]}:
            return returned, sheet, repeats
        returned.append(filled(sheet, pool, coin, 0.1)[columns])
        audit.import_labels(returned[-1])


@pytest.mark.parametrize("columns", [WHOLE, CUT_DOWN])
def test_a_blind_repeat_is_a_vote_and_an_old_import_never_is(audit, pool, columns):
    returned, sheet, repeats = until_a_repeat(audit, pool, columns)
    assert sheet["ticket"].str.split("-", n=1).str[1].nunique() == 1

    def changes_nothing(sheets):
        before = audit.revision()
        for each in sheets:
            audit.import_labels(each)
            audit.import_labels(each[CUT_DOWN], "bo")
        return audit.revision() == before

    fragments = [each[each["id"].isin(repeats)] for each in returned if repeats & set(each["id"])]
    assert changes_nothing(returned + fragments)
    first = {answer.item.id: answer.label for answer in audit.answers("bo")}
    sheet = sheet.assign(label=[not first.get(id) for id in sheet["id"]])[columns]
    assert audit.import_labels(sheet).new == len(sheet)
    assert audit.status().team.ties == len(repeats)
    assert changes_nothing([*returned, sheet, *returned])


def test_a_repeat_that_agrees_counts_even_after_a_release_or_a_blank(audit, pool):
    _, sheet, repeats = until_a_repeat(audit, pool, WHOLE)
    first = {answer.item.id: answer.label for answer in audit.answers("bo")}
    sheet = sheet.assign(label=[str(first.get(id, True)) for id in sheet["id"]])
    audit.release("bo", worklists=True)
    in_part = sheet.assign(label=sheet["label"].mask(sheet["id"] == min(repeats), ""))
    assert audit.import_labels(in_part).put_off == 1
    assert audit.import_labels(sheet).new == 1
    assert audit.status().team.asked_twice == len(repeats)


def test_a_corrected_sheet_changes_the_vote_and_adds_none(audit):
    sheet = hand_out(audit, "bo", 3)
    for label in ("yes", "no"):
        assert audit.import_labels(sheet.assign(label=label)).new == 3
        assert (audit.export()["label"].tolist(), audit.status().answers) == ([label == "yes"] * 3, 3)
    with pytest.raises(InputError, match="corrected since"):
        audit.import_labels(sheet.assign(label="yes"))


def test_a_teammates_check_is_not_also_a_repeat_by_the_first(make_audit):
    audit = make_audit(overlap=1)
    audit.import_labels(hand_out(audit, "bo", 6).assign(label="yes"))
    checks = hand_out(audit, "cy", 6).assign(label="yes")
    assert audit.import_labels(checks).new == 6
    with pytest.raises(InputError, match="repeats the answers"):
        audit.import_labels(checks, "bo")
    assert (audit.status().labels, audit.status().answers) == (6, 12)


def test_a_row_that_is_left_blank_twice_is_freed_twice(make_audit):
    audit = make_audit(budget=3)
    audit.import_labels(hand_out(audit, "bo", 3).assign(label=["yes", "", ""]))
    assert audit.import_labels(hand_out(audit, "bo", 3).assign(label=["yes", ""])).put_off == 1
    assert len(hand_out(audit, "bo", 3)) == 1


@pytest.mark.parametrize(
    ("team", "expert", "columns", "standard"),
    [
        (["bo"], (), WHOLE, "one annotator"),
        (["bo"], (), CUT_DOWN, "one annotator"),
        (["bo", "cy"], (), WHOLE, "panel"),
        (["bo", "cy", "di"], (), WHOLE, "panel"),
        (["bo", "cy", "di"], "di", WHOLE, "expert"),
    ],
)
def test_an_audit_on_worklists_alone_reaches_its_stop(make_audit, pool, team, expert, columns, standard):
    audit, coin, answers = make_audit(expert=expert, width=0.25), random.Random(1), 0
    for _ in range(40):
        out = {}
        for who in team:
            try:
                out[who] = hand_out(audit, who, 20)
            except (RowsLeased, InputError):
                continue
        for who, sheet in out.items():
            audit.import_labels(filled(sheet, pool, coin, 0 if who == expert else 0.05)[columns])
            answers += len(sheet)
        if not out and audit.progress().stop_reason == "exhausted":  # two people cannot break their own ties
            for first, *_ in audit.disagreements():
                audit.decide(first.item.id, truth_of(pool)[first.item.id], "lead")
                answers += 1
            assert len(team) == 2
        elif not out:
            break
    status = audit.status()
    assert (status.stop_reason, status.standard, status.answers) == ("width", standard, answers)
    assert status.answers > status.labels


@pytest.mark.parametrize("holder", ["bo", "worklist"])
@pytest.mark.parametrize("tool", TOOLS)
def test_one_growing_project_in_a_tool_reaches_the_stop(make_audit, pool, tmp_path, tool, holder):
    (suffix, export), audit, done = TOOLS[tool], make_audit(width=0.25), []
    truth, coin = truth_of(pool), random.Random(1)
    for _ in range(40):
        if audit.progress().stop_reason:
            break
        tasks = hand_out(audit, holder, 25, suffix)
        done += [(task, {7: "yes" if truth[task["id"]] != (coin.random() < 0.05) else "no"}) for task in tasks]
        assert audit.import_labels(export(tmp_path, done)).new == len(tasks)
    status = audit.status()
    assert (status.stop_reason, status.standard, status.answers) == ("width", "one annotator", len(done))
    assert status.team.asked_twice > 0
