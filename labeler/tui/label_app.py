"""The annotator's app."""

import asyncio
import shlex
from contextlib import suppress

from labeler.audit import Audit
from labeler.display.units import counted
from labeler.display.wording import stop_clause
from labeler.errors import FairlabelError
from labeler.printable import printable
from labeler.tui.answering import AnsweringApp
from labeler.tui.label_screen import LabelScreen


class LabelApp(AnsweringApp):
    def __init__(self, audit: Audit, who: str, *, live: bool = False) -> None:
        super().__init__(audit)
        self._who = who
        self.labeling = LabelScreen(audit, who, live, self.stop_words)

    def get_default_screen(self) -> LabelScreen:
        return self.labeling

    def stop_words(self) -> str:
        """Why it stopped, with nothing of Δ: not its size, its sign or a verdict."""
        status, path = self.audit.status(), shlex.quote(str(self.audit.path))
        if status.stop_reason is None:  # somebody has set it going again just now
            return "The audit had stopped, and now goes on."
        review = f"  fairlabel review {path}\n" if status.team.ties else ""
        return (
            f"The audit has stopped at {counted(status.labels, 'label')}: {stop_clause(status)}.\n"
            f"Thank you. Press q to leave.\n\nNext, for the lead:\n{review}"
            f"  fairlabel status {path}\n  fairlabel report {path} report.html\n  fairlabel export {path} labels.csv"
        )

    def parting_words(self) -> str:
        progress = self.audit.progress()
        state = "It has stopped." if progress.stop_reason else "Run the same command to go on."
        return printable(f"{self.audit.path} holds {counted(progress.labels, 'label')}. {state}")

    async def action_quit(self) -> None:
        async with self.labeling.turn:  # an answer on its way is saved first
            words = None
            with suppress(FairlabelError):  # a lease that cannot be ended expires
                words = self.parting_words()
                await asyncio.to_thread(self.audit.release, self._who)
            self.labeling.closed = True
            self.exit(words)
