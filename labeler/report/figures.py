"""The charts, drawn with matplotlib."""

import base64
import io
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from labeler.display import charts
from labeler.display.charts import Chart, Mark
from labeler.errors import InputError
from labeler.printable import one_line
from labeler.results.status import Gap, Group, Status
from labeler.stats.metrics import METRICS

KINDS = ("gaps", "history", "densities", "calibration")
_MOST_PANELS = 12
_LEGEND_COLUMNS = 4
_WIDTH = 7.6  # inches
_COLORS = {"bc": "#0b6e99", "bb": "#c2571a", "observed": "#222222", "target": "#b3261e", "guide": "#888888"}
_DASHES = {"bc": "-", "bb": "--", "observed": ":", "target": "--", "guide": "-."}
# Names stay text: `$` starts no formula, and the browser's fonts draw any script.
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "fairlabel",  # the same chart gives the same bytes
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
}


class NotebookFigure(Figure):
    """Shows in a notebook without pyplot."""

    def _repr_svg_(self) -> str:
        return _svg(self)


def figure(status: Status, kind: str) -> Figure:
    if kind not in KINDS:
        raise InputError(f"There is no plot {kind!r}. Choose from: {', '.join(KINDS)}.")
    with _own_style():
        if kind == "gaps":
            return _forest(status)
        if kind == "calibration":
            return _panels(calibrations(status, status.groups[:_MOST_PANELS]))
        chart = charts.band if kind == "history" else densities
        return _panels([chart(status, gap) for gap in status.gaps[:_MOST_PANELS]])


def densities(status: Status, gap: Gap) -> Chart:
    """With the ends of the audit's answer, which need not be those of either curve."""
    chart = charts.densities(status, gap)
    marks = [
        replace(each, label=f"{each.label}, before the guard") if each.role in ("bc", "bb") else each
        for each in chart.marks
    ]
    ends = (gap.bc.low, gap.bc.high) if gap.bc else ()
    return replace(
        chart, marks=[*marks, *(Mark("rule", "bc", "ends of the audit's answer", x=[100 * end]) for end in ends)]
    )


def calibrations(status: Status, groups: Sequence[Group]) -> list[Chart]:
    return [charts.calibration(status, group) for group in groups]


def data_url(shown: Sequence[Chart]) -> str:
    """These charts side by side, for an `img`."""
    with _own_style():
        drawn = _panels(shown)
    return "data:image/svg+xml;base64," + base64.b64encode(_svg(drawn).encode()).decode()


def _own_style() -> AbstractContextManager[None]:
    """From matplotlib's defaults, since a user's `matplotlibrc` may ask for LaTeX or for white on black."""
    return style.context(_STYLE, after_reset=True)


def _svg(drawn: Figure) -> str:
    text = io.StringIO()
    with _own_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        drawn.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _forest(status: Status) -> Figure:
    gaps, plan = status.gaps, status.plan
    height = 1.15 + 0.36 * len(gaps)
    names = [one_line(gap.group, 28) + (f" ({gap.metric})" if len(plan.metrics) > 1 else "") for gap in gaps]
    drawn = NotebookFigure((_WIDTH, height))
    axes = drawn.subplots(
        gridspec_kw={
            "left": 0.04 + 0.0105 * max(map(len, names)),
            "right": 0.98,
            "bottom": 0.5 / height,
            "top": 1 - 0.35 / height,
        }
    )
    for line, gap in enumerate(gaps):
        for interval, role, label, shift, size in (
            (gap.bc, "bc", "the audit's answer (BC)", -0.1, 3),
            (gap.bb, "bb", "from labels alone (BB)", 0.2, 1),
        ):
            if interval is not None:
                axes.plot(
                    [100 * interval.low, 100 * interval.high],
                    [line + shift] * 2,
                    _DASHES[role],
                    color=_COLORS[role],
                    linewidth=size,
                    label=label,
                )
                axes.plot(100 * interval.mean, line + shift, "o", color=_COLORS[role], markersize=2 + 2 * size)
    axes.axvline(0, color=_COLORS["observed"], linewidth=0.8)
    if plan.tolerance is not None:
        axes.axvspan(
            -100 * plan.tolerance, 100 * plan.tolerance, color="#e3efe3", label="within the tolerance", zorder=0
        )
    low, high = charts.forest_limits(status, [each for gap in gaps for each in (gap.bc, gap.bb)])
    titles = " or ".join(METRICS[metric].title for metric in plan.metrics)
    axes.set(xlim=(100 * low, 100 * high), ylim=(len(gaps) - 0.4, -0.6))
    axes.set_xlabel(f"{titles}, in points lower (−) or higher (+) than for {one_line(gaps[0].reference, 28)}")
    axes.set_yticks(range(len(gaps)), names)
    _legend(drawn)
    return drawn


def _panels(shown: Sequence[Chart]) -> Figure:
    across = 1 if len(shown) == 1 else 2 if len(shown) in (2, 4) else 3
    down = -(-len(shown) // across)
    entries = len({mark.label for chart in shown for mark in chart.marks})
    legend = 0.2 * -(-entries // _LEGEND_COLUMNS)  # inches
    height = 0.2 + legend + down * (2.5 if across < 3 else 2.1)
    drawn = NotebookFigure((_WIDTH, height))
    grid = drawn.add_gridspec(
        down,
        across,
        left=0.08,
        right=0.98,
        bottom=0.5 / height,
        top=1 - (0.4 + legend) / height,
        hspace=0.55,
        wspace=0.25,
    )
    for index, chart in enumerate(shown):
        axes = drawn.add_subplot(grid[index])
        for mark in chart.marks:
            _draw(axes, mark)
        axes.set(xlim=chart.x_limits, ylim=chart.y_limits, xlabel=chart.x_label)
        axes.set_title(one_line(chart.title, 108 // across), y=1)
        axes.set_ylabel(chart.y_label if index % across == 0 else "")
        axes.locator_params(nbins=12 // (across + 1) + 1)
        if not chart.y_label:
            axes.set_yticks([])
    _legend(drawn)
    return drawn


def _draw(axes: Axes, mark: Mark) -> None:
    color, dashes = _COLORS[mark.role], _DASHES[mark.role]
    if mark.shape == "area":
        axes.fill_between(mark.x, mark.base, mark.y, color=color, alpha=0.25, linewidth=0, label=mark.label)
    elif mark.shape == "rule":
        rule, (at,) = (axes.axvline, mark.x) if mark.x else (axes.axhline, mark.y)
        rule(at, color=color, linestyle=dashes, linewidth=1.2, label=mark.label)
    else:
        axes.plot(
            mark.x,
            mark.y,
            "o" if mark.shape == "dots" else dashes,
            color=color,
            markersize=3,
            linewidth=1.3,
            label=mark.label,
            clip_on=False,
        )


def _legend(drawn: Figure) -> None:
    entries = {
        label: handle for axes in drawn.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        drawn.legend(entries.values(), entries.keys(), loc="upper center", ncols=_LEGEND_COLUMNS, frameon=False)
