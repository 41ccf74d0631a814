"""Real key presses on a real terminal."""

import signal

import pytest

from labeler import Audit
from tests.annotators import label_some, truth_of
from tests.pools import HOSTILE
from tests.terminal import Terminal


def labeling(audit, *options, **terminal):
    return Terminal("label", audit.path, "--as", "ana", *options, **terminal)


def test_to_the_stop_with_a_hang_up_on_the_way(make_audit, pool):
    audit, truth, seen = make_audit(budget=6), truth_of(pool), []
    for keys in ("ny", "01"):
        with labeling(audit) as terminal:
            row = terminal.row()
            for _ in range(3):
                seen.append(row)
                terminal.answer(keys[truth[row]])
                row = terminal.row(other_than=row)
            if row is None:
                terminal.wait_for("budget of labels is spent(.|\n)*fairlabel report")
                assert terminal.quit() == 0
            else:
                terminal.process.kill(signal.SIGHUP)
    assert seen == label_some(make_audit(budget=6), pool)
    assert dict(audit.export()[["id", "label"]].to_numpy()) == {row: truth[row] for row in seen}


def test_it_is_blind_unless_live_and_live_is_recorded(make_audit, pool):
    audit = make_audit(pool.replace({"group": {"a": "first group", "b": "second group"}}))
    with labeling(audit, size=(160, 50)) as terminal:
        terminal.row()
        terminal.wait_for("target 20 points")
        assert not any(word in terminal.text for word in (" group", "BC", "Δ", "score", "truth"))
    with labeling(audit, "--live", env={"NO_COLOR": "1"}) as terminal:
        row = terminal.row()
        terminal.wait_for("Δ tpr(.|\n)*█ BC  ⠤ BB(.|\n)*Why this row")
        terminal.answer("y")
        terminal.row(other_than=row)
    assert audit.status().team.annotators[0].live_labels == 1


@pytest.mark.parametrize("keys", [["yy"], ["yn"], ["y", "y", "y"]], ids=["at once", "typed ahead", "held down"])
def test_a_double_tap_labels_one_row(audit, keys):
    with labeling(audit) as terminal:
        row = terminal.row()
        terminal.pause(0.3)
        for key in keys:
            terminal.press(key)
            terminal.pause(0.05)
        terminal.row(other_than=row)
        terminal.pause(0.5)
        assert terminal.quit() == 0
    assert audit.export()["id"].tolist() == [row]
    assert audit.release("ana") == 0


def test_undo_later_cannot_tell_and_a_change(audit):
    with labeling(audit) as terminal:
        rows = [terminal.row()]
        for key in "ynsx":
            terminal.answer(key)
            rows.append(terminal.row(other_than=rows[-1]))
        terminal.answer("t")
        terminal.wait_for("Why could you not tell")
        terminal.answer("[/ yes no\r")
        terminal.wait_for("Note saved")
        terminal.answer("uu\x7f")
        terminal.wait_for(f"Undid row {rows[2]}")
        terminal.wait_for(f"─ row {rows[2]} ")  # the screen may arrive in pieces
        terminal.answer("e")
        terminal.wait_for("Your answers")
        terminal.answer("\x1b[B")
        terminal.wait_for(f"─ row {rows[0]} ")
        terminal.answer("n")
        terminal.wait_for("Saved: row")
    log = audit.log()
    assert log["what"].tolist()[:4] == ["yes", "no", "put off", "cannot tell"]
    assert (log["note"][4], log["what"].iloc[-1]) == ("[/ yes no", "no, changed from yes")
    assert audit.export()["label"].tolist() == [0, 0]


def test_help_and_guidelines_cover_the_row_and_take_no_answers(make_audit):
    audit = make_audit(guidelines="Be [/b] fair.")
    with labeling(audit) as terminal:
        terminal.row()
        for key, words in (("g", r"Be \[/b\] fair"), ("?", "Put this row off")):
            terminal.answer(key)
            terminal.wait_for(words)
            terminal.answer("y")
            terminal.answer(key)
    assert audit.log().empty


def test_a_rows_text_is_only_ever_text(make_audit, pool):
    hostile = pool.assign(id=pool["id"] + "[/", **{HOSTILE: HOSTILE + "x" * 1_000_000}).head(20)
    audit = make_audit(hostile.replace({"group": {"b": HOSTILE}}), show=[HOSTILE, "text"], question=HOSTILE)
    with labeling(audit, "--live", size=(140, 40)) as terminal:
        row = terminal.row()
        terminal.wait_for(r"\[/b\] \[/ .\]0;title.*漢字")
        terminal.wait_for("Why this row")
        terminal.answer("y")
        terminal.row(other_than=row)
        terminal.answer("e")
        terminal.wait_for("Your answers")
        terminal.answer("q")
        terminal.pause(0.5)
        assert terminal.quit() == 0
    assert b"\x1b]0;title" not in terminal.output
    assert "\u202e".encode() not in terminal.output


def test_it_waits_for_leased_rows_and_goes_on_by_itself(make_audit):
    audit = make_audit(budget=1)
    item = audit.next_item("bo")
    with labeling(audit) as terminal:
        terminal.wait_for("Waiting")
        audit.release("bo")
        assert terminal.row() == item.id
        audit.label(item.id, True, "bo")
        terminal.wait_for("stopped; a last answer still counts")


def test_a_label_that_was_not_saved_keeps_its_row_on_the_screen(audit):
    with labeling(audit) as terminal:
        row, moved = terminal.row(), audit.path.rename(audit.path.with_name("moved.db"))
        terminal.answer("y")
        terminal.wait_for("was not saved")
        terminal.pause(1.5)
        assert "was not saved" in terminal.text
        assert terminal.row() == row
        moved.rename(audit.path)
        terminal.answer("y")
        terminal.row(other_than=row)
    assert Audit.open(audit.path).export()["id"].tolist() == [row]


def test_the_demo_labels_itself_and_ends_on_the_true_gap(tmp_path):
    with Terminal("demo", "--auto", "--keep", tmp_path / "demo.db") as terminal:
        terminal.wait_for(" 3 answers")
        Audit.open(tmp_path / "demo.db").amend("lead", budget=8)
        terminal.wait_for(r"True gap +−\d(.|\n)*Audit +[−+]\d")
        assert terminal.quit() == 0
    assert b"True gap" in terminal.output[-300:]


@pytest.mark.parametrize(("key", "labels"), [("y", 21), ("\x7f", 15)])
def test_a_key_that_is_held_down_does_little_harm(audit, pool, key, labels):
    label_some(audit, pool, 20)
    with labeling(audit) as terminal:
        terminal.row()
        terminal.answer(key)
        terminal.pause(0.45)
        terminal.press(key * 25)
        terminal.pause(1.5)
        assert terminal.quit() == 0
    assert audit.progress().labels == labels


def test_a_blind_annotator_never_waits_for_pandas(audit):
    with Terminal("label", audit.path, "--as", "ana", env={"PYTHONPROFILEIMPORTTIME": "1"}) as terminal:
        first = terminal.row()
        terminal.answer("y")
        terminal.row(other_than=first)
        assert terminal.quit() == 0
    assert b" numpy" in terminal.output
    assert b" pandas" not in terminal.output
