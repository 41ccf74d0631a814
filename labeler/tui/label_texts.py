"""What one annotator's screen has to say. It reads the audit and touches no widget, so it can run in a thread."""

from collections.abc import Callable
from dataclasses import dataclass

from labeler.audit import Audit
from labeler.display.going_on import why_it_goes_on
from labeler.display.units import counted, duration, points, target_points
from labeler.display.wording import answer_word
from labeler.errors import FairlabelError, RowsLeased
from labeler.labeling.items import Item
from labeler.printable import one_line
from labeler.results.status import Progress

_BAR = 12
_RECENT = 12
# A pace or a time left of fewer seconds than these tells nobody anything.
_LEAST_PACE, _LEAST_TIME_LEFT = 1, 60
_WAITING = "The rows that the audit still needs are with other people.\nThis screen goes on if one comes free."


@dataclass
class LabelTexts:
    audit: Audit
    who: str
    live: bool
    stop_words: Callable[[], str]
    after_stop: bool = False  # they have asked to give second opinions
    holds_row: bool = False

    def next(self) -> Item | tuple[str, str]:
        """A row, or a title and text that say why there is none."""
        self.holds_row = False
        try:
            item = self.audit.next_item(self.who, after_stop=self.after_stop)
        except RowsLeased:
            return "Waiting", _WAITING
        except FairlabelError as error:
            return "Cannot get a row", f"{error}\n\nYour earlier answers are safe. This screen keeps trying."
        if item is not None:
            self.holds_row = True
            return item
        wanted = self.audit.second_opinions_wanted(self.who)
        offer = f"\n\nPress o to give a second opinion on {counted(wanted, 'row')}." if wanted else ""
        return "Finished", self.stop_words() + offer

    def lines(self) -> tuple[int, dict[str, str]]:
        """The audit's revision, and the text of each widget that depends on it, by its id."""
        audit, revision = self.audit, self.audit.revision()
        progress, pace = audit.progress(), audit.pace(self.who)
        recent = [(answer_word(each.label), each.item) for each in audit.answers(self.who, _RECENT)]
        title = ["fairlabel", one_line(audit.path.name, 20), one_line(self.who, 16)]
        if progress.stop_reason and self.holds_row and not self.after_stop:
            title.append("stopped; a last answer still counts")
        elif pace and pace >= _LEAST_PACE:
            title.append(f"{duration(pace)} a row")
        brief = " · ".join(f"{word} ({one_line(item.name, 12)})" for word, item in recent)
        lines = {"title": " · ".join(title), "progress": _progress(progress), "recent": brief and f"Recent: {brief}"}
        lines["reason"] = why_it_goes_on(progress)
        if not self.live:
            lines["side"] = "\n".join(f"{word:<12}{item.gist}" for word, item in recent) or "None yet."
        return revision, lines


def _progress(progress: Progress) -> str:
    """How far the audit is from its stop. It says nothing of Δ."""
    forecast = progress.forecast
    filled = _BAR if progress.stop_reason else int(_BAR * progress.labels / max(progress.labels + forecast.labels, 1))
    parts = [f"{'█' * filled}{'░' * (_BAR - filled)} {counted(progress.labels, 'label')}"]
    if progress.width is not None:
        target = f", target {target_points(progress.target)}" if progress.target else " points"
        parts.append(f"width {points(progress.width)}{target}")
    time = f", {duration(forecast.seconds)}" if forecast.seconds and forecast.seconds >= _LEAST_TIME_LEFT else ""
    return " · ".join([*parts, "stopped" if progress.stop_reason else f"~{forecast.labels:,} to go{time}"])
