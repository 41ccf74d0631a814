import time

import pytest

from labeler import Audit, InputError, RowsLeased
from labeler.labeling import leases
from tests.annotators import label_some, truth_of
from tests.pools import synthetic_pool


def test_a_row_is_leased_to_one_person_who_gets_it_again(audit):
    other = Audit.open(audit.path)
    ids = [audit.next_item(f"person {n}").id for n in range(8)]
    assert len(set(ids)) == 8
    assert other.next_item("person 3").id == ids[3]


def test_nobody_is_told_finished_while_rows_are_only_leased(make_audit):
    audit = make_audit(budget=1)
    item = audit.next_item("ana")
    with pytest.raises(RowsLeased):
        audit.next_item("bo")
    assert audit.release("ana") == 1
    assert audit.next_item("bo") == item


def test_a_lease_expires_and_the_late_answer_is_still_kept(audit, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_SECONDS", 0.01)
    item = audit.next_item("ana")
    time.sleep(0.02)
    assert audit.next_item("bo") == item
    audit.label(item.id, True, "bo")
    audit.label(item.id, True, "ana")
    assert (audit.status().labels, audit.status().known, len(audit.export(rows="answers"))) == (1, 0, 2)


def test_an_answer_just_after_the_stop_is_kept(audit, pool):
    late = audit.next_item("bo")
    labels = len(set(label_some(audit, pool)))
    Audit.open(audit.path).label(late.id, truth_of(pool)[late.id], "bo")
    assert (audit.status().labels, audit.status().known) == (labels + 1, 0)


def test_a_put_off_row_goes_to_someone_else_and_holds_back_the_stop(audit, pool):
    item = audit.next_item("ana")
    audit.put_off(item.id, "ana")
    assert audit.next_item("ana").id != item.id
    assert audit.next_item("bo").id == item.id
    with pytest.raises(RowsLeased):
        label_some(audit, pool)
    assert audit.status().stop_reason is None


@pytest.fixture
def disputed(make_audit, pool):
    """Of ten rows that two people labeled, they disagree on four."""
    audit = make_audit(overlap=1)
    ids = label_some(audit, pool, 10)
    assert label_some(audit, pool, 6, "bo") + label_some(audit, pool, 4, "bo", flip=True) == ids
    return audit


def test_agreement_is_reported_overall_by_annotator_and_by_group(disputed):
    team = disputed.status().team
    assert (team.agreement.pairs, team.agreement.rate.mean, team.disagreements) == (10, 0.6, 4)
    assert [person.agreement for person in team.annotators] == [team.agreement] * 2
    assert sum(each.pairs for each in team.agreement_by_group.values()) == 10


def test_a_tie_has_no_label_until_the_lead_decides(disputed):
    first, second = disputed.disagreements()[0]
    assert first.item.id not in set(disputed.export()["id"])
    disputed.decide(first.item.id, second.label, "lead")
    counted = disputed.export().set_index("id").loc[first.item.id, ["label", "annotator", "established"]].tolist()
    assert (counted, len(disputed.disagreements())) == ([second.label, "lead", "lead"], 3)


def test_at_least_the_overlap_share_is_served_twice(make_audit):
    pool = synthetic_pool(1000)
    audit = make_audit(pool, overlap=0.2, width=0)
    ids = [id for _ in range(150) for who in ("ana", "bo") for id in label_some(audit, pool, 1, who)]
    by_choice = make_audit(pool, width=0)
    chosen = [id for _ in range(150) for who in ("ana", "bo") for id in label_some(by_choice, pool, 1, who)]
    assert 0.15 < len(ids) / len(set(ids)) - 1 < 0.28 + len(chosen) / len(set(chosen)) - 1


def test_second_opinions_can_be_given_after_the_stop(make_audit, pool):
    audit = make_audit(overlap=1, budget=2)
    ids = label_some(audit, pool)
    assert audit.next_item("bo") is None
    assert audit.next_item("ana", after_stop=True) is None
    assert audit.next_item("bo", after_stop=True).id == ids[0]


def test_withdrawn_labels_stop_counting_until_restored(audit, pool):
    label_some(audit, pool, 10)
    only_anas = audit.status().gaps
    label_some(audit, pool, 10, "Bo", flip=True)
    both = audit.status().gaps
    audit.withdraw("bo", "lead")
    assert Audit.open(audit.path).status().gaps == only_anas
    with pytest.raises(InputError, match="withdrawn"):
        audit.next_item("bo")
    with pytest.raises(InputError, match="'ana', 'Bo'"):
        audit.withdraw("cy", "lead")
    audit.restore("bo", "lead")
    assert audit.status().gaps == both
    assert audit.log()["what"].tolist()[-2:] == ["withdrew the labels of Bo", "restored the labels of Bo"]


def test_a_withdrawn_person_holds_no_row_after_an_undo(audit, pool):
    [id] = label_some(audit, pool, 1)
    audit.withdraw("ana", "lead")
    audit.undo("ana")
    assert audit.next_item("bo").id == id


def until_they_wait(audit, pool, who):
    with pytest.raises(RowsLeased) as wait:
        label_some(audit, pool, who=who)
    return str(wait.value)


def test_a_team_that_needs_the_expert_is_told_so_and_goes_on_with_another(make_audit, pool):
    audit = make_audit(expert="eve", width=0.3)
    label_some(audit, pool, 3)
    assert not audit.status().waits_for_expert
    assert until_they_wait(audit, pool, "ana").startswith("The audit waits for an expert: 'eve'.")
    assert "It waits for an expert ('eve')" in audit.status().to_dict()["state"]
    audit.amend("lead", expert=["eve", "fay"])
    audit.release("ana")
    label_some(audit, pool, who="fay")
    assert audit.status().stop_reason and not audit.status().waits_for_expert


def test_an_expert_waits_for_no_colleague_who_has_left(make_audit, pool):
    audit = make_audit(expert="eve")
    for _ in range(2):  # the second time, she has come back
        label_some(audit, pool, 3)
        assert "The others answer first: 'ana'." in until_they_wait(audit, pool, "eve")
        assert Audit.open(audit.path).release("Ana") == 0
        labels = audit.status().labels
        label_some(audit, pool, 8, "eve")
        assert audit.status().labels > labels
