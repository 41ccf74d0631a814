"""A row's pictures, beside its text or over the whole window.

Import this before an app starts: `textual_image` asks the terminal what it can draw, and Textual would take the reply.
"""

import logging
import warnings
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.screen import ModalScreen
from textual.widgets import Footer

from labeler.errors import InputError
from labeler.pool.pictures import NoPicture, picture_path

# It logs a traceback for each question that the terminal does not answer.
logging.getLogger("textual_image").addHandler(logging.NullHandler())
try:
    from PIL import Image, ImageOps
    from textual_image.widget import Image as ImageWidget
except ImportError:
    raise InputError("This audit shows pictures, which need an extra: pip install 'fairlabel[pictures]'") from None

MOST_PIXELS = 50_000_000
# Pillow reads more, some of them by running other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
# The longest side that is kept, in pixels: beside the text, and over the whole window.
_SMALL, _LARGE = 640, 4096
_MOST_ZOOM = 16


def read_picture(folder: str, cell: str, side: int = _SMALL) -> Image.Image:
    """Upright, on white, and at most `side` pixels each way."""
    path, too_large = picture_path(folder, cell), NoPicture(f"It has over {MOST_PIXELS:,} pixels.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as file:
            if file.width * file.height > MOST_PIXELS:  # known from the header, before any is decoded
                raise too_large
            file.draft(None, (side // 2, side // 2))
            picture = ImageOps.exif_transpose(file)
        if picture.mode.startswith("I;16"):  # as scans are; a plain conversion would turn nearly all of it white
            picture = picture.convert("I").point(lambda value: value / 256)
        picture = picture.convert("RGBA")
        picture.thumbnail((side, side))
    except NoPicture:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except PermissionError:
        raise NoPicture("You may not read its file.") from None
    except Exception as error:  # each decoder fails in its own way
        raise NoPicture("Its file is broken, or is no picture.") from error
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


class Pictures(Horizontal):
    """Side by side, each as large as fits."""

    def __init__(self, most: int) -> None:
        self._views = [ImageWidget(classes="picture") for _ in range(most)]
        for view in self._views:
            view.auto_links = False  # looking for links in each cell is a sixth of the time to draw
        self._frames = [Container(view) for view in self._views]
        super().__init__(*self._frames)

    def show(self, pictures: Sequence[Image.Image]) -> None:
        self.display = bool(pictures)
        for at, (frame, view) in enumerate(zip(self._frames, self._views, strict=True)):
            frame.display = at < len(pictures)
            view.image = pictures[at] if frame.display else None


class PictureScreen(ModalScreen[None]):
    """A terminal has few pixels, so small print needs the zoom."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("plus,equals_sign,space", "zoom(2)", "Zoom in"),
        Binding("minus", "zoom(0.5)", "Out"),
        Binding("right", "move(1, 0)", "Move", key_display="←↑↓→"),
        Binding("left", "move(-1, 0)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("p,ctrl+p", "next", "Next"),
        Binding("escape,q,enter", "dismiss", "Back"),
    ]

    def __init__(self, folder: str, cells: Sequence[str]) -> None:
        super().__init__()
        self._left = [read_picture(folder, cell, _LARGE) for cell in cells]  # the first is in view
        self._view = Pictures(1)
        self._zoom, self._middle = 1.0, (0.5, 0.5)  # as shares of the picture's width and height

    def compose(self) -> ComposeResult:
        yield self._view
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.action_move(0, 0)

    def action_next(self) -> None:
        """After the last picture comes the row again."""
        if len(self._left) == 1:
            self.dismiss()
        else:
            self._left, self._zoom = self._left[1:], 1
            self.action_move(0, 0)

    def action_zoom(self, factor: float) -> None:
        self._zoom = min(max(self._zoom * factor, 1), _MOST_ZOOM)
        self.action_move(0, 0)

    def action_move(self, right: int, down: int) -> None:
        """By half of what is in view."""
        picture, half = self._left[0], 0.5 / self._zoom
        x, y = (
            min(max(at + step * half, half), 1 - half) for at, step in zip(self._middle, (right, down), strict=True)
        )
        self._middle, (width, height) = (x, y), picture.size
        left, top = int((x - half) * width), int((y - half) * height)
        box = left, top, left + max(int(2 * half * width), 1), top + max(int(2 * half * height), 1)
        self._view.show([picture.crop(box)])
