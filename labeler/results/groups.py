"""From an estimate to `Group`s."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from labeler.results.parts import Part
from labeler.results.status import Band, Group
from labeler.stats.intervals import Interval, as_intervals, joint_z
from labeler.stats.metrics import rates
from labeler.stats.posteriors.bc import score_misleads
from labeler.stats.sample.answers import Basis


def groups_of(part: Part, metrics: Sequence[str], has_score: bool) -> list[Group]:
    estimate, reference = part.estimate, part.goal.reference
    by_metric = {metric: as_intervals(estimate.group_rates(part.of_all_groups(metric))) for metric in metrics}
    selected = rates("selection", estimate.told.bc.mean).round(12).tolist()
    labels = estimate.by_block(estimate.answers.counts_as_labeled).sum(axis=1)
    untold = estimate.by_block(estimate.answers.basis == Basis.UNTOLD).sum(axis=1)
    misleads, bands = score_misleads(estimate.by_score_alone()) & has_score, _bands(part)
    return [
        Group(
            name=part.names[group],
            is_reference=group == reference,
            too_small=part.is_too_small(group),
            rows=part.rows(group),
            labels=int(labels[group]),
            cannot_tell=int(untold[group]),
            selection_rate=selected[group],
            selection_gap=selected[group] - selected[reference],
            selection_ratio=selected[group] / selected[reference] if selected[reference] else None,
            rates={metric: intervals[group] for metric, intervals in by_metric.items()},
            score_misleads=bool(misleads[group]),
            bands=tuple(bands[group]),
        )
        for group in (reference, *part.of_all_groups().others)
    ]


def _bands(part: Part) -> list[list[Band]]:
    """By group."""
    size, counts, curve = part.estimate.size, part.estimate.told.counts, part.estimate.told.bc.curve
    reach = joint_z(part.goal.level) * np.sqrt(curve.variance)
    bounds = expit([curve.odds, curve.odds - reach, curve.odds + reach]).T.reshape(*size.shape, 3)
    labels, score = counts.sample.total(counts.sample.stands_for > 0), expit(counts.sample.odds)
    bands: list[list[Band]] = [[] for _ in size]
    for cell in map(tuple, np.argwhere(size)):
        observed = float(counts.observed[cell]) if labels[cell] else None
        rate = Interval(*bounds[cell].tolist())
        bands[cell[0]].append(
            Band(bool(cell[1]), float(score[cell]), int(size[cell]), int(labels[cell]), observed, rate)
        )
    return bands
