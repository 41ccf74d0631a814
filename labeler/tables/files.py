"""Files are written whole or not at all, over nobody's work, and for no more readers than their sources have."""

import filecmp
import hashlib
import os
import secrets
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from labeler.errors import InputError, NotSaved

_SECOND = 10**9  # in nanoseconds
_TICK = 100  # nanoseconds: the finest time that Windows keeps


@contextmanager
def whole_file(
    path: Path, *, replace: bool = True, overwrite: bool = False, sources: Iterable[Path] = ()
) -> Iterator[Path]:
    """Yield an empty draft beside `path`, which takes its place if the block ends well.

    With `replace`, it may take the place of a file that holds nobody's work, and with `overwrite` too, of any.
    Without, it takes only a free name, and no later call replaces it unasked.
    """
    draft = path.parent / f".fairlabel-{secrets.token_hex(6)}.part"
    try:
        _create(draft, [source for source in (*sources, path) if source.exists()])
        yield draft
        if replace:
            if not overwrite and os.path.lexists(path) and not _is_expendable(path, draft):
                raise InputError(
                    f"{path} already exists and may hold somebody's work, so it is left as it is.\n"
                    "Choose another name, or replace it with --overwrite."
                )
            _seal(draft)
        _flush(draft, os.O_RDWR)
        if not replace:
            path.touch(exist_ok=False)  # of two processes that race for the name, one gets it
        draft.replace(path)
        with suppress(OSError):  # Windows and some network drives cannot flush a folder
            _flush(path.parent, os.O_RDONLY)
    except FileExistsError:
        raise already_exists(path) from None
    except OSError as error:
        raise NotSaved(f"Cannot write {path}: {error.strerror or error}. Check the folder and the disk.") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def already_exists(path: Path) -> InputError:
    return InputError(f"{path} already exists, and is left as it is. Choose another name.")


def files_of(table: object) -> list[Path]:
    """What a table was read from: a file, a folder and its parts, or nothing for a DataFrame."""
    if not isinstance(table, str | Path):
        return []
    path = Path(table).expanduser()
    return [path, *path.rglob("[!._]*")]


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _create(draft: Path, sources: list[Path]) -> None:
    """An empty file with the usual permissions, less those of anyone who cannot read every source."""
    draft.touch(exist_ok=False)  # only to learn the mode and the group that the umask and the folder give
    usual = draft.stat()
    draft.unlink()
    mode = stat.S_IMODE(usual.st_mode)
    sources = [source.resolve() for source in sources]
    for source in sources:
        mode &= _let_in(source, usual.st_gid, stat.S_IRGRP, stat.S_IROTH)
    # A closed folder keeps its files private too, and the new file may be going outside it.
    for folder in {folder for source in sources for folder in source.parents} - set(draft.resolve().parents):
        mode &= _let_in(folder, usual.st_gid, stat.S_IXGRP, stat.S_IXOTH)
    draft.touch(mode, exist_ok=False)


def _let_in(path: Path, group: int, group_bit: int, others_bit: int) -> int:
    """The permissions that a file of `group` may have, if it is to be open only to those whom `path` lets in."""
    found = path.stat()
    if found.st_mode & group_bit and found.st_mode & others_bit:
        return stat.S_IRWXU | stat.S_IRWXG | stat.S_IRWXO
    if found.st_mode & group_bit and found.st_gid == group:
        return stat.S_IRWXU | stat.S_IRWXG
    return stat.S_IRWXU


def _flush(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where fsync stops at the drive's cache
            import fcntl

            with suppress(OSError):  # a network drive has no such cache to flush
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def _is_expendable(path: Path, draft: Path) -> bool:
    """Whether it is empty, is our own output as we left it, or is what would be written anyway."""
    if not path.is_file():
        return False
    found = path.stat()
    is_sealed = found.st_mtime_ns % _SECOND == _checksum(path)
    return found.st_size == 0 or is_sealed or filecmp.cmp(path, draft, shallow=False)


def _seal(path: Path) -> None:
    """Put a checksum of the file in the fraction of a second of its modification time, which any save then spoils.

    CSV has no room for a mark inside it, and the audit may be read-only or made anew on each run.
    """
    now = time.time_ns()
    with suppress(PermissionError):  # on a drive that keeps its own times, the next run asks for --overwrite
        os.utime(path, ns=(now, now - (now - _checksum(path)) % _SECOND))


def _checksum(path: Path) -> int:
    return int(file_sha256(path), 16) % (_SECOND // _TICK) * _TICK
