"""What counts for a row that has several answers."""

import pytest

from labeler import Audit
from labeler.display import tables
from tests.annotators import label_some, truth_of
from tests.pools import synthetic_pool


def standing(audit, id):
    """The row's label, and how it is established."""
    row = audit.export(rows="all").set_index("id").loc[id]
    return [None if row.isna()[column] else row[column] for column in ("label", "established")]


def say(audit, id, answers):
    for who, label in answers.items():
        audit.cannot_tell(id, who) if label is None else audit.label(id, label, who)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"ana": 1}, [1, "one answer"]),
        ({"ana": 1, "bo": 1}, [1, "panel"]),
        ({"ana": 1, "bo": 0}, [None, "tie"]),
        ({"ana": 1, "bo": 0, "cy": 0}, [0, "panel"]),
        ({"ana": 1, "bo": None}, [None, "tie"]),
        ({"ana": 1, "bo": None, "cy": 1}, [1, "panel"]),
        ({"ana": None, "bo": 0}, [0, "one answer"]),
        ({"ana": None, "bo": None}, [None, "cannot tell"]),
        ({"ana": 1, "bo": 1, "cy": 1, "EVE": 0}, [0, "expert"]),
        ({"eve": 0, "ana": 1, "bo": 1}, [0, "expert"]),
        ({"ana": 1, "eve": None}, [None, "cannot tell"]),
        ({"eve": 1, "fay": 0, "ana": 1}, [None, "tie"]),
    ],
)
def test_the_label_that_counts(make_audit, answers, expected):
    audit = make_audit(expert=["Eve", "fay"] if "eve" in map(str.lower, answers) else ())
    id = audit.next_item("ana").id
    say(audit, id, answers)
    assert standing(audit, id) == standing(Audit.open(audit.path), id) == expected
    assert audit.status().answers == len(answers)


def test_a_tie_goes_to_a_third_person_and_follows_undo_withdrawal_and_decision(audit):
    id = audit.next_item("ana").id
    say(audit, id, {"ana": 1, "bo": 0})
    assert id not in (audit.next_item("ana").id, audit.next_item("bo").id)
    assert audit.next_item("cy").id == id
    audit.label(id, False, "cy")
    assert standing(audit, id) == [0, "panel"]
    audit.undo("cy")
    assert standing(audit, id) == [None, "tie"]
    audit.withdraw("bo", "lead")
    assert standing(audit, id) == [1, "one answer"]
    audit.restore("bo", "lead")
    audit.decide(id, True, "lead")
    audit.label(id, False, "cy")
    assert (standing(audit, id), audit.disagreements()) == ([1, "lead"], [])
    audit.undo("lead")
    assert standing(audit, id) == [0, "panel"]


def test_an_expert_named_later_overrules_the_panel_until_the_rule_is_off(audit):
    id = audit.next_item("ana").id
    say(audit, id, {"ana": 1, "bo": 1, "eve": 0})
    audit.amend("lead", expert="Eve")
    assert (standing(audit, id), audit.status().standard) == ([0, "expert"], "expert")
    audit.amend("lead", expert="")
    assert (standing(audit, id), audit.status().standard) == ([1, "panel"], "panel")


@pytest.fixture
def repeat(make_audit):
    """One person alone holds a row that she has answered before: the audit, its id and her answer."""
    pool = synthetic_pool(2000)
    audit, truth, seen = make_audit(pool), truth_of(pool), set()
    while (id := audit.next_item("ana").id) not in seen:
        audit.label(id, truth[id], "ana")
        seen.add(id)
    return audit, id, truth[id]


def test_a_repeat_stands_beside_the_first_answer_and_an_edit_replaces_both(repeat):
    audit, id, first = repeat
    answers = audit.status().answers
    for _ in range(2):
        audit.label(id, first, "ana")
    assert (standing(audit, id), audit.status().answers) == ([first, "asked twice"], answers + 1)
    assert audit.undo("ana").id == audit.next_item("ana").id == id
    audit.label(id, not first, "ana")
    assert standing(audit, id) == [None, "tie"]
    audit.label(id, first, "ana")
    assert (standing(audit, id), audit.status().answers) == ([first, "one answer"], answers)
    audit.undo("ana")
    assert standing(audit, id) == [None, "tie"]


