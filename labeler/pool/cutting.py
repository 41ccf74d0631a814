"""A model's scores and decisions, cut into the cells of its questions. It needs no table, only arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from labeler.errors import InputError
from labeler.stats.arrays import Bools, Floats, Ints
from labeler.stats.sample.cells import Cells
from labeler.stats.sample.odds import log_odds

# Each row's group and the number of groups, for one way of splitting the pool.
Split = tuple[Ints, int]


@dataclass(frozen=True, eq=False)
class Cut:
    """One model, or the change between two, with a set of cells for each way that the pool is split."""

    cells: tuple[Cells, ...]
    yes: int | Ints = 1  # as in a `Question`
    no: Ints | None = None

    @property
    def splits(self) -> list[Split]:
        return [(cells.group_of(), cells.size.shape[1]) for cells in self.cells]


def cut_model(splits: Sequence[Split], score: Floats, predicted: Bools, helpers: Sequence[Floats] = ()) -> Cut:
    """A model that says yes or no. `helpers` are scores as they came."""
    predictors = [log_odds(np.asarray(each, float), predicted) for each in (score, *helpers)]
    return Cut(tuple(Cells.cut(*split, predicted, predictors) for split in splits))


def cut_classes(
    splits: Sequence[Split], confidence: Floats, predicted: Ints, positive: int | None, helpers: Sequence[Floats] = ()
) -> Cut:
    """For accuracy, a positive is a right prediction. With `positive`, it is that class against the rest."""
    everywhere = np.ones(len(predicted), bool)
    if positive is None:
        return Cut(cut_model(splits, confidence, everywhere, helpers).cells, predicted)
    right, says_yes = expit(log_odds(np.asarray(confidence, float), everywhere)), predicted == positive
    share_of_rest = min(says_yes.mean() / max(1 - says_yes.mean(), 1e-9), 0.5) + 1e-4
    chance = np.where(says_yes, right, (1 - right) * share_of_rest)
    return Cut(cut_model(splits, chance, says_yes, helpers).cells, positive)


def change_between(old: Cut, new: Cut) -> Cut:
    """Blocks by group and both predictions. Of several classes, all that matters is whether the two differ."""
    if isinstance(old.yes, int) != isinstance(new.yes, int) or (isinstance(old.yes, int) and old.yes != new.yes):
        raise InputError("These two models are measured on different classes, so their gaps cannot be compared.")
    before, after = old.cells[0], new.cells[0]
    if isinstance(old.yes, int):
        side, sign = 2 * before.side_of() + after.side_of(), np.ones(1, int)
    else:
        side = np.where(old.yes == new.yes, 3, 1)
        sign = side - 2
    odds = logit((expit(sign * before.odds_of(0)) + expit(after.odds_of(0))) / 2)
    cells = tuple(Cells.cut(*split, side, [odds], sides=4) for split in new.splits)
    return Cut(cells, new.yes, None if isinstance(old.yes, int) else old.yes)
