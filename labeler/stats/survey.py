"""One audit's statistics: answers go in; picks, the stop and posteriors come out. A simulation is this alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from labeler.stats import frequentist
from labeler.stats.arrays import Floats, Ints
from labeler.stats.bc import Calibration
from labeler.stats.counts import Answer, Counts
from labeler.stats.design import Design
from labeler.stats.goal import Goal
from labeler.stats.selection import next_cells, shares
from labeler.stats.stopping import Standing

__all__ = ["Answer", "Pick", "Survey"]


@dataclass(frozen=True)
class Pick:
    row: int
    reason: str  # narrow (Δ), check (that the score hides nothing there) or random


class Survey:
    def __init__(self, design: Design, goal: Goal) -> None:
        self.design, self.goal = design, goal
        self.model = Calibration(design)
        self._answers = np.zeros(design.rows, np.int8)
        self._table = np.zeros((len(Answer), *design.size.shape))
        self._table[Answer.OPEN] = design.size
        self._blends = np.arange(len(design.blends))[:, np.newaxis]
        self._queues: dict[int, list[Ints]] = {}
        self._standing: Standing | None = None

    def record(self, row: int, answer: Answer) -> None:
        """Set or replace what counts for a row. `Answer.OPEN` takes it back."""
        self.record_all([row], [answer])

    def record_all(self, rows: Sequence[int] | Ints, answers: Sequence[int] | Ints) -> None:
        """The same for many rows, all different."""
        rows, answers = np.asarray(rows, dtype=np.intp), np.asarray(answers, dtype=np.intp)
        table, cells = self._table.reshape(len(Answer), len(self._blends), -1), self.design.cell[:, rows]
        np.add.at(table, (self._answers[rows], self._blends, cells), -1.0)
        np.add.at(table, (answers, self._blends, cells), 1.0)
        self._answers[rows] = answers
        self._standing = None

    @property
    def labels(self) -> int:
        return self.design.rows - int(self._table[Answer.OPEN, 0].sum() + self._table[Answer.CANNOT_TELL, 0].sum())

    def answer(self, row: int) -> Answer:
        return Answer(int(self._answers[row]))

    def answers(self, rows: Sequence[int] | Ints) -> Ints:
        return self._answers[np.asarray(rows, dtype=np.intp)]

    @property
    def standing(self) -> Standing:
        if self._standing is None or self._standing.goal != self.goal:
            self._standing = Standing(self.model, Counts(self._table.copy()), self.goal)
        return self._standing

    def stop_reason(self, waiting: bool = False) -> str | None:
        return self.standing.stop_reason(self.labels, waiting)

    def pick(self, count: int = 1, in_flight: Collection[int] = ()) -> list[Pick]:
        """The next rows to label, best first. Rows in flight are not picked, and count as if they had labels."""
        standing, blend = self.standing, self.standing.posterior.blend
        away = np.fromiter(set(in_flight), np.intp)
        away = away[self._answers[away] == Answer.OPEN]
        if self.goal.strategy == "random":
            answered = self.design.rows - int(standing.open.sum())
            rows = self._first_open(self.design.order, answered, away, count)
            reasons = ["random"] * len(rows)
        else:
            share = shares(standing)
            cells_away = np.bincount(self.design.cell[blend, away], minlength=share.size).reshape(share.shape)
            cells, owed = next_cells(standing, share, cells_away.astype(float), count)
            rows = self._rows_of(cells, blend, away)
            reasons = ["check" if check else "narrow" for check in owed]
        return list(map(Pick, rows.tolist(), reasons))

    def is_next_in_line(self, row: int) -> bool:
        """Whether a pick from this row's cell would be this row."""
        if self.goal.strategy == "random":
            return [pick.row for pick in self.pick()] == [row]
        blend = self.standing.posterior.blend
        is_open = self.answer(row) == Answer.OPEN
        return is_open and self._rows_of(self.design.cell[blend, [row]], blend, np.zeros(0, np.intp)).tolist() == [row]

    def block_share(self, row: int) -> float:
        """The share of the uncertainty in Δ that comes from rows of this one's group and prediction."""
        return float(shares(self.standing).sum(axis=-1).ravel()[self.design.block_of(row)])

    def _rows_of(self, cells: Ints, blend: int, away: Ints) -> Ints:
        size = self.design.size[blend].ravel()
        if blend not in self._queues:
            order = self.design.order
            by_cell = order[np.argsort(self.design.cell[blend, order], kind="stable")]
            self._queues[blend] = np.split(by_cell, np.cumsum(size)[:-1])
        answered = size - self.standing.open.ravel()
        rows = np.zeros(len(cells), np.intp)
        for cell in set(cells.tolist()):
            here = cells == cell
            rows[here] = self._first_open(self._queues[blend][cell], int(answered[cell]), away, int(here.sum()))
        return rows

    def _first_open(self, queue: Ints, answered: int, away: Ints, count: int) -> Ints:
        head = queue[: answered + len(away) + count]
        head = head[self._answers[head] == Answer.OPEN]
        return (head[~np.isin(head, away)] if len(away) else head)[:count]

    def weights(self, rows: Sequence[int] | Ints) -> Floats:
        """The pool rows that each of these labeled rows stands for. A known row stands only for itself."""
        blend = self.standing.posterior.blend
        by_cell = frequentist.weights(self.standing.counts, blend).ravel()
        sampled = np.isin(self.answers(rows), (Answer.NO, Answer.YES))
        return np.where(sampled, by_cell[self.design.cell[blend, np.asarray(rows, dtype=np.intp)]], 1.0)

    def probabilities(self) -> Floats:
        """BC's chance of a positive for every row, by its cell and without regard to its own label."""
        posterior = self.standing.posterior
        by_blend = zip(posterior.trust, posterior.rate, self.design.cell, strict=True)
        return sum((trust * rate.ravel()[cell] for trust, rate, cell in by_blend), np.zeros(self.design.rows))
