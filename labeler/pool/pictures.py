"""Cells that name image files, and the one folder that those may be read from."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from labeler.errors import InputError
from labeler.printable import listing, quoted

if TYPE_CHECKING:
    from labeler.tables.table import Table

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
_SAMPLE_ROWS = 200


class NoPicture(InputError):
    """Its message never holds the file's name, which may give away the answer or the group."""


def picture_folder(folder: str) -> str:
    """Absolute, since annotators run their commands from anywhere."""
    if not folder.strip() or not (path := Path(folder).expanduser()).is_dir():
        raise InputError(f"--pictures {quoted(folder)} is not a folder. Name the one that holds the image files.")
    return str(path.resolve())


def picture_path(folder: str, cell: str) -> Path:
    """The file that a cell names, if it lies in the folder once every link is followed."""
    if "://" in cell:
        raise NoPicture("It is a URL, and none is fetched.")
    path = Path(os.path.normpath(Path(folder, cell.strip().replace("\\", "/"))))
    try:
        # The first test touches no file, so a name that leads out is not even looked up.
        is_inside = path.is_relative_to(folder) and (path := path.resolve()).is_relative_to(Path(folder).resolve())
        if is_inside and path.is_file():
            return path
    except (OSError, ValueError, RuntimeError):  # a closed folder, an impossible name, or a loop of links
        raise NoPicture("Its file cannot be reached.") from None
    raise NoPicture("Its file is missing." if is_inside else "Its file is outside the pictures' folder.")


def picture_fields(folder: str, fields: Mapping[str, str]) -> list[str]:
    """Those of a row's columns that name a picture. Beside one, a sentence that ends in a file's name stays text."""
    named = [name for name, cell in fields.items() if _names_picture(cell)]
    return [name for name in named if len(named) == 1 or " " not in fields[name] or _is_there(folder, fields[name])]


def picture_columns(table: Table, folder: str, columns: Sequence[str]) -> list[str]:
    """Those of these columns that name image files in the folder. There must be one."""
    samples = {name: _sample(table, name) for name in columns}
    named = [name for name, cells in samples.items() if sum(map(_names_picture, cells)) > len(cells) / 2]
    if not named:
        raise InputError(
            f"--pictures needs a shown column of image files, and there is none among {listing(columns)}.\n"
            f"Its cells end in {', '.join(_SUFFIXES)}. Name it with --show COL."
        )
    if found := [name for name in named if any(_is_there(folder, cell) for cell in samples[name])]:
        return found
    raise InputError(
        f"The files in {quoted(named[0])}, such as {quoted(samples[named[0]][0])}, are not in {folder}.\n"
        "Give --pictures the folder that those names start from. No URL is fetched, and no link out of it is followed."
    )


def _sample(table: Table, column: str) -> list[str]:
    cells = table.cells[column].dropna()
    cells = cells[cells != ""]
    return cells.iloc[:: len(cells) // _SAMPLE_ROWS + 1].tolist()


def _names_picture(cell: str) -> bool:
    name = cell.partition("?")[0] if "://" in cell else cell
    return name.strip().lower().endswith(_SUFFIXES) and "\n" not in cell.strip()


def _is_there(folder: str, cell: str) -> bool:
    try:
        picture_path(folder, cell)
    except NoPicture:
        return False
    return True
