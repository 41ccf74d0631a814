"""From a survey to a `Status`: the statistics, with the plan's names on them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit

from labeler.plan import Plan
from labeler.pool.source import Source
from labeler.results.status import Band, Forecast, Gap, Group, Progress, Status, Step
from labeler.results.team import Team
from labeler.stats import frequentist
from labeler.stats.arrays import Floats
from labeler.stats.bb import beta_binomial
from labeler.stats.counts import Answer
from labeler.stats.forecast import random_labels, remaining_labels
from labeler.stats.gaps import gap_intervals, rate_draws, rate_intervals, ratio_intervals
from labeler.stats.history import trace
from labeler.stats.intervals import Interval
from labeler.stats.metrics import METRICS, selection_rates
from labeler.stats.posterior import Posterior
from labeler.stats.stopping import Standing
from labeler.stats.survey import Survey

_LABELED = (Answer.NO, Answer.YES, Answer.KNOWN_NO, Answer.KNOWN_YES)


def progress_of(survey: Survey, waiting: bool, seconds_per_label: float | None) -> Progress:
    standing, stop_reason = survey.standing, survey.stop_reason(waiting)
    widest = max((gap.width for gap in standing.intervals if gap), default=None)
    forecast = _forecast(standing, survey.labels, stop_reason is not None, seconds_per_label)
    return Progress(survey.labels, widest, survey.goal.width, forecast, stop_reason)


def cost_of(survey: Survey, width: float) -> Forecast:
    """The labels still needed, were this the target width and the only rule."""
    goal = replace(survey.goal, width=width, tolerance=None, budget=None)
    standing = Standing(survey.model, survey.standing.counts, goal)
    return _forecast(standing, survey.labels, bool(standing.done.all()), None)


def _forecast(standing: Standing, labels: int, stopped: bool, seconds_per_label: float | None) -> Forecast:
    cost = remaining_labels(standing, labels)
    if stopped:
        cost = replace(cost, low=0, labels=0, high=0)
    seconds = None if seconds_per_label is None else cost.labels * seconds_per_label
    return Forecast(cost.labels, cost.low, cost.high, seconds, cost.reachable)


def summarize(
    survey: Survey, plan: Plan, group_names: Sequence[str], source: Source, team: Team, order: Sequence[int]
) -> Status:
    """`order` holds the answered rows, oldest first. The result shares nothing that later answers change."""
    standing, goal = survey.standing, survey.goal
    counts, bc = standing.counts, standing.posterior
    posteriors = {"bc": bc, "bb": beta_binomial(counts, bc.blend)}
    progress = progress_of(survey, team.put_off > 0, team.seconds_per_label)
    gaps = {metric: _gaps(standing, posteriors["bb"], metric, group_names) for metric in METRICS}
    rows = np.array(order, dtype=np.intp)
    history = partial(trace, survey.design, goal, rows, survey.answers(rows))

    def draws(group: str, metric: str, method: str) -> Floats:
        rates = rate_draws(posteriors[method], metric, goal.scope)
        gap = rates[group_names.index(group)] - rates[goal.reference]
        return gap[np.isfinite(gap)]

    blend_weights = (bc.trust @ survey.design.blends).tolist()
    return Status(
        plan=plan,
        source=source,
        rows=survey.design.rows,
        labels=survey.labels,
        known=int(counts.by_block(Answer.KNOWN_NO, Answer.KNOWN_YES).sum()),
        cannot_tell=int(counts.by_block(Answer.CANNOT_TELL).sum()),
        stop_reason=progress.stop_reason,
        width=progress.width,
        gaps=tuple(gap for metric in goal.metrics for gap in gaps[metric]),
        other_gaps=tuple(gap for metric in METRICS if metric not in goal.metrics for gap in gaps[metric]),
        groups=_groups(survey, group_names),
        helper_trust=dict(zip((plan.score, *plan.helper), blend_weights, strict=True)) if plan.helper else {},
        forecast=progress.forecast,
        random_labels=random_labels(standing),
        team=team,
        _trace=lambda: tuple(Step(labels, tuple(intervals)) for labels, intervals in history()),
        _draws=draws,
    )


def _gaps(standing: Standing, bb: Posterior, metric: str, names: Sequence[str]) -> list[Gap]:
    goal, bc = standing.goal, standing.posterior
    rates = {scope: rate_draws(bc, metric, scope) for scope in ("pool", "population")}
    by_scope = {scope: gap_intervals(draws, goal) for scope, draws in rates.items()}
    by_labels = gap_intervals(rate_draws(bb, metric, goal.scope), goal)
    ratios = ratio_intervals(rates[goal.scope], goal)
    weighted = METRICS[metric](frequentist.confusion(standing.counts, bc.blend))
    gaps = []
    for index, group in enumerate(goal.others):
        lacking = [names[each] for each in (group, goal.reference) if np.isnan(rates["pool"][each]).all()]
        gap = Gap(
            group=names[group],
            reference=names[goal.reference],
            metric=metric,
            frequentist=finite(weighted[group] - weighted[goal.reference]),
            bb=by_labels[index],
            bc=by_scope[goal.scope][index],
            pool=by_scope["pool"][index],
            population=by_scope["population"][index],
            ratio=ratios[index],
            cannot_tell=None,
            verdict=None,
            undefined=f"there are no {METRICS[metric].among} in {' or '.join(lacking)}" if lacking else None,
        )
        gaps.append(_judged(gap, standing, goal.gaps.index((metric, group))) if metric in goal.metrics else gap)
    return gaps


def _judged(gap: Gap, standing: Standing, index: int) -> Gap:
    """Add what only a gap of the plan has."""
    metric, group = standing.goal.gaps[index]
    untold = standing.counts.by_block(Answer.CANNOT_TELL)[[group, standing.goal.reference]]
    widened = standing.cannot_tell_intervals[index] if untold[:, METRICS[metric].predictions].any() else None
    return replace(gap, cannot_tell=widened, verdict=standing.verdicts[index])


def _groups(survey: Survey, names: Sequence[str]) -> tuple[Group, ...]:
    standing, goal = survey.standing, survey.goal
    counts, bc = standing.counts, standing.posterior
    rates = {metric: rate_intervals(rate_draws(bc, metric, goal.scope), goal) for metric in METRICS}
    selected = selection_rates(bc.rows).tolist()
    misleads = survey.model.score_misleads(counts)
    low, high = survey.model.rate_bounds(bc, goal.level)
    size, score = survey.design.size[bc.blend], expit(survey.design.odds[bc.blend])
    labels, positives = counts.labels[bc.blend], counts.positives[bc.blend]

    def band(*cell: int) -> Band:
        rate = Interval(float(bc.rate[bc.blend][cell]), float(low[cell]), float(high[cell]))
        observed = float(positives[cell] / labels[cell]) if labels[cell] else None
        return Band(bool(cell[1]), float(score[cell]), int(size[cell]), int(labels[cell]), observed, rate)

    return tuple(
        Group(
            name=names[group],
            rows=int(size[group].sum()),
            labels=int(counts.by_block(*_LABELED)[group].sum()),
            cannot_tell=int(counts.by_block(Answer.CANNOT_TELL)[group].sum()),
            selection_rate=selected[group],
            selection_gap=selected[group] - selected[goal.reference],
            selection_ratio=selected[group] / selected[goal.reference] if selected[goal.reference] else None,
            rates={metric: intervals[group] for metric, intervals in rates.items()},
            score_misleads=bool(misleads[group]),
            bands=tuple(band(group, *cell) for cell in np.argwhere(size[group])),
        )
        for group in (goal.reference, *goal.others)
    )


def finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
