"""What an audit measures and when it stops. Each option is declared here once, for the CLI, Python and the file."""

import math
from collections.abc import Sequence
from dataclasses import MISSING, asdict, dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from labeler.errors import InputError

METRIC_CHOICES = ("accuracy", "tpr", "fpr", "fnr", "tnr", "ppv", "npv", "equalized-odds")
# These rest on the positives alone, which are usually scarce, so their default target is wider.
_SCARCE_METRICS = ("tpr", "fnr", "ppv")
MAX_HELPERS = 8
MAX_TOLERANCE = 0.5
AMENDABLE = ("width", "tolerance", "budget")
# What a simulation can run.
METHODS = ("bc", "bb", "paper-bc", "paper-bb")


@dataclass(frozen=True)
class Option:
    """How one field of the plan is typed on the command line."""

    metavar: str
    help: str
    kind: type = str
    repeatable: bool = False
    choices: tuple[str, ...] = ()


def _option(default: Any, *args: Any, **kwargs: Any) -> Any:
    return field(default=default, metadata={"option": Option(*args, **kwargs)})


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The plan of an audit. A repeatable option takes one name or several, and is kept as a tuple."""

    score: str = _option(MISSING, "COL", "The model's score.")
    group: Sequence[str] = _option(
        MISSING, "COL", "The protected attribute. Repeat it for intersections.", repeatable=True
    )
    bands: Sequence[str] = _option(
        (),
        "COL=25,50",
        "Cut a numeric group there; a value at a cut goes above it. COL=each keeps every number. Repeatable.",
        repeatable=True,
    )
    reference: str | None = _option(
        None, "VALUE", "The group that the others are compared with. Default: the largest known one."
    )
    min_rows: int | None = _option(
        None,
        "N",
        "A smaller group is too small to judge, and drives no stop, verdict or headline. "
        "Default: 30, unless that leaves no gap to judge.",
        int,
    )
    leave_out: Sequence[str] = _option(
        (), "COL=VALUE", "Rows that are no part of the audit. Repeatable.", repeatable=True
    )
    id: str | None = _option(None, "COL", "The row's id, kept as text. Default: the row number.")
    show: Sequence[str] = _option(
        (), "COL", "What the annotator sees. Repeatable. Default: the one column of free text.", repeatable=True
    )
    question: str = _option("Is the true answer for this row yes?", "TEXT", "What the annotator is asked.")
    threshold: float | None = _option(
        None, "X", "Predicted positive means score > X. Default: 0.5, for a probability only.", float
    )
    prediction: str | None = _option(None, "COL", "The model's real decisions, in place of a threshold.")
    positive: str | None = _option(None, "VALUE", "The value that means yes, in labels and predictions.")
    metric: str = _option("tpr", "NAME", "The metric whose gap is measured.", choices=METRIC_CHOICES)
    width: float | None = _option(
        None,
        "W",
        "Stop when every interval's high − low ≤ W; 0 turns this off. "
        "Default: 0.2 for tpr, fnr and ppv, 0.1 for the rest, off with --tolerance.",
        float,
    )
    level: float = _option(0.95, "P", "The probability that the intervals hold.", float)
    tolerance: float | None = _option(None, "T", "Stop once each gap is shown to be within ±T or beyond it.", float)
    scope: str = _option(
        "pool",
        "NAME",
        "Which gap drives the stop: this pool's, or that of the population it was drawn from.",
        choices=("pool", "population"),
    )
    budget: int | None = _option(None, "N", "Stop at N labeled rows.", int)
    helper: Sequence[str] = _option(
        (), "COL", "Another predictor of the truth, such as a second model's score. Repeatable.", repeatable=True
    )
    strategy: str = _option("active", "NAME", "How rows are picked.", choices=("active", "random"))
    overlap: float = _option(0.0, "SHARE", "The share of rows that also go, blind, to a second annotator.", float)
    seed: int | None = _option(None, "N", "Makes the picks repeatable. Default: drawn, then recorded.", int)

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                object.__setattr__(self, declared.name, _typed(flag(declared.name), value, declared.metadata["option"]))
        for holds, rule in (
            (len(self.group) > 0, "--group needs a column"),
            (self.width is None or 0 <= self.width < 2, "--width is a share, such as 0.1 for 10 points"),
            (0.5 <= self.level <= 0.999, "--level is a probability from 0.5 to 0.999, such as 0.95"),
            (self.tolerance is None or 0 < self.tolerance < 1, "--tolerance is a share, such as 0.05 for 5 points"),
            (self.budget is None or self.budget > 0, "--budget is at least 1"),
            (0 <= self.overlap <= 1, "--overlap is a share from 0 to 1, such as 0.1"),
            (self.seed is None or self.seed >= 0, "--seed is 0 or more"),
            (self.min_rows is None or self.min_rows >= 0, "--min-rows is 0 or more"),
            (all("=" in each for each in self.bands), "--bands takes a column and its cuts, such as age=25,50"),
            (all("=" in each for each in self.leave_out), "--leave-out takes a column and a value, such as score=-1"),
            (len(self.helper) <= MAX_HELPERS, f"--helper takes at most {MAX_HELPERS} columns"),
        ):
            if not holds:
                raise InputError(f"{rule}.")

    @property
    def metrics(self) -> tuple[str, ...]:
        """The metrics whose gaps drive the picks and the stop."""
        return ("tpr", "fpr") if self.metric == "equalized-odds" else (self.metric,)

    @property
    def target_width(self) -> float | None:
        """The width that stops the audit, or None when that rule is off."""
        if self.width is not None:
            return self.width or None
        if self.tolerance is not None:
            return None
        return 0.2 if self.metric in _SCARCE_METRICS else 0.1

    def to_dict(self) -> dict[str, Any]:
        """The plan as JSON values. `Plan(**plan.to_dict())` gives it back."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


def flag(name: str) -> str:
    """A field of the plan as it is typed: `min_rows` is `--min-rows`."""
    return "--" + name.replace("_", "-")


def check_tolerance(tolerance: float | None) -> None:
    """For a new or amended plan. It is no rule of `Plan`, since an older audit file may hold such a tolerance."""
    if tolerance is not None and tolerance > MAX_TOLERANCE:
        raise InputError(
            f"--tolerance {tolerance:g} would pass a gap of {100 * tolerance:g} points. It is a difference of rates, "
            f"not a ratio as in the four-fifths rule.\nGive at most {MAX_TOLERANCE}, such as 0.05 for 5 points."
        )


def _typed(name: str, value: Any, option: Option) -> Any:
    if option.repeatable:
        return (value,) if isinstance(value, str) else tuple(dict.fromkeys(map(str, value or ())))
    if option.choices and value not in option.choices:
        raise InputError(f"{name} cannot be {value!r}. Choose from: {', '.join(option.choices)}.")
    if option.kind is int and not isinstance(value, Integral):
        raise InputError(f"{name} needs a whole number, not {value!r}.")
    if option.kind is float and not (isinstance(value, Real) and math.isfinite(value)):
        raise InputError(f"{name} needs a number, not {value!r}.")
    return option.kind(value)
