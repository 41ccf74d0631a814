"""What the reader of each format is asked, and what it gives back."""

import gzip
from collections.abc import Callable, Collection
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

import numpy as np
import pandas as pd

from labeler.tables import limits


@dataclass(frozen=True)
class Request:
    path: Path
    name: str  # for messages
    encoding: str
    wanted: Collection[str]  # names that the header should hold
    on_progress: Callable[[float], None]

    def text(self) -> str:
        with self._open() as file:
            return file.read().decode(self.encoding)

    def check_lines(self, *, quoted: bool, spare: int = 0) -> None:
        """Lines are quick to count, so a file far too long is refused at once. One inside quotes may be no row."""
        lines, inside = 0, False
        with self._open() as file:
            while block := file.read(2**22):
                characters = np.frombuffer(block, np.uint8)
                ends = characters == ord("\n")
                if quoted and (inside or b'"' in block):
                    in_quotes = np.logical_xor.accumulate(characters == ord('"')) ^ inside
                    ends, inside = ends & ~in_quotes, bool(in_quotes[-1])
                lines += int(np.count_nonzero(ends))
                limits.check_shape(lines - spare, 0)

    def _open(self) -> BufferedIOBase:
        return gzip.open(self.path) if self.path.suffix.lower() == ".gz" else self.path.open("rb")


@dataclass(frozen=True, eq=False)
class Cells:
    frame: pd.DataFrame  # under their header, indexed by row number, and not yet judged
    notes: tuple[str, ...] = ()


def from_frame(frame: pd.DataFrame) -> Cells:
    """A named index, such as the ids, is a column like any other."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return Cells(numbered(frame.reset_index(named) if named else frame))


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
