"""What every screen's app shares."""

import sys
from typing import ClassVar

from rich.traceback import Traceback
from textual.app import App
from textual.binding import BindingType

from labeler.audit import Audit


class AuditApp(App[str]):
    CSS_PATH = "screens.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (120, "wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [("ctrl+c", "quit")]

    def __init__(self, audit: Audit) -> None:
        super().__init__()
        self.audit = audit
        self.animation_level = "none"

    def run_to_end(self) -> None:
        """Run, and leave the parting words in the terminal."""
        if words := self.run():
            print(words)
        if self.return_code:
            sys.exit(self.return_code)

    def _fatal_error(self) -> None:
        # Textual's own traceback prints local variables, and with them the pool's rows.
        self.panic(Traceback(show_locals=False))
