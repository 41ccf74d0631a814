"""Tables with a plot down the middle: each row's figures stand beside its range. Places are percent of the width."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from matplotlib.ticker import MaxNLocator

from labeler.display.tables import TextTable, of_records
from labeler.display.tables.gap_tables import ratio_cell
from labeler.display.units import UNDEFINED, gap_span
from labeler.display.wording import findings, summary, terms, verdicts
from labeler.display.wording.choosing import measures
from labeler.display.wording.rules import lower_harms, ratio_limits
from labeler.plan import Plan
from labeler.printable import one_line
from labeler.results.status import Gap, Status
from labeler.stats.intervals import Interval

FIRST_PAGE = 12  # gaps
_LARGEST_RATIO = 4  # that the axis holds
_FAR = 1e6  # off any axis


@dataclass(frozen=True)
class Line:
    cells: dict[str, str]
    interval: Interval | None = None
    limit: tuple[float, float] | None = None
    word: str = ""  # its verdict, or what stands for one
    is_judged: bool = True


@dataclass(frozen=True)
class Forest:
    title: str
    lines: Sequence[Line]
    last_column: str
    of_ratios: bool = False

    @property
    def table(self) -> TextTable:
        return of_records(self.title, [line.cells for line in self.lines])

    @property
    def no_gap(self) -> float:
        return 1 if self.of_ratios else 0

    @cached_property
    def span(self) -> tuple[float, float]:
        """A group that is too small to judge may run off the axis, and so does not squeeze the others."""
        ends = [self.no_gap - 0.01, self.no_gap + 0.01]
        for line in self.lines:
            ends += [end for end in line.limit or () if abs(end) < _FAR]
            if line.interval and line.is_judged:
                ends += [line.interval.low, line.interval.high]
        low, high = min(ends), min(max(ends), _LARGEST_RATIO)
        return low - 0.08 * (high - low), high + 0.08 * (high - low)

    def place(self, value: float) -> float:
        low, high = self.span
        return round(100 * min(max((value - low) / (high - low), 0), 1), 2)

    @property
    def ticks(self) -> dict[str, float]:
        values = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(*self.span)
        inside = [round(float(value), 6) for value in values if 3 < self.place(value) < 97]
        if self.of_ratios:
            return {f"{value:g}": self.place(value) for value in inside}
        return {f"{100 * value:+g}".replace("-", "−") if value else "0": self.place(value) for value in inside}


def of_gaps(status: Status, most: int | None = None) -> Forest:
    """With `most`, the gaps that weigh most. They run from the lowest to the highest, and too small ones go last."""
    plan = status.plan
    small = sorted((gap for gap in status.gaps if gap.too_small), key=lambda gap: -gap.rows)
    shown = sorted(
        [*findings.ranked_gaps(status), *small][:most], key=lambda g: (g.too_small, g.bc.mean if g.bc else 2)
    )
    lines = []
    for metric in plan.metrics:
        own = [gap for gap in shown if gap.metric == metric]
        if own and not plan.tags:
            cells = _cells(status, own[0].reference, metric)
            lines.append(Line(cells, limit=_limit(status, metric), word="reference"))
        lines += [_line(status, gap) for gap in own]
    measure = " and ".join(_measure(plan, metric) for metric in plan.metrics)
    title = f"The {measure}, {'as a ratio to' if plan.ratio else 'against'} that for {terms.reference_name(plan)}"
    return Forest(title, lines, "Verdict" if plan.judges else "Reading", plan.ratio is not None)


def _rate(status: Status, group: str, metric: str) -> str:
    """The one that the gap or the ratio is of."""
    if (rate := summary.own_rate(status, group, metric)) is None:
        return UNDEFINED
    return f"{1 - rate.mean if status.plan.ratio and terms.is_flipped(status.plan, metric) else rate.mean:.1%}"


def _measure(plan: Plan, metric: str) -> str:
    return terms.ratio_title(plan, metric) if plan.ratio else terms.metric_title(plan, metric)


def _cells(status: Status, group: str, metric: str, gap: Gap | None = None) -> dict[str, str]:
    plan = status.plan
    return {
        "Tag" if plan.tags else "Group": one_line(group, 40),
        "Metric": _measure(plan, metric).removesuffix(" rate") if len(plan.metrics) > 1 else "",
        "Rows": f"{next(each.rows for each in status.groups if each.name == group):,}",
        "Rate": _rate(status, group, metric),
        "Without it": _rate(status, gap.reference, metric) if gap and plan.tags else "",
        "Gap, in points": gap_span(gap.bc) if gap and not plan.ratio else "",
        "Ratio": ratio_cell(gap, of_the_rest=False) if gap and plan.ratio else "",
    }


def _line(status: Status, gap: Gap) -> Line:
    word = verdicts.verdict_word(gap) or summary.gap_word(gap.bc)
    return Line(
        _cells(status, gap.group, gap.metric, gap),
        gap.ratio if status.plan.ratio else gap.bc,
        _limit(status, gap.metric),
        "no labels yet" if findings.no_labels(status) else word,
        not gap.too_small,
    )


def _limit(status: Status, metric: str) -> tuple[float, float] | None:
    plan = status.plan
    if not plan.judges:
        return None
    low, high = ratio_limits(plan) if plan.ratio else (-(plan.tolerance or 0), plan.tolerance or 0)
    if not plan.worse_only:
        return low, high
    return (low, _FAR) if lower_harms(plan, metric) else (-_FAR, high)


def of_models(status: Status) -> Forest:
    """Each group's gap under each model."""
    plan, models = status.plan, status.audited_models
    same_measure = len(measures(models)) == 1
    order = {gap.group: at for at, gap in enumerate(status.gaps)}
    pairs = [(gap, model) for model in models for gap in model.gaps if not gap.too_small]
    lines: list[Line] = []
    named = None
    for gap, model in sorted(pairs, key=lambda pair: (order[pair[0].group], pair[0].metric)):
        cells = {
            "Group": "" if gap.group == named else one_line(gap.group, 40),
            "Model": one_line(model.name, 30),
            "Metric": "" if same_measure else f"{gap.metric.upper()} {one_line(model.positive or '', 20)}".strip(),
            "Gap, in points": gap_span(gap.bc),
        }
        limit = None if plan.ratio else _limit(status, gap.metric)
        lines.append(Line(cells, gap.bc, limit, gap.verdict or summary.gap_word(gap.bc)))
        named = gap.group
    title = f"Each model's gap to {terms.reference_name(plan)}"
    return Forest(title, lines, "Verdict" if plan.judges else "Reading")
