"""Synthetic annotators for a simulation: with an error rate each, or from columns of real votes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from labeler.labeling.replay import Player
from labeler.stats.arrays import Floats, Ints

# A panel needs no more.
_MOST_VOTERS = 3


@dataclass(frozen=True, eq=False)
class Cast:
    """Who plays in each run. Experts and the lead answer from the truth."""

    truth: Ints
    labels: int = 2  # how many there are to choose from
    errors: Sequence[float] = ()  # an annotator for each
    votes: Floats | None = None  # [column, row], NaN where there is none
    experts: Sequence[str] = ()
    judge_error: float | None = None
    judge_votes: Floats | None = None

    def lead(self, name: str = "lead") -> Player:
        return Player(name, self.truth.item)

    def team(self, seed: int) -> list[Player]:
        rng = np.random.default_rng([seed, 1])
        team = [self._erring(f"annotator {number}", rate, rng) for number, rate in enumerate(self.errors, 1)]
        if self.votes is not None:
            most = min(int(np.isfinite(self.votes).sum(axis=0).min()), _MOST_VOTERS)
            team += [self._voting(f"voter {turn + 1}", self.votes, turn, seed) for turn in range(most)]
        if self.judge_votes is not None:
            team.append(self._voting("judge", self.judge_votes[np.newaxis], 0, seed, is_judge=True))
        elif self.judge_error is not None:
            answers = self._fixed(self.judge_error, rng)
            team.append(Player("judge", answers.item, is_judge=True))
        team += [self.lead(name) for name in self.experts]
        return team if any(not player.is_judge for player in team) else [*team, self.lead("annotator")]

    def _erring(self, name: str, rate: float, rng: np.random.Generator) -> Player:
        """Each answer slips on its own, so one who is asked again may not slip twice."""

        def answer(row: int) -> int:
            step = int(rng.integers(1, self.labels)) if rate and rng.random() < rate else 0
            return (int(self.truth[row]) + step) % self.labels

        return Player(name, answer)

    def _fixed(self, rate: float, rng: np.random.Generator) -> Ints:
        steps = rng.integers(1, self.labels, len(self.truth)) * (rng.random(len(self.truth)) < rate)
        return (self.truth + steps) % self.labels

    @staticmethod
    def _voting(name: str, votes: Floats, turn: int, seed: int, *, is_judge: bool = False) -> Player:
        """Each row's votes are dealt out in a seeded order, one to a voter."""

        def answer(row: int) -> int | None:
            given = np.random.default_rng([seed, 2, row]).permutation(votes[np.isfinite(votes[:, row]), row])
            return int(given[turn]) if turn < len(given) else None

        return Player(name, answer, is_judge)
