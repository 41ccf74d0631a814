"""What one annotator's screen has to say. It reads the audit and touches no widget, so it can run in a thread."""

from collections.abc import Callable
from dataclasses import dataclass, field

from labeler.audit import Audit
from labeler.display.going_on import why_it_goes_on
from labeler.display.units import counted, duration, points, target_points
from labeler.display.wording import answer_word
from labeler.errors import FairlabelError, RowsLeased
from labeler.labeling.items import Item, Opinion
from labeler.printable import one_line
from labeler.results.status import Progress

_BAR = 12
_RECENT = 12
# A pace or a time left of fewer seconds than these tells nobody anything.
_LEAST_PACE, _LEAST_TIME_LEFT = 1, 60


@dataclass
class LabelTexts:
    audit: Audit
    who: str
    live: bool
    stop_words: Callable[[], str]
    gist: Callable[[Item], str]
    after_stop: bool = False  # they have asked to give second opinions
    holds_row: bool = False
    _latest: list[Opinion] = field(default_factory=list)  # their own answers

    def next(self) -> Item | tuple[str, str]:
        """A row, or a title and text that say why there is none."""
        self.holds_row = False
        try:
            item = self.audit.next_item(self.who, after_stop=self.after_stop)
        except RowsLeased as wait:
            return "Waiting", f"{wait}\n\nThis screen goes on by itself when a row comes for you."
        except FairlabelError as error:
            return "Cannot get a row", f"{error}\n\nYour earlier answers are safe. This screen keeps trying."
        if item is not None:
            self.holds_row = True
            return item
        wanted = self.audit.second_opinions_wanted(self.who)
        offer = f"\n\nPress o to give a second opinion on {counted(wanted, 'row')}." if wanted else ""
        return "Finished", self.stop_words() + offer

    def lists(self, item: Item | None) -> bool:
        return item is not None and any(each.item.id == item.id for each in self._latest)

    def recent(self, in_view: Item | None) -> dict[str, str]:
        """Their latest answers, by the widget's id. A check is blind, so the row in view is never among them."""
        others = [each for each in self._latest if in_view is None or each.item.id != in_view.id][:_RECENT]
        recent = [(one_line(answer_word(each.label), 20), each.item) for each in others]
        brief = " · ".join(f"{word} ({one_line(item.name, 12)})" for word, item in recent)
        lines = {"recent": brief and f"Recent: {brief}"}
        if not self.live:
            lines["side"] = "\n".join(f"{word:<11} {self.gist(item)}" for word, item in recent) or "None yet."
        return lines

    def lines(self) -> tuple[int, dict[str, str]]:
        """The audit's revision, and the text of each widget that depends on it, by its id."""
        audit, revision = self.audit, self.audit.revision()
        progress, pace = audit.progress(), audit.pace(self.who)
        self._latest = audit.answers(self.who, _RECENT + 1)
        title = ["fairlabel", one_line(audit.path.name, 20), one_line(self.who, 16)]
        if progress.stop_reason and self.holds_row and not self.after_stop:
            title.append("stopped; a last answer still counts")
        elif pace and pace >= _LEAST_PACE:
            title.append(f"{duration(pace)} a row")
        return revision, {
            "title": " · ".join(title),
            "progress": _progress(progress),
            "reason": why_it_goes_on(progress),
        }


def _progress(progress: Progress) -> str:
    """How far the stop is. It says nothing of Δ, and counts answers, since labels stand still at a check."""
    forecast, given = progress.forecast, progress.answers
    filled = _BAR if progress.stop_reason else int(_BAR * given / max(given + forecast.answers, 1))
    parts = [f"{'█' * filled}{'░' * (_BAR - filled)} {counted(given, 'answer')}"]
    if progress.width is not None:
        target = f", target {target_points(progress.target)}" if progress.target else " points"
        parts.append(f"width {points(progress.width)}{target}")
    time = f", {duration(forecast.seconds)}" if forecast.seconds and forecast.seconds >= _LEAST_TIME_LEFT else ""
    return " · ".join([*parts, "stopped" if progress.stop_reason else f"~{forecast.answers:,} to go{time}"])
