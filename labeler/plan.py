"""What an audit measures and when it stops. Each option is declared here once, for the CLI, Python and the file."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from enum import Enum
from numbers import Integral, Real
from typing import Any

from labeler.errors import InputError

METRIC_CHOICES = ("accuracy", "tpr", "fpr", "fnr", "tnr", "ppv", "npv", "equalized-odds", "selection")
# These rest on the positives alone, which are usually scarce, so their default target is wider.
_SCARCE_METRICS = ("tpr", "fnr", "ppv")
MAX_HELPERS = 8
MAX_TOLERANCE = 0.5
AMENDABLE = ("width", "tolerance", "ratio", "budget", "expert", "overlap")
PLAIN_QUESTION = "Is the true answer for this row yes?"
# What a simulation can run.
METHODS = ("bc", "bb", "paper-bc", "paper-bb")


class Task(Enum):
    """The headings of `--help`, in order."""

    MODEL = "The model"
    ROWS = "The rows and groups"
    MEASURE = "What is measured"
    STOP = "When to stop"
    PEOPLE = "Annotators"
    PICKS = "How rows are picked"


@dataclass(frozen=True)
class Option:
    """How one field of the plan is typed on the command line."""

    task: Task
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

    score: str | None = _option(
        None, Task.MODEL, "COL", "The model's score; with several classes or --graded, its confidence."
    )
    group: Sequence[str] = _option(
        (), Task.ROWS, "COL", "The protected attribute. Repeat it for intersections.", repeatable=True
    )
    tags: Sequence[str] = _option(
        (),
        Task.ROWS,
        "COL",
        "Groups that overlap, in place of --group: a cell lists its tags, or is one tag's 0/1 or share. Repeatable.",
        repeatable=True,
    )
    bands: Sequence[str] = _option(
        (),
        Task.ROWS,
        "COL=25,50",
        "Cut a numeric group there; a value at a cut goes above it. COL=each keeps every number. Repeatable.",
        repeatable=True,
    )
    reference: str | None = _option(
        None, Task.ROWS, "VALUE", "The group that the others are compared with. Default: the largest known one."
    )
    min_rows: int | None = _option(
        None,
        Task.ROWS,
        "N",
        "A smaller group is too small to judge, and drives no stop, verdict or headline. "
        "Default: 30, unless that leaves no gap to judge.",
        int,
    )
    leave_out: Sequence[str] = _option(
        (), Task.ROWS, "COL=VALUE", "Rows that are no part of the audit. Repeatable.", repeatable=True
    )
    id: str | None = _option(None, Task.ROWS, "COL", "The row's id, kept as text. Default: the row number.")
    show: Sequence[str] = _option(
        (),
        Task.PEOPLE,
        "COL",
        "What the annotator sees. Repeatable. Default: the one column of free text.",
        repeatable=True,
    )
    pictures: str | None = _option(None, Task.PEOPLE, "FOLDER", "A shown column names image files under this folder.")
    question: str = _option(PLAIN_QUESTION, Task.PEOPLE, "TEXT", "What the annotator is asked.")
    threshold: float | None = _option(
        None, Task.MODEL, "X", "Predicted positive means score > X. Default: 0.5, for a probability only.", float
    )
    prediction: str | None = _option(
        None, Task.MODEL, "COL", "The model's real decisions or classes, in place of a threshold."
    )
    positive: str | None = _option(
        None, Task.MODEL, "VALUE", "The value that means yes; of several classes, the one to measure."
    )
    classes: Sequence[str] = _option(
        (),
        Task.MODEL,
        "NAME",
        "A class that annotators may pick, though the model never predicts it. Repeatable.",
        repeatable=True,
    )
    graded: bool = _option(
        False, Task.MODEL, "", "Annotators see the model's output, and say whether it is right.", bool
    )
    metric: str | None = _option(
        None,
        Task.MEASURE,
        "NAME",
        "The metric whose gap is measured. Default: tpr; accuracy with several classes or --graded.",
        choices=METRIC_CHOICES,
    )
    width: float | None = _option(
        None,
        Task.STOP,
        "W",
        "Stop when every interval's high − low ≤ W; 0 turns this off. "
        "Default: 0.2 for tpr, fnr and ppv, 0.1 for the rest, off with --tolerance or --ratio.",
        float,
    )
    level: float = _option(0.95, Task.MEASURE, "P", "The probability that the intervals hold.", float)
    tolerance: float | None = _option(
        None, Task.STOP, "T", "Stop once each gap is shown to be within ±T or beyond it.", float
    )
    ratio: float | None = _option(
        None, Task.STOP, "R", "The same for the ratio of rates: within R and 1/R, such as 0.8.", float
    )
    worse_only: bool = _option(
        False, Task.STOP, "", "Only a gap to a group's harm breaks the tolerance or ratio.", bool
    )
    yes_is: str | None = _option(
        None,
        Task.MEASURE,
        "NAME",
        "Whether a yes is good or bad for the person. It gives harm a direction.",
        choices=("good", "bad"),
    )
    scope: str = _option(
        "pool",
        Task.MEASURE,
        "NAME",
        "Which gap drives the stop: this pool's, or that of the population it was drawn from.",
        choices=("pool", "population"),
    )
    budget: int | None = _option(None, Task.STOP, "N", "Stop at N labeled rows.", int)
    helper: Sequence[str] = _option(
        (),
        Task.PICKS,
        "COL",
        "Another predictor of the truth, such as a second model's score. Repeatable.",
        repeatable=True,
    )
    strategy: str = _option("active", Task.PICKS, "NAME", "How rows are picked.", choices=("active", "random"))
    expert: Sequence[str] = _option(
        (), Task.PEOPLE, "NAME", "An annotator whose answers are the truth. Repeatable.", repeatable=True
    )
    overlap: float | None = _option(
        None,
        Task.PEOPLE,
        "SHARE",
        "The least share of rows that go to a second annotator; 0 turns checks off. Default: the audit decides.",
        float,
    )
    seed: int | None = _option(None, Task.PICKS, "N", "Makes the picks repeatable. Default: drawn, then recorded.", int)

    def __post_init__(self) -> None:
        for declared in fields(self):
            value = getattr(self, declared.name)
            if value is not None or declared.default is not None:
                object.__setattr__(self, declared.name, _typed(flag(declared.name), value, declared.metadata["option"]))
        for holds, rule in (
            (self.group or self.tags, "Give --group, or --tags for groups that overlap"),
            (not (self.group and self.tags), "Give --group or --tags, not both"),
            (not (self.tags and self.reference), "--tags takes no --reference: a tag is compared with the rest"),
            (self.score or self.prediction or self.graded, "Give the model's --score, or its --prediction"),
            (self.ratio is None or 0 < self.ratio != 1, "--ratio is a ratio of rates, such as 0.8"),
            (self.ratio is None or self.tolerance is None, "Give --tolerance or --ratio, not both"),
            (self.overlap != 0 or not self.expert, "--overlap 0 turns checks off, so --expert would have none to do"),
            (self.width is None or 0 <= self.width < 2, "--width is a share, such as 0.1 for 10 points"),
            (0.5 <= self.level <= 0.999, "--level is a probability from 0.5 to 0.999, such as 0.95"),
            (self.tolerance is None or 0 < self.tolerance < 1, "--tolerance is a share, such as 0.05 for 5 points"),
            (self.budget is None or self.budget > 0, "--budget is at least 1"),
            (0 <= (self.overlap or 0) <= 1, "--overlap is a share from 0 to 1, such as 0.1"),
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
        return ("tpr", "fpr") if self.metric == "equalized-odds" else (self.metric or "tpr",)

    @property
    def target_width(self) -> float | None:
        """The width that stops the audit, or None when that rule is off."""
        if self.width is not None:
            return self.width or None
        return None if self.judges else default_width(self.metric or "tpr")

    @property
    def judges(self) -> bool:
        """Whether gaps get a verdict."""
        return self.tolerance is not None or self.ratio is not None

    def is_of_right_answers(self, classes: Sequence[str]) -> bool:
        """Whether a positive is a right answer, so that there is no yes to predict."""
        return self.graded or (bool(classes) and self.metric == "accuracy")

    def to_dict(self) -> dict[str, Any]:
        """The plan as JSON values. `Plan(**plan.to_dict())` gives it back."""
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


OPTIONS: dict[str, Option] = {declared.name: declared.metadata["option"] for declared in fields(Plan)}


@dataclass(frozen=True, kw_only=True)
class ModelPlan:
    """One model of an audit. What it leaves as None is the plan's."""

    name: str
    score: str | None = None
    threshold: float | None = None
    prediction: str | None = None
    positive: str | None = None
    metric: str | None = None
    against: str | None = None  # labels go to the change from this earlier model
    width: float | None = None  # of that change or, without `against`, of the model's own gaps
    source: str | None = None  # the file that it came from, if not the pool

    @classmethod
    def first(cls, plan: Plan) -> "ModelPlan":
        name = plan.score or plan.prediction or "model"
        return cls(name=name, score=plan.score, threshold=plan.threshold, prediction=plan.prediction)

    def within(self, plan: Plan) -> Plan:
        """The plan for this model's own gaps."""
        metric, width = self.metric or plan.metric, plan.width
        if metric is not None and metric != plan.metric and width:
            width = default_width(metric)
        if self.width is not None and self.against is None:
            width = self.width
        own = {"score": self.score, "threshold": self.threshold, "prediction": self.prediction}
        return replace(plan, **own, positive=self.positive or plan.positive, metric=metric, width=width)  # type: ignore[arg-type]


