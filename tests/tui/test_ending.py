"""A screen that is told to end, or loses its terminal."""

import os
import pty
import select
import signal
import subprocess
import termios

import pytest

from tests.terminal import COMMAND, Terminal


@pytest.mark.parametrize(
    ("command", "number"),
    [("label", signal.SIGTERM), ("label", signal.SIGHUP), ("review", signal.SIGTERM), ("watch", signal.SIGTERM)],
)
def test_a_signal_restores_the_terminal_and_frees_the_row(audit, command, number):
    with Terminal(command, audit.path, *(["--as", "ana"] if command != "watch" else [])) as terminal:
        terminal.wait_for("q Quit")
        keyboard = os.dup(terminal.process.child_fd)
        terminal.process.kill(number)
        assert terminal.ended() == 128 + number
    assert termios.tcgetattr(keyboard)[3] & termios.ECHO
    os.close(keyboard)
    assert terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h")
    assert b"Traceback" not in terminal.output
    assert audit.release("ana") == 0


@pytest.mark.parametrize("command", ["label", "watch", "demo"])
def test_it_exits_when_its_terminal_vanishes_with_no_signal(audit, tmp_path, command):
    arguments = {"label": [audit.path, "--as", "ana"], "watch": [audit.path], "demo": ["--auto"]}[command]
    (scratch := tmp_path / "scratch").mkdir()
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, command, *arguments],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        start_new_session=True,
        env=os.environ | {"TERM": "xterm-256color", "TMPDIR": str(scratch)},
    )
    try:
        os.close(theirs)
        seen = b""
        while b"Quit" not in seen:
            assert select.select([ours], [], [], 60)[0]
            seen += os.read(ours, 1 << 16)
        os.close(ours)
        assert process.wait(30) == 128 + signal.SIGHUP
    finally:
        process.kill()
    assert audit.release("ana") == 0
    assert not list(scratch.iterdir())