def test_a_note_on_a_repeat_is_no_further_answer(repeat):
    audit, id, _ = repeat
    answers = audit.status().answers
    for note in ("", "", "blurred", "very blurred"):
        audit.cannot_tell(id, "ana", note)
    assert (standing(audit, id), audit.status().answers) == ([None, "tie"], answers + 1)
    assert audit.answers("ana", 1)[0].note == "very blurred"


def test_an_expert_checks_a_team_that_errs_alike(make_audit, pool):
    audit = make_audit(expert="eve", metric="accuracy", width=0.25)
    biased = pool.assign(truth=pool["truth"].where(pool["group"] == "a", 0))
    first = label_some(audit, biased, 40)
    assert set(first) & set(label_some(audit, pool, who="eve"))
    status, right = audit.status(), ((pool["score"] > 0.5) == pool["truth"]).groupby(pool["group"]).mean()
    assert status.gaps[0].bc.low < right["b"] - right["a"] < status.gaps[0].bc.high
    assert status.team.annotators[0].errors_by_group["b"].wrong > status.team.annotators[0].errors.wrong / 2


def test_ties_hold_nobody_up_when_only_rows_that_tell_nothing_are_left(make_audit):
    pool = synthetic_pool(60)
    audit = make_audit(pool, metric="ppv", width=0.3)
    told_yes = pool.query("score > 0.5")["id"].tolist()
    for id in told_yes:
        say(audit, id, {"ana": True})
    for id in told_yes[:8]:
        say(audit, id, {"bo": False})
    say(audit, told_yes[-1], {"cy": True})
    label_some(audit, pool)
    assert (audit.status().stop_reason, audit.status().team.ties) == ("exhausted", 8)


def test_a_visitor_makes_no_panel_of_one_who_checks_herself(audit, pool):
    label_some(audit, pool, 1, "ana")
    label_some(audit, pool, 1, "bo")
    assert audit.status().standard == "panel"
    label_some(audit, pool)
    for status in (audit.status(), Audit.open(audit.path).status()):
        said = status.to_dict()
        assert status.stop_reason and status.standard == "one annotator"
        assert said["finding"].endswith("The standard is one annotator's answers.")
        assert any(f"not by a second one: {status.team.asked_twice} rows" in each for each in said["cautions"])
    truth = truth_of(pool)
    for opinion in audit.answers("ana"):
        audit.label(opinion.item.id, truth[opinion.item.id], "bo")
    assert audit.status().standard == "panel"


def errors_of(audit):
    return {each["name"]: each["errors"] for each in audit.status().to_dict()["team"]["annotators"]}


@pytest.fixture
def tied(make_audit, pool):
    """Two people answer 20 rows, and bo gets the last five wrong."""
    audit = make_audit(overlap=1)
    label_some(audit, pool, 20)
    label_some(audit, pool, 15, "bo")
    return audit, label_some(audit, pool, 5, "bo", flip=True)


def test_open_ties_give_no_error_rate_and_then_widen_it(tied, pool):
    (audit, ids), truth = tied, truth_of(pool)
    unknown = {"checked": 15, "wrong": 0, "unresolved": 5, "rate": None, "stands_out": False}
    assert errors_of(audit) == {"ana": unknown, "bo": unknown}
    assert tables.errors(audit.status()).rows[1] == ["bo", "15", "0", "5", "not known"]
    for id in ids[:3]:
        audit.decide(id, truth[id], "lead")
    partly = errors_of(audit)["bo"]
    for id in ids[3:]:
        audit.decide(id, truth[id], "lead")
    ana, bo = errors_of(audit)["ana"], errors_of(audit)["bo"]
    assert (partly["wrong"], partly["unresolved"], ana["rate"]["mean"], bo["rate"]["mean"]) == (3, 2, 0, 0.25)
    assert partly["rate"]["high"] >= bo["rate"]["high"]


def test_deciding_ties_in_ones_own_favor_clears_nobody(tied, pool):
    (audit, ids), truth = tied, truth_of(pool)
    for id in ids:
        audit.decide(id, not truth[id], "bo")
    assert (errors_of(audit)["bo"]["unresolved"], errors_of(audit)["bo"]["rate"]) == (5, None)
