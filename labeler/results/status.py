"""Where an audit stands. The terminal, the JSON and the report all draw this, and none of them computes a statistic.

Rates and gaps are shares (0.05 is 5 points). An undefined figure is None.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from labeler.plan import Plan
from labeler.pool.source import Source
from labeler.results.selection import Selection
from labeler.results.team import Team
from labeler.stats.arrays import Floats
from labeler.stats.density import density
from labeler.stats.intervals import Interval
from store import Signed


@dataclass(frozen=True)
class Gap:
    """One group's metric minus the reference group's. `bb`, `bc` and `ratio` are in the plan's scope.

    Every interval but `told` holds however the rows that nobody could tell, and the ties, fall.
    """

    group: str
    reference: str
    metric: str
    rows: int  # in the group
    too_small: bool  # to judge: it drives no stop, verdict or headline
    frequentist: float | None  # from the labels as they stand
    first_answers: float | None  # the same from each row's first answer; None where nothing was checked
    bb: Interval | None
    bc: Interval | None  # the audit's answer
    pool: Interval | None  # the same for these rows
    population: Interval | None  # and for the population that they were drawn from
    ratio: Interval | None  # the group's rate over the reference's; None if it has no upper end
    cannot_tell: Interval | None  # `bc` again, where rows without a label widen it; else None
    told: Interval | None  # what it would be, were those rows like the others; None without them
    verdict: str | None  # within, beyond or undecided; None without a tolerance, outside the plan, or if too small
    undefined: str | None  # why there is no figure, as a clause


@dataclass(frozen=True)
class Band:
    """One cell of a group, for its calibration curve and for showing where the labels went."""

    predicted: bool
    score: float  # the mean score, on a 0 to 1 scale; with helpers, that of the blend in use
    rows: int
    labels: int  # of rows that were drawn at random
    observed: float | None  # the weighted share of those labels that are positive
    rate: Interval  # BC's chance that a row here is positive


@dataclass(frozen=True)
class Group:
    name: str
    is_reference: bool  # with tags, each has its own: the rows that lack it
    too_small: bool
    rows: int
    labels: int
    cannot_tell: int
    selection_rate: float  # the share predicted positive, which needs no labels
    selection_gap: float  # minus the reference's
    selection_ratio: float | None
    rates: Mapping[str, Interval | None]  # by metric, in the plan's scope
    score_misleads: bool  # the labels contradict the score in this group
    bands: tuple[Band, ...]


@dataclass(frozen=True)
class Forecast:
    """What is still needed."""

    labels: int
    low: int
    high: int
    answers: int  # from people, with the checks
    seconds: float | None  # at the current pace
    reachable: bool  # False when labeling the whole pool would not reach the target
    probes: float  # the share of those labels that only make sure that confident scores hide nothing


@dataclass(frozen=True)
class Progress:
    """How far the audit is from its stop. It says nothing of Δ, so a blind annotator may see it."""

    labels: int
    answers: int
    ties: int
    standard: str
    width: float | None  # of the widest interval that labels go to: a gap's or, with `against`, a change's
    target: float | None
    forecast: Forecast
    stop_reason: str | None


@dataclass(frozen=True)
class Step:
    """The audit's intervals after some of the labels, in the order of `Status.gaps`."""

    labels: int
    gaps: tuple[Interval | None, ...]


@dataclass(frozen=True)
class Density:
    """A posterior density of Δ, ready to plot. Both arrays are empty where the gap is undefined."""

    x: Floats
    y: Floats


@dataclass(frozen=True)
class ModelGap:
    group: str
    metric: str
    too_small: bool
    bc: Interval | None
    ratio: Interval | None  # only where the plan judges the ratio
    verdict: str | None


@dataclass(frozen=True)
class ModelSummary:
    """One model, to stand beside the others."""

    name: str
    score: str | None
    threshold: float | None
    prediction: str | None
    positive: str | None
    source: str | None  # the file that it came from, if not the pool
    added_at: str | None  # ISO 8601, UTC; None for the plan's own model
    answered_before: int  # the rows that had been answered by then
    against: str | None  # its labels go to the change from this model
    width: float | None  # the target of that change, or of its own gaps
    accuracy: Interval | None  # over the whole pool
    gaps: tuple[ModelGap, ...]


