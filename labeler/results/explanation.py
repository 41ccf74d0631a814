"""Where the gap lies, and what to do, as plain data. `docs/explain.md` says what each field means."""

from dataclasses import dataclass

from labeler.plan import Plan
from labeler.stats.intervals import Interval


@dataclass(frozen=True)
class Figure:
    """It has no interval if it is undefined, or if there are too few labels."""

    interval: Interval | None
    too_few: bool = False


@dataclass(frozen=True)
class SliceGap:
    group: str
    reference: str
    metric: str
    rows: int  # the group's, in the slice
    labels: int
    rate: Figure
    reference_rate: Figure
    gap: Figure


@dataclass(frozen=True)
class Slice:
    name: str
    rows: int
    labels: int
    error: Figure  # the share of its rows that the model gets wrong
    rates: dict[str, Figure]  # by metric, over all groups
    gaps: tuple[SliceGap, ...]


@dataclass(frozen=True)
class Split:
    """A gap as the sum of two parts."""

    group: str
    reference: str
    metric: str
    gap: Interval
    mix: Interval  # from having other shares of the slices
    treatment: Interval  # from other rates within the same slices
    separable: bool  # False where the two groups barely share slices, so that the parts mean nothing


@dataclass(frozen=True)
class Breakdown:
    column: str
    slices: tuple[Slice, ...]
    splits: tuple[Split, ...]


@dataclass(frozen=True)
class Finding:
    """A slice where errors gather."""

    column: str
    kind: str  # value, range or word
    name: str
    among: str  # the labeled rows that were compared
    labels: int
    errors: int
    expected: float
    chance: float  # that luck gives so strong a finding in any of the slices tried
    breakdown: Breakdown  # the slice, and then the rest


@dataclass(frozen=True)
class Search:
    labels: int
    columns: tuple[str, ...]
    tried: int
    findings: tuple[Finding, ...]  # those that the score does not foresee first, and then by strength


@dataclass(frozen=True)
class NamedGap:
    group: str
    reference: str
    metric: str
    gap: Interval | None
    ratio: Interval | None  # only where the plan judges the ratio


@dataclass(frozen=True)
class Point:
    threshold: float | None  # None for the decisions in a column
    current: bool
    selection_rate: float
    error: Interval | None
    gaps: tuple[NamedGap, ...]


@dataclass(frozen=True)
class Curve:
    points: tuple[Point, ...]  # from the most rows predicted yes to the fewest
    by_ratio: bool  # the plan judges ratios, and so does the suggestion
    suggested: float | None
    score: str | None  # the column for `add-model`; None if that could not read it as the chance of yes
    source: str | None  # the file that holds it, if not the pool
    metric: str | None  # the model's own, if not the plan's


@dataclass(frozen=True)
class WrongRow:
    id: str
    group: str
    predicted: bool | str
    label: bool | str
    established: str
    shown: dict[str, str]  # what the annotator saw


@dataclass(frozen=True)
class Explanation:
    model: str
    plan: Plan
    labels: int
    gaps: tuple[NamedGap, ...]  # those that are followed, the largest first
    gaps_left_out: int
    by: Breakdown | None
    search: Search | None  # None with `by`
    thresholds: Curve | None
    errors: int
    examples: tuple[WrongRow, ...]
