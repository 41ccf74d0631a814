"""A `Chart` in characters. Marks differ in shape as well as color."""

import numpy as np
import plotext
from rich.text import Text
from textual.widget import Widget

from labeler.display.charts import Chart, Mark

_COLORS = {"bc": "cyan", "bb": "magenta", "observed": "green", "target": "red", "guide": "white"}
# An area, a line and dots; then a rule that is upright and one that is level.
_SYMBOLS = {"area": "░", "line": "⠤", "dots": "●", "upright": "┊", "level": "╌"}


def round_ticks(low: float, high: float, most: int) -> list[float]:
    rough = (high - low) / max(most, 2)
    step = next(step for step in np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough)) if step >= rough)
    return [round(float(tick * step), 9) + 0.0 for tick in np.arange(np.ceil(low / step), np.floor(high / step) + 1)]


def _symbol(mark: Mark) -> str:
    if mark.shape == "line" and mark.role == "guide":
        return "·"
    return _SYMBOLS[mark.shape if mark.shape != "rule" else "upright" if mark.x else "level"]


class ChartView(Widget):
    _chart: Chart | None = None

    def show(self, chart: Chart) -> None:
        self._chart = chart
        self.refresh()

    def render(self) -> Text:
        chart, (width, height) = self._chart, self.content_size
        if chart is None or height < 6 or width < 16:
            return Text()
        legend = {mark.label: (f"{_symbol(mark)} {mark.label}", _COLORS[mark.role]) for mark in chart.marks}
        key = Text("  ").join(Text(*entry) for entry in legend.values())
        axes = f"↑ {chart.y_label}  → {chart.x_label}" if chart.y_label else f"→ {chart.x_label}"
        if len(key) + len(axes) + 2 <= width:
            key.append(f"{axes:>{width - len(key)}}", "dim")
        lines = [Text(chart.title, "bold"), *_plot(chart, width, height - 2).split(), key]
        for line in lines:
            line.truncate(width, overflow="ellipsis")
        return Text("\n", no_wrap=True).join(lines)


def _plot(chart: Chart, width: int, height: int) -> Text:
    figure = plotext.figure
    figure.clear()
    plotext.terminal.limit(False, False)
    figure.theme("colorless")
    figure.plot_size(width, height)
    for axis, limits, most in (("x", chart.x_limits, width // 8), ("y", chart.y_limits, height // 2 + 1)):
        ticks = round_ticks(*limits, most) if axis == "x" or chart.y_label else []
        figure.ruler(axis).lim(*limits)
        figure.ruler(axis).ticks(ticks, [f"{tick:g}" for tick in ticks])
    for mark in chart.marks:
        if mark.x or mark.y:
            _draw(mark, chart, width)
    return Text.from_ansi(figure.build().string().rstrip("\n"))


def _draw(mark: Mark, chart: Chart, width: int) -> None:
    figure, symbol = plotext.figure, _symbol(mark)
    marker = plotext.marker("braille" if symbol == "⠤" else symbol, pixel=plotext.pixel(_COLORS[mark.role]))
    if mark.shape == "area":
        x = np.linspace(mark.x[0], mark.x[-1], width)
        top, base = (
            figure.signal(x.tolist(), np.interp(x, mark.x, y).tolist(), marker=marker) for y in (mark.y, mark.base)
        )
        figure.draw(top.fill(base))
    elif mark.shape == "rule":
        ends = [*mark.x, *mark.x] or list(chart.x_limits), [*mark.y, *mark.y] or list(chart.y_limits)
        figure.draw(figure.signal(*ends, marker=marker).lines())
    else:
        figure.draw(figure.signal(list(mark.x), list(mark.y), marker=marker).lines(mark.shape == "line"))
