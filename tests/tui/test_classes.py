"""Several classes and graded answers, with real key presses."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeler.tui.class_picker import TypeAhead, class_keys
from tests.terminal import Terminal

FEW = ["cat", "dog", "[/b] owl"]
MANY = [f"{color} {bird}" for color in ("Émerald", "quiet", "snowy") for bird in range(100)]
UNDO, LATER, CANNOT_TELL, EDIT, QUIT, RIGHT = "\x15", "\x13", "\x18", "\x05", "\x11", "\x1b[C"


@pytest.fixture
def with_classes(make_audit, pool):
    return lambda names, **options: make_audit(
        pool.assign(predicted=np.resize(names, len(pool))), prediction="predicted", **options
    )


def answers(audit, who="ana"):
    return [each.label for each in reversed(audit.answers(who))]


def test_a_class_that_is_a_digit_has_that_key():
    assert class_keys(["0", "2", "other"]) == {"0": "0", "1": "other", "2": "2"}
    assert [len(class_keys(names)) for names in ("abcdefghi", "abcdefghij", "0123456789")] == [9, 0, 10]


@given(st.lists(st.text("aAbé _1", min_size=1, max_size=5), min_size=1, unique_by=str.casefold))
def test_a_name_typed_in_full_is_the_first_match(names):
    assert [TypeAhead(names).matches(name)[0] for name in names] == names


def test_a_digit_picks_one_of_a_few_classes_in_label_and_edit(with_classes):
    audit = with_classes(FEW)
    with Terminal("label", audit.path, "--as", "ana", "--live") as terminal:
        row = terminal.row()
        terminal.wait_for(r"1\s\[/b\]\sowl +2\scat +3\sdog(.|\n)*Why this row")
        for key in "y4":
            terminal.answer(key)
            terminal.wait_for(f"'{key}' does nothing")
        for keys in ("33", "2"):
            terminal.answer(keys)
            row = terminal.row(other_than=row)
        terminal.answer("yes please")
        terminal.wait_for("Pasted text")
        assert answers(audit) == ["dog", "cat"]
        terminal.answer("e")
        terminal.wait_for("Your answers")
        terminal.answer("1")
        terminal.wait_for("Saved: row")
    assert answers(audit) == ["dog", "[/b] owl"]


def test_many_classes_are_typed_and_every_command_is_still_there(with_classes):
    audit = with_classes(MANY)
    with Terminal("label", audit.path, "--as", "ana") as terminal:
        rows = [terminal.row()]
        terminal.answer("\r")
        terminal.wait_for("Type part of")
        terminal.answer("snowy 7\r")
        terminal.wait_for("Pasted text")
        assert answers(audit) == []
        for keys in (
            ["\x1b", "q", "u", "x", "\x7f", " 12", "\r\r"],
            ["emerald 9", RIGHT, "\r"],
            [LATER],
            [CANNOT_TELL],
        ):
            for key in keys:
                terminal.answer(key)
            rows.append(terminal.row(other_than=rows[-1]))
        terminal.answer("\x7f")
        terminal.answer(UNDO)
        terminal.wait_for(f"Undid row {rows[3]}")
        assert answers(audit) == ["quiet 12", "Émerald 90"]
        for key, words in (("?", "The classes: "), ("q", "Which class"), (EDIT, "Your answers"), ("snowy 5", "found")):
            terminal.answer(key)
            terminal.wait_for(words)
        terminal.answer("\r")
        terminal.wait_for("Saved: row")
        terminal.answer(QUIT)
        assert terminal.ended() == 0
    assert answers(audit) == ["quiet 12", "snowy 5"]


@pytest.mark.parametrize(("names", "keys", "decided"), [(FEW, ["3"], "dog"), (MANY, ["snowy 3", "\r"], "snowy 3")])
def test_the_lead_picks_a_class_for_ties_first(with_classes, names, keys, decided):
    audit = with_classes(names)
    for row, votes in (("r1", (0, 1, 1)), ("r2", (0, 1))):
        for who, vote in zip(("ana", "bo", "cy"), votes, strict=False):
            audit.label(row, names[vote], who)
    with Terminal("review", audit.path, "--as", "lead") as terminal:
        terminal.wait_for(r"1 tie(.|\n)*A tie(.|\n)*─ row r2 ")
        for key in keys:
            terminal.answer(key)
        terminal.wait_for(r"0 ties(.|\n)*majority(.|\n)*─ row r1 ")
    assert audit.export().set_index("id")["label"]["r2"] == decided


def test_a_graded_row_names_the_models_answer(make_audit, pool):
    audit = make_audit(pool.assign(reply="It is " + pool["id"]), graded=True, prediction="reply")
    with Terminal("label", audit.path, "--as", "ana", "--live") as terminal:
        row = terminal.row()
        terminal.wait_for(rf"answer right\?(.|\n)*The model's answer(.|\n)*It is {row}")
        terminal.wait_for("Why this row")
        terminal.answer("y")
        terminal.row(other_than=row)
    assert answers(audit) == [True]
