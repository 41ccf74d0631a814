"""Every gap as a line, against zero and the tolerance."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual.geometry import Size
from textual.widget import Widget

from labeler.display.charts import forest_limits, guide_name, guides
from labeler.display.units import gap_span
from labeler.printable import one_line
from labeler.results.status import Gap, Status
from labeler.stats.intervals import Interval
from labeler.tui.axis import Axis
from labeler.tui.canvas import COLORS

# Up to this many gaps, each also gets a line for BB.
_ROOM_FOR_BB = 2


class _Line(NamedTuple):
    name: str
    interval: Interval | None
    verdict: str
    color: str
    guides: Sequence[float]


class ForestView(Widget):
    _status: Status | None = None
    _lines: Sequence[_Line] = ()

    def show(self, status: Status, gaps: Sequence[Gap], chosen: Gap) -> None:
        lines = []
        for gap in gaps:
            parts = gap.group.split(" & ")  # each part of an intersection keeps its start
            name = " & ".join(one_line(part, max(self.app.size.width // 4 // len(parts), 6)) for part in parts)
            if len({each.metric for each in gaps}) > 1:
                name = f"{gap.metric} {name}"
            name = ("▸" if gap is chosen else " ") + name
            verdict, edges = ("too small", []) if gap.too_small else (gap.verdict or "", guides(status, gap))
            color = "dim" if gap.too_small else COLORS["bc"]
            if len(gaps) > _ROOM_FOR_BB or gap.metric == "selection":
                lines.append(_Line(name, gap.bc, verdict, color, edges))
            else:
                lines += [
                    _Line(f"{name}, BC", gap.bc, verdict, color, edges),
                    _Line(" labels only, BB", gap.bb, "", COLORS["bb"], edges),
                ]
        self._status, self._lines = status, lines
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines) + 1

    def render(self) -> Text:
        if self._status is None:
            return Text()
        figures = [f" {gap_span(line.interval)} {line.verdict}".rstrip() for line in self._lines]
        names = min(max(cell_len(line.name) for line in self._lines) + 1, self.size.width * 2 // 5)
        width = max(self.size.width - names - max(map(len, figures)), 8)
        low, high = forest_limits(self._status, [line.interval for line in self._lines])
        axis = Axis.fit(100 * low, 100 * high, width, 6)

        def column(share: float) -> int:
            return axis.cell(100 * share)

        text = Text(no_wrap=True)
        for (name, gap, _, color, edges), figure in zip(self._lines, figures, strict=True):
            rules = dict.fromkeys(map(column, edges), "┊") | {column(0): "│"}
            bar = {}
            if gap is not None:
                crossings = {"│": "┿", "┊": "╪"}
                bar = {at: crossings.get(rules.get(at, ""), "━") for at in range(column(gap.low), column(gap.high) + 1)}
                bar[column(gap.mean)] = "●"
            label = Text(name, "bold" if name.startswith("▸") else "")
            label.truncate(names - 1, overflow="ellipsis", pad=True)
            text.append_text(label).append(" ")
            for at in range(width):
                text.append(bar.get(at) or rules.get(at, " "), color if at in bar else "dim")
            text.append(f"{figure}\n")
        unit = f" points; ┊ {guide_name(self._status.plan)}" if any(line.guides for line in self._lines) else " points"
        return text.append(f"{axis.labels(names):<{names + width}}{unit}", "dim")
