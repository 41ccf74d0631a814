"""A function as the judge."""

import threading
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeler import InputError
from labeler.errors import JudgeFailed
from labeler.exchange.replies import read_reply
from tests.annotators import label_some, truth_of
from tests.pools import synthetic_pool


@pytest.fixture
def knows(pool):
    """A judge that is always right, and lists the rows that it is asked."""
    truth = truth_of(pool)

    def knows(item):
        knows.asked.append(item.id)
        return truth[item.id]

    knows.asked = []
    return knows


def judged(audit, name="bot"):
    return {each.item.id: each.label for each in audit.answers(name)}


def test_a_judge_answers_part_of_the_pool_and_saves_people_work(make_audit):
    pool = synthetic_pool(4000)
    truth, audit, alone = truth_of(pool), make_audit(pool), make_audit(pool)
    cost, heard = audit.judge_cost(), []
    answered = audit.judge(lambda item: truth[item.id], "bot", on_progress=lambda *figures: heard.append(figures))
    assert heard[0] == (0, cost) and heard[-1][0] == answered == len(judged(audit))
    assert cost / 2 < answered < min(2 * cost, len(pool) / 2)
    assert audit.progress().stop_reason is None, "nobody has checked it yet"
    assert audit.judge(lambda item: 1 / 0, "bot") == 0
    assert len(label_some(audit, pool)) < len(label_some(alone, pool))
    before = audit.revision()
    assert (audit.judge(lambda item: 1 / 0, "another"), audit.revision()) == (0, before)


def test_the_model_and_prompt_go_on_record_when_they_change(audit, knows):
    for name, llm, prompt in [("bot", None, None), ("BOT", None, None), ("bot", "m", "p"), ("bot", "m", "q")]:
        assert audit.judge(knows, name, llm=llm, prompt=prompt, limit=2) == 2
    on_record = [(each.name, each.llm, each.prompt) for each in audit.status().team.judges]
    assert on_record == [("bot", "knows", None), ("bot", "m", "p"), ("bot", "m", "q")]


def test_people_and_judges_share_no_name(make_audit, pool, knows):
    audit = make_audit(expert="eve")
    label_some(audit, pool, 1, "ana")
    audit.next_item("ben")
    audit.amend("boss", width=0.15)
    for name in ("Ana", "ben", "EVE", "boss"):
        with pytest.raises(InputError, match="is a person"):
            audit.judge(knows, name)
    assert knows.asked == []
    audit.judge(knows, "bot", limit=1)
    with pytest.raises(InputError, match="name of a judge"):
        audit.next_item("bot")
    audit.withdraw("bot", "boss")
    with pytest.raises(InputError, match="withdrawn"):
        audit.judge(knows, "bot")


def test_it_sees_no_telling_id(make_audit, pool):
    pool["id"] = [f"{'pos' if truth else 'neg'}_{row}" for row, truth in enumerate(pool["truth"])]
    audit, seen = make_audit(pool), []
    audit.judge(lambda item: seen.append(item) or True, "bot", limit=5)
    assert [list(item.fields) for item in seen] == [["text"]] * 5
    assert "pos_" not in repr(seen) and "neg_" not in repr(seen)


@pytest.mark.parametrize("workers", [1, 4])
def test_a_failing_function_keeps_what_was_paid_for(make_audit, knows, workers):
    audit, unbroken, lock = make_audit(), make_audit(), threading.Lock()

    def breaks(item):
        with lock:
            if len(knows.asked) == 10:
                raise RuntimeError("out of credit")
            answer = knows(item)
        time.sleep(0.01)  # still under way when another call fails
        return answer

    with pytest.raises(RuntimeError, match="out of credit"):
        audit.judge(breaks, "bot", workers=workers)
    assert set(judged(audit)) == set(knows.asked) and len(knows.asked) == 10
    assert audit.release("bot") == 0
    audit.judge(knows, "bot", workers=workers, limit=54)
    assert len(knows.asked) == len(set(knows.asked)) == 64
    unbroken.judge(knows, "bot", limit=64)
    assert judged(audit) == judged(unbroken)


def test_calls_run_side_by_side(audit):
    together = threading.Barrier(4, timeout=20)
    assert audit.judge(lambda item: together.wait() > 1, "bot", workers=4, limit=8) == 8


def test_a_judge_that_never_answers_is_stopped(audit, pool):
    with pytest.raises(JudgeFailed, match="30 of its last 30 replies were no plain answer"):
        audit.judge(lambda item: "As a model, I", "bot")
    assert list(judged(audit).values()) == [None] * 30


def test_a_probability_is_kept(audit):
    audit.judge(lambda item: np.float32(0.75), "bot", limit=1)
    assert [(each.label, each.note) for each in audit.answers("bot")] == [(True, "probability 0.75")]


def test_classes(make_audit, pool):
    pool["kind"] = np.array(["cat", "dog", "eel"])[np.arange(len(pool)) % 3]
    audit = make_audit(pool, prediction="kind")
    audit.judge(lambda item: item.classes[1].upper(), "bot", limit=3)
    assert list(judged(audit).values()) == [audit.classes[1]] * 3
    with pytest.raises(JudgeFailed, match="must give one of"):
        audit.judge(lambda item: 0.9, "bot")


@pytest.mark.parametrize(
    ("label", "replies"),
    [
        (1, [True, np.True_, 1, 0.51, "yes", " Yes.\n", "**YES**", '"yes"', "<think>no?</think>\nyes"]),
        (0, [False, 0, 0.5, 0.0, "No", "no!"]),
        (None, [None, float("nan"), "", "cannot tell", "yes and no", "Not yes", "yes?", "yesterday", "<think>yes"]),
    ],
)
def test_replies(label, replies):
    assert [read_reply(reply, ())[0] for reply in replies] == [label] * len(replies)


@pytest.mark.parametrize("reply", [2, -0.1, float("inf"), [True], {"label": 1}, b"yes"])
def test_what_no_judge_may_give(reply):
    with pytest.raises(JudgeFailed, match="must give True, False"):
        read_reply(reply, ())


@given(st.text(), st.text("abcyesno0123", min_size=1), st.sampled_from(["yes", "no"]))
def test_an_answer_among_other_words_is_none(text, word, answer):
    for reply in (f"{answer} {text}{word}", f"{word}{text} {answer}"):
        label, note = read_reply(reply, ())
        assert label is None and note.startswith("replied") and "\x1b" not in note
