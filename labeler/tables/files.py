"""Files are written whole or not at all."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from labeler.errors import InputError, NotSaved


@contextmanager
def whole_file(path: Path, *, replace: bool = True) -> Iterator[Path]:
    """Yield an empty draft beside `path`, which takes its place if the block ends well."""
    draft = path.parent / f".fairlabel-{secrets.token_hex(6)}.part"
    try:
        draft.touch(exist_ok=False)
        if replace and path.is_file():
            draft.chmod(path.stat().st_mode)  # a private file stays private
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if not replace:
            path.touch(exist_ok=False)  # of two processes that race for the name, one gets it
        draft.replace(path)
    except FileExistsError:
        raise already_exists(path) from None
    except OSError as error:
        raise NotSaved(f"Cannot write {path}: {error.strerror or error}. Check the folder and the disk.") from error
    finally:
        if draft.exists():
            draft.unlink()


def already_exists(path: Path) -> InputError:
    return InputError(f"{path} already exists, and is left as it is. Choose another name.")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
