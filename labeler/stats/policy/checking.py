"""Which answers to check, and how to share the work between first answers and checks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from labeler.stats.arrays import Floats
from labeler.stats.policy.picking import Pick, gap_weights
from labeler.stats.policy.stopping import Standing
from labeler.stats.posteriors.linear import variances
from labeler.stats.settings import SETTINGS


def check_gains(standing: Standing) -> Floats:
    """The variance that a check of each answered row would remove: Cov(Δ, its label)² / Var(its label).

    A check settles its own row, and tells of the other answers of its kind.
    """
    estimate, gains = standing.estimate, np.zeros(len(standing.estimate.cell))
    if (mistakes := estimate.told.mistakes) is None:
        return gains
    sample, curve, kind = estimate.told.counts.sample, mistakes.curve, mistakes.kind
    slopes = standing.slopes.reshape(len(standing.slopes), -1)
    moves = (slopes @ mistakes.with_odds)[:, kind] + slopes[:, sample.cell // sample.size.shape[-1]] * sample.weights
    doubt = curve.rate * (1 - curve.rate)
    gain = gap_weights(standing) @ moves**2 * (doubt / (1 + doubt * curve.variance))[kind]
    gains[estimate.told.used] = gain * mistakes.doubt.rows
    return gains


def checks(standings: list[Standing], allowed: Callable[[int], bool]) -> Iterator[Pick]:
    """Answered rows, the one most worth a check first. Among equals the seeded order decides, and not the file's."""
    if all(each.estimate.told.mistakes is None for each in standings):
        return
    gains = np.sum([check_gains(each) for each in standings], axis=0).astype(np.float32)
    rows = standings[0].estimate.answers.rows
    ranked = np.lexsort((standings[0].queues.place[rows], -gains))[: np.count_nonzero(gains)]
    for standing in standings:
        due, part = _checks_due(standing), standing.estimate.part
        for at in ranked[due[part[ranked]] > 0]:
            if due[part[at]] > 0 and allowed(int(rows[at])):
                due[part[at]] -= 1
                yield Pick(int(rows[at]), "check", np.inf)
    yield from (Pick(int(rows[at]), "check", float(gains[at])) for at in ranked if allowed(int(rows[at])))


def _checks_due(standing: Standing) -> Floats:
    """By part. They fall due as the interval narrows, so that they are spread over the audit and its annotators."""
    along = np.where(standing.wants_rows, np.minimum(standing.slack / np.maximum(standing.reach, 1e-9), 1) ** 2, 1)
    return standing.owed_checks(standing.slack, along[:, np.newaxis])[~standing.done].max(axis=0, initial=0)


def diminishing(picks: Iterable[Pick], standing: Standing) -> Iterator[Pick]:
    """For a batch of checks: each one of a kind tells less than the one before, as its doubt falls."""
    estimate, mistakes = standing.estimate, standing.estimate.told.mistakes
    assert mistakes is not None
    kinds = dict(zip(estimate.answers.rows[estimate.told.used].tolist(), mistakes.kind.tolist(), strict=True))
    fall = mistakes.curve.rate * (1 - mistakes.curve.rate) * mistakes.curve.variance
    before = np.zeros(len(fall))
    for pick in picks:
        kind = kinds[pick.row]
        yield Pick(pick.row, pick.reason, float(pick.gain / (1 + before[kind] * fall[kind]) ** 2))
        before[kind] += 1


def surprises(standings: list[Standing]) -> list[Pick]:
    """The answers that one person alone is asked for again."""
    again = np.any([each.surprises(each.slack).any(axis=0) for each in standings], axis=0)
    return [Pick(row, "check") for row in standings[0].estimate.answers.rows[again].tolist()]


@dataclass(frozen=True)
class Split:
    """The cheapest two-phase sample, for first answers that leave the share ρ of a label's variance unexplained."""

    checked: float  # the share of first answers to check: √(ρ / (price × (1 − ρ)))
    first: float  # the share of the final variance that comes from rows never asked: 1 / (1 − ρ + ρ / checked)

    @classmethod
    def of(cls, standing: Standing, price: float) -> "Split":
        """`price` is that of a check, in first answers."""
        told = standing.estimate.told
        unexplained = 4 * SETTINGS.miss_rate
        if told.mistakes is not None:
            after, before = told.mistakes.curve.rate[told.mistakes.kind], told.bc.curve.rate[told.counts.sample.cell]
            unexplained = min(float(after @ (1 - after) / (before @ (1 - before))), 0.99)
        checked = min((unexplained / (price * (1 - unexplained))) ** 0.5, 1)
        return cls(checked, 1 / (1 - unexplained + unexplained / checked))


def check_price(standing: Standing) -> float | None:
    """What a check costs in first answers, or None where answers are taken as they come."""
    standard = standing.estimate.standard
    if standard.judges:
        return SETTINGS.judge_price
    if standard.name == "expert":
        return SETTINGS.expert_price
    return 1.0 if standard.doubts_people else None


def wants_first_answers(standing: Standing, price: float) -> bool:
    """Whether those who can only give first answers have more to do."""
    if not standing.goal.has_target:
        return True
    from_unasked = variances(standing.slopes, standing.estimate.told.bc.sampling)
    room = Split.of(standing, price).first * ((standing.slack / standing.z) ** 2 - standing.fixed_variance)
    wanted = (from_unasked > room) | standing.owed(standing.slack).any(axis=(1, 2, 3))
    return bool((wanted & standing.wants_rows).any())
