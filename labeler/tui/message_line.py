"""The line on which a screen answers a key."""

from textual.widgets import Static

from labeler.printable import printable


class MessageLine(Static):
    def __init__(self) -> None:
        super().__init__(markup=False)

    def say(self, text: str, *, error: bool = False) -> None:
        self.set_class(error, "error")
        if self.content != (text := printable(text)):
            self.update(text)

    def hint(self, text: str) -> None:
        """Say it, unless that would hide an error."""
        if not self.has_class("error"):
            self.say(text)
