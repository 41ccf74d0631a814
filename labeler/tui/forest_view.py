"""Every gap as a line, against zero and the tolerance."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.geometry import Size
from textual.widget import Widget

from labeler.display.charts import forest_limits
from labeler.display.units import gap_span, target_points
from labeler.printable import one_line
from labeler.results.status import Gap, Status
from labeler.stats.intervals import Interval
from labeler.tui.axis import Axis
from labeler.tui.canvas import COLORS

# Up to this many gaps, each also gets a line for BB.
_ROOM_FOR_BB = 2


class ForestView(Widget):
    _status: Status | None = None
    _lines: Sequence[tuple[str, Interval | None, str, str]] = ()  # name, interval, verdict and color

    def show(self, status: Status, gaps: Sequence[Gap], chosen: Gap) -> None:
        lines = []
        for gap in gaps:
            parts = gap.group.split(" & ")  # each part of an intersection keeps its start
            name = " & ".join(one_line(part, max(self.app.size.width // 4 // len(parts), 6)) for part in parts)
            if len({each.metric for each in gaps}) > 1:
                name = f"{gap.metric} {name}"
            name = ("▸" if gap is chosen else " ") + name
            if len(gaps) > _ROOM_FOR_BB:
                lines.append((name, gap.bc, gap.verdict or "", COLORS["bc"]))
            else:
                lines += [
                    (f"{name}, BC", gap.bc, gap.verdict or "", COLORS["bc"]),
                    (" labels only, BB", gap.bb, "", COLORS["bb"]),
                ]
        self._status, self._lines = status, lines
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines) + 1

    def render(self) -> Text:
        if self._status is None:
            return Text()
        figures = [f" {gap_span(gap)} {verdict}".rstrip() for _, gap, verdict, _ in self._lines]
        names = min(max(cell_len(line[0]) for line in self._lines) + 1, self.size.width * 2 // 5)
        width = max(self.size.width - names - max(map(len, figures)), 8)
        low, high = forest_limits(self._status, [line[1] for line in self._lines])
        tolerance = self._status.plan.tolerance
        axis = Axis.fit(100 * low, 100 * high, width, 6)

        def column(share: float) -> int:
            return axis.cell(100 * share)

        guides = dict.fromkeys([column(-tolerance), column(tolerance)] if tolerance else [], "┊") | {column(0): "│"}
        text = Text(no_wrap=True)
        for (name, gap, _, color), figure in zip(self._lines, figures, strict=True):
            bar = {}
            if gap is not None:
                crossings = {"│": "┿", "┊": "╪"}
                bar = {
                    at: crossings.get(guides.get(at, ""), "━") for at in range(column(gap.low), column(gap.high) + 1)
                }
                bar[column(gap.mean)] = "●"
            label = Text(name, "bold" if name.startswith("▸") else "")
            label.truncate(names - 1, overflow="ellipsis", pad=True)
            text.append_text(label).append(" ")
            for at in range(width):
                text.append(bar.get(at) or guides.get(at, " "), color if at in bar else "dim")
            text.append(f"{figure}\n")
        unit = f" points; ┊ is ±{target_points(tolerance)}" if tolerance else " points"
        return text.append(f"{axis.labels(names):<{names + width}}{unit}", "dim")
