"""Where an audit stands. The terminal, the JSON and the report all draw this, and none of them computes a statistic.

Rates and gaps are shares (0.05 is 5 points). An undefined figure is None.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from labeler.plan import Plan
from labeler.pool.source import Source
from labeler.results.team import Team
from labeler.stats.intervals import Interval

if TYPE_CHECKING:
    from labeler.stats.arrays import Floats


@dataclass(frozen=True)
class Gap:
    """One group's metric minus the reference group's. `bb`, `bc` and `ratio` are in the plan's scope."""

    group: str
    reference: str
    metric: str
    frequentist: float | None
    bb: Interval | None
    bc: Interval | None
    pool: Interval | None  # BC, for these rows
    population: Interval | None  # BC, for the population that they were drawn from
    ratio: Interval | None  # BC, the group's rate over the reference's
    cannot_tell: Interval | None  # `bc` with the cannot-tell rows answered against each end; None without such rows
    verdict: str | None  # within, beyond or undecided; None without a tolerance, and outside the plan
    undefined: str | None  # why there is no figure, as a clause


@dataclass(frozen=True)
class Band:
    """One cell of a group, for its calibration curve and for showing where the labels went."""

    predicted: bool
    score: float  # the mean score, on a 0 to 1 scale; with helpers, that of the blend in use
    rows: int
    labels: int  # of rows that were drawn at random
    observed: float | None  # the share of those labels that are positive
    rate: Interval  # BC's chance that a row here is positive


@dataclass(frozen=True)
class Group:
    name: str
    rows: int
    labels: int
    cannot_tell: int
    selection_rate: float  # the share predicted positive, which needs no labels
    selection_gap: float  # minus the reference's
    selection_ratio: float | None
    rates: Mapping[str, Interval | None]  # BC, by metric, in the plan's scope
    score_misleads: bool  # the labels contradict the score in this group, so the audit leans on labels there
    bands: tuple[Band, ...]


@dataclass(frozen=True)
class Forecast:
    """The labels still needed."""

    labels: int
    low: int
    high: int
    seconds: float | None  # at the current pace
    reachable: bool  # False when labeling the whole pool would not reach the target


@dataclass(frozen=True)
class Progress:
    """How far the audit is from its stop. It says nothing of Δ, so a blind annotator may see it."""

    labels: int
    width: float | None  # of the widest interval of the plan
    target: float | None
    forecast: Forecast
    stop_reason: str | None


@dataclass(frozen=True)
class Step:
    """The BC intervals after some of the labels, in the order of `Status.gaps`."""

    labels: int
    gaps: tuple[Interval | None, ...]


@dataclass(frozen=True)
class Density:
    """A posterior density of Δ, ready to plot. Both arrays are empty where the gap is undefined."""

    x: Floats
    y: Floats


@dataclass(frozen=True)
class Status:
    plan: Plan
    source: Source
    rows: int
    labels: int  # rows with a label that counts, known rows included
    known: int  # labels that were brought in and not drawn at random
    cannot_tell: int
    stop_reason: str | None  # width, verdict, budget or exhausted
    width: float | None  # of the widest interval in `gaps`
    gaps: tuple[Gap, ...]
    other_gaps: tuple[Gap, ...]  # metrics that the plan did not aim at
    groups: tuple[Group, ...]  # the reference first
    helper_trust: Mapping[str, float]  # the weight that the labels give the score and each helper; empty without any
    forecast: Forecast
    random_labels: int  # an estimate of the labels that a plain random sample would need for intervals this narrow
    team: Team
    _trace: Callable[[], tuple[Step, ...]] = field(repr=False, compare=False)
    _draws: Callable[[str, str, str], Floats] = field(repr=False, compare=False)

    @property
    def verdict(self) -> str | None:
        """`beyond` if any gap is, `within` if all are, and else `undecided`. None without a tolerance."""
        verdicts = {gap.verdict for gap in self.gaps}
        return next((verdict for verdict in ("beyond", "undecided", "within") if verdict in verdicts), None)

    @cached_property
    def history(self) -> tuple[Step, ...]:
        """The intervals at about 40 points from no labels to now. It is worked out on first use."""
        return self._trace()

    def draws(self, gap: Gap | None = None, method: str = "bc") -> Floats:
        """Posterior draws of a gap (by default the first) in the plan's scope, under `bc` or `bb`."""
        gap = gap or self.gaps[0]
        return self._draws(gap.group, gap.metric, method)

    def density(self, gap: Gap | None = None, method: str = "bc") -> Density:
        """A smooth density of those draws."""
        from labeler.stats.density import density

        return Density(*density(self.draws(gap, method)))