@dataclass(frozen=True)
class Status:
    plan: Plan  # as amended, and with this model's score, threshold and metric
    source: Source
    model: str
    aside: bool  # another metric or class was asked of the model, and no labels go to that
    classes: tuple[str, ...]  # none for yes and no
    standard: str  # one annotator, panel, expert or unchecked
    rows: int
    labels: int  # rows with an answer other than cannot tell, known rows and ties included
    answers: int  # people's, checks included
    checked: int  # rows whose first answer the standard has tested
    judged: int  # rows that only a judge has answered
    known: int  # labels that were brought in and not drawn at random
    declared_random: int  # labels that were brought in as a random sample, on somebody's word
    carried: int  # labels from an earlier audit
    cannot_tell: int
    stop_reason: str | None  # width, verdict, budget or exhausted
    waits_for_expert: bool  # it has not stopped, and has nothing for anybody else
    width: float | None  # of the widest interval that labels go to
    worse_than_chance: bool  # the labels show that rows predicted yes are positive less often than the others
    gaps: tuple[Gap, ...]
    groups: tuple[Group, ...]  # each reference before its groups
    selection: Selection | None  # None where the model says no yes or no: if graded, or for the accuracy over classes
    models: tuple[ModelSummary, ...]  # all of them, oldest first
    helper_trust: Mapping[str, float]  # the weight that the labels give the score and each helper; empty without any
    forecast: Forecast
    random_labels: int  # an estimate of the labels that a plain random sample would need for intervals this narrow
    team: Team
    signed: tuple[Signed, ...]  # this model's figures at each stop and each report, oldest first
    signed_otherwise: Signed | None  # the latest of those that rests on these very events, if its figures differ
    _other_gaps: Callable[[], tuple[Gap, ...]] = field(repr=False, compare=False)
    _trace: Callable[[], tuple[Step, ...]] = field(repr=False, compare=False)
    _draws: Callable[[str, str, str], Floats] = field(repr=False, compare=False)

    @property
    def verdict(self) -> str | None:
        """`beyond` if any gap is, `within` if all are, and else `undecided`. None without a tolerance or ratio."""
        verdicts = {gap.verdict for gap in self.gaps}
        return next((verdict for verdict in ("beyond", "undecided", "within") if verdict in verdicts), None)

    @property
    def judged_gaps(self) -> list[Gap]:
        return [gap for gap in self.gaps if not gap.too_small]

    @property
    def own_model(self) -> ModelSummary:
        return next(each for each in self.models if each.name == self.model)

    @property
    def audited_models(self) -> tuple[ModelSummary, ...]:
        """Without the one that stands for a question asked aside."""
        return self.models[:-1] if self.aside else self.models

    @property
    def is_latest(self) -> bool:
        """Whether labels go to this model."""
        return not self.aside and self.model == self.models[-1].name

    @property
    def needs_labels(self) -> bool:
        return self.plan.metric != "selection"

    @cached_property
    def other_gaps(self) -> tuple[Gap, ...]:
        """Of the metrics that the plan did not aim at. They are worked out on first use."""
        return self._other_gaps()

    @cached_property
    def history(self) -> tuple[Step, ...]:
        """The intervals at about 40 points from no labels to now. It is worked out on first use."""
        return self._trace()

    def draws(self, gap: Gap | None = None, method: str = "bc") -> Floats:
        """Posterior draws of a gap (by default the first) in the plan's scope, under `bc` or `bb`.

        Both come before the guard, so their quantiles need not be the audit's answer, `Gap.bc`.
        """
        gap = gap or self.gaps[0]
        return self._draws(gap.group, gap.metric, method)

    def density(self, gap: Gap | None = None, method: str = "bc") -> Density:
        """A smooth density of those draws."""
        return Density(*density(self.draws(gap, method)))
