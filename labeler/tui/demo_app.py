"""The labeling screen on a synthetic pool, whose true gap is shown at the end."""

from collections.abc import Mapping

from labeler.audit import Audit
from labeler.display.units import counted, gap_span, signed
from labeler.display.wording import finding
from labeler.printable import one_line
from labeler.tui.label_app import LabelApp

AUTO_SECONDS = 0.25


class DemoApp(LabelApp):
    def __init__(
        self, audit: Audit, who: str, true_gap: float | None, answers: Mapping[str, bool | str] | None
    ) -> None:
        """`true_gap` is that of the audit's first gap. With `answers`, it labels by itself."""
        super().__init__(audit, who, live=True)
        self._true_gap, self._answers = true_gap, answers

    def on_mount(self) -> None:
        if self._answers is not None:
            self.set_interval(AUTO_SECONDS, self._answer)

    def _answer(self) -> None:
        screen = self.labeling
        if self._answers and screen.item and screen.is_active and not screen.turn.locked():
            screen.action_answer(self._answers[screen.item.id])

    def parting_words(self) -> str:
        status = self.audit.status()
        gap = status.gaps[0]
        return (
            f"After {counted(status.labels, 'label')}, for {one_line(gap.group)}, in points:\n"
            f"  True gap  {signed(self._true_gap)}\n  Audit     {gap_span(gap.bc)}\n\n"
            "For your own rows, see `fairlabel init --help`."
        )

    def stop_words(self) -> str:
        return f"The audit has stopped. {finding(self.audit.status())}\n\n{self.parting_words()}"
