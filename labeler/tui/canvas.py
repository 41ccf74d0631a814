"""Marks on character cells. A cell holds one character, so a line that crosses an area takes its color as ground."""

from itertools import groupby

import numpy as np
from rich.text import Text

from labeler.stats.arrays import Floats

COLORS = {"bc": "#6fd6f5", "bb": "#ffab5e", "observed": "#f0f0f0", "target": "#ff8080", "guide": "#9aa4ab"}
AREA_COLOR = "#1d6a86"
_EIGHTHS = " ▁▂▃▄▅▆▇█"
# The bit of each of a braille character's dots: [from the bottom, from the left].
_DOTS = np.array([[0x40, 0x80], [0x04, 0x20], [0x02, 0x10], [0x01, 0x08]])
_NO_DOTS = 0x2800


class Canvas:
    """Places are in cells, from the bottom left corner."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells = [[(" ", "")] * width for _ in range(height)]  # a character and its style
        self._filled: set[tuple[int, int]] = set()  # the cells that lie mostly in an area

    def area(self, x: Floats, base: Floats, top: Floats) -> None:
        for column in range(max(int(x[0]), 0), min(int(x[-1]) + 1, self.width)):
            low, high = (float(np.interp(column + 0.5, x, y)) for y in (base, top))
            for line in range(max(int(low), 0), min(int(high) + 1, self.height)):
                start, end = (round(8 * min(max(y - line, 0), 1)) for y in (low, high))
                if end - start >= 4:
                    self._filled.add((column, line))
                if end - start == 8:  # the ground too, since some fonts leave a seam between blocks
                    self._cells[line][column] = _EIGHTHS[8], f"{AREA_COLOR} on {AREA_COLOR}"
                elif start <= 8 - end:
                    self._cells[line][column] = _EIGHTHS[end], AREA_COLOR
                elif start < 8:  # there are no blocks that hang from the top
                    self._cells[line][column] = _EIGHTHS[start], f"{AREA_COLOR} reverse"

    def line(self, x: Floats, y: Floats, color: str) -> None:
        """In braille, which has two dots across and four up."""
        x, y = 2 * x, 4 * y
        along = np.concatenate([[0], np.cumsum(np.maximum(np.abs(np.diff(x)), np.abs(np.diff(y))))])
        stops = np.linspace(0, along[-1], int(along[-1]) + 2)
        dots: dict[tuple[int, int], int] = {}
        for across, up in zip(
            *(np.floor(np.interp(stops, along, each)).astype(int).tolist() for each in (x, y)), strict=True
        ):
            cell = across // 2, up // 4
            dots[cell] = dots.get(cell, _NO_DOTS) | int(_DOTS[up % 4, across % 2])
        for (column, line), code in dots.items():
            self.put(column, line, chr(code), color)

    def put(self, column: int, line: int, character: str, color: str) -> None:
        if 0 <= column < self.width and 0 <= line < self.height:
            self._cells[line][column] = (
                character,
                f"{color} on {AREA_COLOR}" if (column, line) in self._filled else color,
            )

    def text(self, line: int) -> Text:
        runs = groupby(self._cells[line], key=lambda cell: cell[1])
        return Text.assemble(*(("".join(character for character, _ in cells), style) for style, cells in runs))
