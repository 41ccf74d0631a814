import pytest

from tests.annotators import label_some
from tests.pools import HOSTILE, synthetic_pool
from tests.terminal import Terminal

TABS = [
    "minus that of",
    "█ interval",
    "█ BC  ⠤ BB",
    "█ band",
    "own rates",
    "Where the labels went",
    "With Δ in view",
    "one model",
    "labels to search|errors gather",
]


@pytest.mark.parametrize(("groups", "size"), [(2, (80, 24)), (12, (80, 24)), (12, (160, 50))])
def test_watch_follows_another_process_through_every_tab_and_writes_nothing(make_audit, groups, size):
    pool = synthetic_pool(1200, groups).replace({"group": {"b": HOSTILE}})
    audit = make_audit(pool, tolerance=0.05)
    with Terminal("watch", audit.path, size=size, env={"NO_COLOR": "1"}) as terminal:
        terminal.wait_for("0 labels")
        label_some(audit, pool, 60, HOSTILE)
        before = audit.path.read_bytes()
        terminal.wait_for(f"{audit.progress().labels} labels")
        for keys in ("", "gm"):
            terminal.press(keys)
            for number, words in enumerate(TABS, 1):
                terminal.press(str(number))
                terminal.wait_for(words)
        terminal.press("\x1b[C")
        terminal.wait_for("not in the plan")
        assert terminal.quit() == 0
    assert audit.path.read_bytes() == before
    assert b"\x1b]0;title" not in terminal.output


def test_the_lead_decides_disagreements(make_audit, pool):
    audit = make_audit(overlap=1)
    ids = label_some(audit, pool, 2)
    label_some(audit, pool, 2, "bo", flip=True)
    with Terminal("review", audit.path, "--as", "lead") as terminal:
        terminal.wait_for(r"ana said \w+, bo said")
        for key, shown in (("n", ids[1]), ("u", ids[0]), ("s", ids[1]), ("x", ids[0]), ("y", "Finished")):
            terminal.answer(key)
            terminal.wait_for(f"{shown} ─")
    assert audit.export()[["id", "label", "annotator"]].to_numpy().tolist() == [[ids[0], 1, "lead"]]
    assert audit.status().cannot_tell == 1


def test_watch_takes_caps_lock_hints_at_other_keys_and_quits_from_its_help(audit):
    with Terminal("watch", audit.path) as terminal:
        terminal.wait_for("minus that of")
        for key, words in (("M", "not in the plan"), ("z", "'z' does nothing here"), ("?", "Esc closes")):
            terminal.answer(key)
            terminal.wait_for(words)
        terminal.press("\x03")
        assert terminal.ended() == 0
