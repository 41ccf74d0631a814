"""A real process on a real pseudo-terminal, with the screen that a person would see."""

import os
import re
import subprocess
import sys
import time

import pexpect
import pyte

COMMAND = [sys.executable, "-m", "labeler"]


def run(*arguments, **options):
    """A command with no terminal."""
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, **options)


class Terminal:
    def __init__(self, *arguments, size=(80, 24), env=None):
        environment = (
            os.environ | {"TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])} | (env or {})
        )
        self.process = pexpect.spawn(
            COMMAND[0], [*COMMAND[1:], *map(str, arguments)], env=environment, dimensions=size[::-1]
        )
        self.process.delaybeforesend = None
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.output = b""
        self.arrived = 0.0  # when the latest output came, by time.perf_counter

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.close(force=True)

    @property
    def text(self):
        return "\n".join(
            "".join(line[x].data for x in range(self._screen.columns))
            for line in map(self._screen.buffer.__getitem__, range(self._screen.lines))
        )

    def press(self, keys):
        self.process.send(keys)

    def read(self, seconds):
        try:
            chunk = self.process.read_nonblocking(1 << 16, seconds)
        except pexpect.TIMEOUT:
            return False
        self.arrived = time.perf_counter()
        self.output += chunk
        self._stream.feed(chunk)
        return True

    def pause(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.read(left)

    def wait_for(self, pattern, seconds=60):
        end = time.monotonic() + seconds
        while not (found := re.search(pattern, self.text)):
            assert time.monotonic() < end, f"never saw {pattern!r} in\n{self.text}"
            self.read(0.2)
        return found

    def row(self, other_than=None):
        """The name of the row on the labeling screen, once it is a new one, or None at the stop."""
        return self.wait_for(rf"─ row (?!{re.escape(other_than or ' ')} )(\S+) ─|─ Finished ─")[1]

    def answer(self, keys):
        """Press after a moment, as one who has read the row."""
        self.pause(0.25)
        self.press(keys)

    def quit(self):
        """Returns the exit status."""
        self.press("q")
        return self.ended()

    def ended(self):
        """Wait for the process to end, and return its exit status."""
        self.process.expect(pexpect.EOF, timeout=60)
        self.output += self.process.before
        self.process.close()
        return self.process.exitstatus
