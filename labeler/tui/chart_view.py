"""A `Chart` in characters. Marks differ in shape as well as color."""

import numpy as np
from rich.text import Text
from textual.widget import Widget

from labeler.display.charts import Chart, Mark
from labeler.stats.arrays import Floats
from labeler.tui.axis import Axis
from labeler.tui.canvas import AREA_COLOR, COLORS, Canvas

# An area, a line and dots; then two rules that are upright and one that is level.
_SYMBOLS = {"area": "█", "line": "⠤", "dots": "●", "upright": "┊", "limit": "╎", "level": "⠒"}
# Later shapes are drawn over earlier ones.
_LAYERS = ["area", "rule", "line", "dots"]
# The least cells from one tick to the next.
_X_SPACING, _Y_SPACING = 7, 2


class ChartView(Widget):
    _chart: Chart | None = None

    def show(self, chart: Chart) -> None:
        self._chart = chart
        self.refresh()

    def render(self) -> Text:
        chart, (width, height) = self._chart, self.content_size
        if chart is None or height < 6 or width < 16:
            return Text()
        lines = [Text(chart.title, "bold"), *plot(chart, width, height - 2), _legend(chart, width)]
        for line in lines:
            line.truncate(width, overflow="ellipsis")
        return Text("\n", no_wrap=True).join(lines)


def _symbol(mark: Mark) -> str:
    if mark.shape == "rule":
        return _SYMBOLS["level" if mark.y else "limit" if mark.role == "target" else "upright"]
    return "·" if (mark.shape, mark.role) == ("line", "guide") else _SYMBOLS[mark.shape]


def _legend(chart: Chart, width: int) -> Text:
    entries = {
        mark.label: Text.assemble((_symbol(mark), AREA_COLOR if mark.shape == "area" else COLORS[mark.role]), " ")
        for mark in chart.marks
    }
    legend = Text("  ").join(symbol + label for label, symbol in entries.items())
    axes = f"↑ {chart.y_label}  → {chart.x_label}" if chart.y_label else f"→ {chart.x_label}"
    if len(legend) + len(axes) + 2 <= width:
        legend.append(f"{axes:>{width - len(legend)}}", "dim")
    return legend


def plot(chart: Chart, width: int, height: int) -> list[Text]:
    """The marks and their axes, as `height` lines."""
    lines = height - 2
    y_axis = Axis.fit(*chart.y_limits, lines, _Y_SPACING) if chart.y_label else None
    y_ticks = y_axis.ticks if y_axis else {}
    margin = max(map(len, y_ticks.values()), default=0) + 1 if y_axis else 0
    x_axis = Axis.fit(*chart.x_limits, width - margin, _X_SPACING)
    canvas = Canvas(x_axis.cells, lines)
    for mark in sorted(chart.marks, key=lambda mark: _LAYERS.index(mark.shape)):
        if mark.x or mark.y:
            # With no scale to read, the marks stand on the x axis and use the whole height.
            y, base = (
                y_axis.place(each) if y_axis else np.interp(each, chart.y_limits, (0, lines))
                for each in (mark.y, mark.base)
            )
            _draw(canvas, mark, x_axis.place(mark.x), y, base)
    drawn = []
    for line in reversed(range(lines)):
        edge = f"{y_ticks[line]}┤" if line in y_ticks else "│"
        drawn.append(Text.assemble((edge.rjust(margin) if y_axis else "", "dim"), canvas.text(line)))
    x_ticks = x_axis.ticks
    rule = "".join("┬" if cell in x_ticks else "─" for cell in range(x_axis.cells))
    return [*drawn, Text(("└".rjust(margin) if y_axis else "") + rule, "dim"), Text(x_axis.labels(margin), "dim")]


def _draw(canvas: Canvas, mark: Mark, x: Floats, y: Floats, base: Floats) -> None:
    symbol, color = _symbol(mark), COLORS[mark.role]
    if mark.shape == "area":
        canvas.area(x, base, y)
    elif symbol == _SYMBOLS["line"]:
        canvas.line(x, y, color)
    elif symbol == _SYMBOLS["level"]:  # as a line, since a whole cell's height is too coarse for a target
        canvas.line(np.array([0, canvas.width]), np.repeat(y, 2), color)
    else:
        if mark.shape == "rule":
            x, y = np.repeat(x, canvas.height), np.arange(canvas.height, dtype=float)
        elif mark.shape == "line":
            columns = np.arange(x[0], x[-1], 2)
            x, y = columns, np.interp(columns, x, y)
        for column, line in zip(x, y, strict=True):
            canvas.put(int(column), int(line), symbol, color)