def default_width(metric: str) -> float:
    return 0.2 if metric in _SCARCE_METRICS else 0.1


def flag(name: str) -> str:
    """A field of the plan as it is typed: `min_rows` is `--min-rows`."""
    return "--" + name.replace("_", "-")


def check_tolerance(tolerance: float | None) -> None:
    """For a new or amended plan. It is no rule of `Plan`, since an older audit file may hold such a tolerance."""
    if tolerance is not None and tolerance > MAX_TOLERANCE:
        raise InputError(
            f"--tolerance {tolerance:g} would pass a gap of {100 * tolerance:g} points. It is a difference of rates, "
            f"not a ratio as in the four-fifths rule.\nFor that, give --ratio {tolerance:g}. "
            f"Or give at most {MAX_TOLERANCE}, such as 0.05 for 5 points."
        )


def _typed(name: str, value: Any, option: Option) -> Any:
    if option.repeatable:
        return (value,) if isinstance(value, str) else tuple(dict.fromkeys(map(str, value or ())))
    if option.choices and value not in option.choices:
        raise InputError(f"{name} cannot be {value!r}. Choose from: {', '.join(option.choices)}.")
    if option.kind is bool and value not in (True, False):
        raise InputError(f"{name} is True or False, not {value!r}.")
    if option.kind is int and not isinstance(value, Integral):
        raise InputError(f"{name} needs a whole number, not {value!r}.")
    if option.kind is float and not (isinstance(value, Real) and math.isfinite(value)):
        raise InputError(f"{name} needs a number, not {value!r}.")
    return option.kind(value)
