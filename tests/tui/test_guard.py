"""No screen changes an answer on a key that was not meant for the row in view."""

import asyncio

import pytest
from textual.events import Key

from labeler.tui.key_guard import KeyGuard
from labeler.tui.label_app import LabelApp
from tests.annotators import label_some
from tests.terminal import Terminal

PASTES = ["use your tuna\nsun, you nut", "yes, you\r", "1\n0\n1\n", "quux " * 1000, "\x1b[200~yu\x1b[201~"]


@pytest.fixture
def disputed(make_audit, pool):
    audit = make_audit(overlap=1)
    label_some(audit, pool, 12)
    label_some(audit, pool, 12, "bo", flip=True)
    return audit


def opened(screen, audit, **options):
    terminal = Terminal("review" if screen == "review" else "label", audit.path, "--as", "ana", **options)
    terminal.wait_for("y Yes")
    if screen == "edit":
        terminal.answer("e")
        terminal.wait_for("Change to yes")
    terminal.pause(0.3)
    return terminal


def until_written(terminal, audit, before):
    for _ in range(200):
        if audit.revision() != before:
            return
        terminal.pause(0.05)
    raise AssertionError(f"nothing was written:\n{terminal.text}")


def press_until_hinted(terminal):
    """While a long paste is still being read, a key is taken for a part of it."""
    for _ in range(100):
        terminal.answer("z")
        terminal.pause(0.1)
        if "'z' does nothing here" in terminal.text:
            return
    raise AssertionError(f"no hint:\n{terminal.text}")


@pytest.mark.parametrize("screen", ["label", "review", "edit"])
def test_a_paste_changes_nothing_and_caps_lock_works(disputed, screen):
    before = disputed.revision()
    with opened(screen, disputed) as terminal:
        terminal.answer("X")
        until_written(terminal, disputed, before)
        before = disputed.revision()
        for paste in PASTES:
            terminal.answer(paste)
            terminal.wait_for("Pasted text was ignored")
            press_until_hinted(terminal)
        assert disputed.revision() == before
    assert disputed.log()["what"].iloc[-1].count("cannot tell") == 1


@pytest.mark.parametrize("delay", [0.03, 0.45], ids=["at once", "after the keyboard's delay"])
def test_a_held_key_decides_one_row(disputed, delay):
    with opened("review", disputed) as terminal:
        terminal.answer("y")
        terminal.pause(delay)
        for _ in range(25):
            terminal.press("y")
            terminal.pause(0.03)
        assert terminal.quit() == 0
    assert len(disputed.disagreements()) == 11


def test_an_answer_is_taken_back_when_it_turns_out_to_open_a_paste(audit):
    async def paste_in_two_pieces():
        app = LabelApp(audit, "ana")
        async with app.run_test() as pilot:
            await pilot.pause(0.5)
            keys = [Key(letter, letter) for letter in "youundo"]  # stamped now, however late they are handled
            for piece, labels in ((keys[:1], 1), (keys[1:], 0)):
                for key in piece:
                    app.post_message(key)
                await pilot.pause(0.3)
                await app.workers.wait_for_complete()
                assert audit.progress().labels == labels

    asyncio.run(paste_in_two_pieces())


def test_a_held_skip_undoes_no_decision(disputed):
    with opened("review", disputed) as terminal:
        terminal.answer("y")
        terminal.answer("s")
        terminal.pause(0.45)
        terminal.press("s" * 10)
        terminal.pause(0.5)
        assert terminal.quit() == 0
    assert len(disputed.disagreements()) == 11


def test_a_key_held_on_the_last_row_keeps_its_answer(make_audit):
    audit = make_audit(budget=1)
    with opened("label", audit) as terminal:
        terminal.answer("y")
        terminal.pause(0.45)
        terminal.press("y" * 10)
        terminal.pause(0.5)
        assert terminal.quit() == 0
    assert audit.progress().labels == 1


def test_a_key_typed_behind_another_does_not_land_on_the_next_screen(disputed):
    before = disputed.revision()
    with opened("label", disputed) as terminal:
        terminal.answer("ex")
        terminal.wait_for("Change to yes")
        terminal.pause(0.3)
    assert disputed.revision() == before


def test_a_pasted_note_ends_at_its_first_line(audit):
    with opened("label", audit) as terminal:
        terminal.answer("x")
        terminal.wait_for("Press t")
        terminal.answer("t")
        terminal.wait_for("Why could you not tell")
        terminal.answer("Too Short\ryou undo\rquit\r")
        terminal.wait_for("Note saved")
        terminal.pause(1)
        assert terminal.quit() == 0
    assert audit.log()["note"].tolist() == ["", "Too Short"]


@pytest.mark.parametrize("screen", ["label", "review", "edit"])
def test_no_answer_is_taken_for_a_row_out_of_sight(disputed, screen):
    before = disputed.revision()
    with opened(screen, disputed, size=(40, 3)) as terminal:
        assert "text of" not in terminal.text
        terminal.answer("x")
        terminal.wait_for("Enlarge the window")
    assert disputed.revision() == before


@pytest.mark.parametrize("screen", ["label", "review"])
def test_at_40_by_8_the_row_is_in_sight_and_can_be_answered(disputed, screen):
    before = disputed.revision()
    with opened(screen, disputed, size=(40, 8)) as terminal:
        terminal.wait_for("This is the text of")
        terminal.answer("x")
        until_written(terminal, disputed, before)


@pytest.mark.parametrize(("pause", "is_text"), [(0, True), (0.012, True), (0.15, False)])
def test_text_is_told_from_keys_by_its_speed(pause, is_text):
    guard = KeyGuard()
    presses = [guard.press(key, key, index * pause) for index, key in enumerate("ynuyn")]
    assert [press.burst.is_text for press in presses] == [is_text] * 5
    assert not guard.press("y", "y", 2).burst.is_text
