"""`init` in a terminal, by real key presses."""

import re
import shlex

import numpy as np
import pytest
from scipy.special import logit

from labeler import Audit
from tests.pools import HOSTILE
from tests.terminal import Terminal, run


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def converse(pool, options, *exchanges, status=0):
    """Answer each question once it has been asked, and return all that was printed."""
    pool.to_csv("pool.csv", index=False)
    with Terminal("init", "a.db", "pool.csv", *options, size=(80, 150)) as terminal:
        for question, keys in exchanges:
            terminal.wait_for(rf"(?s){question}.*(>|\]:)\s*\Z")
            terminal.press(keys if keys == "\x03" else f"{keys}\r")
        assert terminal.ended() == status
    return terminal.output.decode().replace("\r", "")


def plan_of(path):
    with Audit.open(path) as audit:
        return audit.plan


def test_enter_alone_makes_an_audit_at_the_cost_that_was_offered(pool):
    questions = ("model give", "the score", "the groups", "names each row", "how often", "find out", "annotators asked")
    said = converse(pool, [], *((question, "") for question in questions))
    assert re.search(r"usual .*(about .*)", said)[1] == re.search(r"This plan +(about .*)", said)[1]
    assert said.splitlines()[-1] == (
        "fairlabel init a.db pool.csv --score score --group group --id id --metric tpr --width 0.2"
    )


def test_refusals_become_questions_and_the_printed_command_makes_the_same_audit(pool):
    pool = pool.assign(score=logit(pool["score"].clip(0.01, 0.99)), age=np.arange(400) % 60 + 18, body=pool["text"])
    said = converse(
        pool,
        ["--score", "score", "--group", "age", "--seed", 1],
        ("cut into groups", "50,30"),
        ("rising numbers", "30, 50"),
        ("Above which score", "99"),
        ("Type a number", "0"),
        ("annotators see", "nothing"),
        ("not a choice", "body"),
    )
    plan = plan_of("a.db")
    assert (plan.bands, plan.threshold, plan.show) == (("age=30,50",), 0, ("body",))
    run("init", "b.db", *shlex.split(said.splitlines()[-1])[3:], check=True)
    assert plan_of("b.db") == plan


def test_a_confidence_leads_to_its_prediction_and_to_the_value_for_yes(pool):
    chance = pool["score"]
    pool = pool.assign(score=np.maximum(chance, 1 - chance), predicted=np.where(chance > 0.5, "spam", HOSTILE))
    options = ["--score", "score", "--group", "group"]
    said = converse(pool, options, ("holds the predicted class", ""), ("means yes", "spam"))
    assert (plan_of("a.db").prediction, plan_of("a.db").positive) == ("predicted", "spam")
    assert not set(said) & set("\x07\u202e")


def test_classes_and_tags_are_asked_for_by_number(pool):
    rng = np.random.default_rng(0)
    pool = pool.drop(columns=["id", "score", "truth"]).assign(
        group=rng.choice(["x;y", "y", "z"], 400), predicted=rng.choice(["cat", "dog", "fox"], 400)
    )
    converse(
        pool,
        [],
        ("model give", "2"),
        ("decision or class", "1"),
        ("or confidence", "none"),
        ("the groups", "1"),
        ("tags that overlap", ""),
        ("find out", "5"),
    )
    plan = plan_of("a.db")
    assert (plan.prediction, plan.tags, plan.metric, plan.ratio) == ("predicted", ("group",), "accuracy", 0.8)


def test_a_code_for_no_score_is_left_out_on_a_yes(pool):
    pool.loc[:9, "score"] = -999
    converse(pool, ["--score", "score", "--group", "group"], ("Leave those rows out", "y"))
    assert plan_of("a.db").leave_out == ("score=-999",)


def test_leaving_makes_no_file_and_keeps_the_answers(pool, tmp_path):
    said = converse(pool, ["--score", "score"], ("the groups", ""), ("names each row", "\x03"), status=130)
    assert "pool.csv --score score --group group\n" in said
    assert not (tmp_path / "a.db").exists()
