"""What the labels say about each cell. Every posterior is a function of these counts alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labeler.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Sample:
    """Labeled rows, as one question sees them."""

    size: Ints  # [group, side, band]
    odds: Floats  # [group, side, band]
    cell: Ints  # the rest are by labeled row
    truth: Floats  # 1 or 0; for an answer that may be wrong, the chance that the row is positive
    stands_for: Floats  # unlabeled rows; 0 for a known row
    most: Floats | float = np.inf  # [group, side, band]: the most that a cell's labels may be worth

    def total(self, values: Floats | Bools | None = None) -> Floats:
        """The sum in each cell, or the number of labeled rows."""
        return np.bincount(self.cell, values, self.size.size).reshape(self.size.shape).astype(float)

    @cached_property
    def unknown(self) -> Floats:
        return self.size - self.total()

    @cached_property
    def represented(self) -> Floats:
        return self.total(self.stands_for)

    @cached_property
    def effective(self) -> Floats:
        """Kish's (Σw)² / Σw², times the share of the unlabeled rows that the labels stand for."""
        kish = self.represented**2 / np.maximum(self.total(self.stands_for**2), 1e-300)
        reached = self.represented + 1  # one more, for a row that is with an annotator
        return np.minimum(kish * np.minimum(reached / np.maximum(self.unknown, 1), 1), self.most)

    @cached_property
    def spoken_for(self) -> Floats:
        """Each cell's unlabeled rows, with those of cells that have no label handed to the nearest band that has."""
        labeled = self.represented > 0
        if (labeled | (self.unknown == 0)).all():
            return self.unknown
        bands = np.arange(labeled.shape[-1])
        nearest = (np.abs(bands[:, np.newaxis] - bands) + np.where(labeled, 0, np.inf)[..., np.newaxis, :]).argmin(-1)
        return (self.unknown[..., np.newaxis] * (nearest[..., np.newaxis] == bands)).sum(axis=-2) * labeled

    @cached_property
    def weights(self) -> Floats:
        """The pool's rows that each labeled row counts for, itself included."""
        return 1 + self.stands_for * (self.spoken_for / np.maximum(self.represented, 1e-300)).ravel()[self.cell]


@dataclass(frozen=True, eq=False)
class Doubt:
    """What is still unknown about the labeled rows whose answers may be wrong."""

    rows: Bools  # by labeled row
    covariance: Floats  # [block, block]: of the positives that they count for


@dataclass(frozen=True, eq=False)
class Counts:
    sample: Sample
    doubt: Doubt | None = None

    @property
    def labels(self) -> Floats:
        """What each cell's labels count for, as a plain random sample of its unknown rows."""
        return self.sample.effective

    @cached_property
    def observed(self) -> Floats:
        """Each cell's weighted share of positives, Σwy / Σw; 0 without labels."""
        sample = self.sample
        return sample.total(sample.stands_for * sample.truth) / np.maximum(sample.represented, 1e-300)

    @cached_property
    def share(self) -> Floats:
        """Of its block's unlabeled rows, that each cell's labels speak for."""
        return self.sample.spoken_for / np.maximum(self.sample.unknown.sum(axis=-1, keepdims=True), 1)

    @cached_property
    def worth(self) -> Floats:
        """What each block's labels count for together: 1 / Σ share² / labels."""
        return block_worth(self.share, self.labels)

    @cached_property
    def rows(self) -> Floats:
        """[group, side], as are the rest."""
        return self.sample.size.sum(axis=-1).astype(float)

    @cached_property
    def labeled_positives(self) -> Floats:
        return self.sample.total(self.sample.truth).sum(axis=-1)

    @cached_property
    def unsure(self) -> tuple[Floats, Floats]:
        """The rows whose truth is not known, and the positives to expect among those of them that have an answer."""
        sample, unknown = self.sample, self.sample.unknown.sum(axis=-1)
        if self.doubt is None:
            return unknown, np.zeros(unknown.shape)
        doubted = self.doubt.rows
        return unknown + sample.total(doubted).sum(axis=-1), sample.total(doubted * sample.truth).sum(axis=-1)


def block_worth(share: Floats, labels: Floats, axis: int = -1) -> Floats:
    return share.any(axis=axis) / np.maximum((share**2 / np.maximum(labels, 1e-9)).sum(axis=axis), 1e-300)
