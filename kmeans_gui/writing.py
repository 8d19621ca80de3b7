"""The one way a file is written: whole or not at all, and never over its own input."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]


@contextmanager
def atomic(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error.

    A file that is replaced keeps its permissions, and a link stays a link to the new content.
    """
    with _explained(path), _beside(path) as (file, draft, target):
        yield file
        file.close()
        # Opened afresh, because some libraries close the file that they are given.
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> None:
    """Raise a ValueError now if writing to `path` would fail, or would destroy an input."""
    for source in inputs:
        if is_same_file(path, source):
            raise ValueError(
                f"Cannot write {path}: it is also an input, which would be lost. "
                "Choose another name."
            )
    with _explained(path), _beside(path):
        pass


def is_same_file(one: PathLike, other: PathLike) -> bool:
    """Whether two paths, which need not exist, lead to one file by any spelling or link."""
    try:
        return Path(one).samefile(other)
    except OSError:
        first, second = (os.path.normcase(os.path.realpath(path)) for path in (one, other))
        return first == second


@contextmanager
def _beside(path: PathLike) -> Iterator[tuple[BinaryIO, Path, Path]]:
    """An open draft in the target's own folder, where renaming is atomic; its path; the target."""
    target = Path(os.path.realpath(path))
    mode = _mode_to_keep(path, target)
    draft = target.with_name(f".kmeans-{os.urandom(6).hex()}.part")
    file = draft.open("xb")
    try:
        if mode is not None:
            with suppress(OSError):  # Some file systems have no permissions.
                draft.chmod(mode)
        yield file, draft, target
    finally:
        with suppress(OSError):  # On a full disk, closing fails as the writing did.
            file.close()
        draft.unlink(missing_ok=True)


def _mode_to_keep(path: PathLike, target: Path) -> int | None:
    if not os.fspath(path):
        raise ValueError("The name of the file to write is empty. Give a file name.")
    if os.fspath(path).endswith(("/", os.sep)) or target.is_dir():
        raise ValueError(f"Cannot write {path}: it is a folder. Give a file name.")
    if not target.parent.is_dir():
        raise ValueError(
            f"Cannot write {path}: there is no folder {target.parent}. Create it first."
        )
    try:
        mode = Path(path).stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise ValueError(f"Cannot write {path}: it is a device or a pipe. Give a file name.")
    if not os.access(target, os.W_OK):
        raise ValueError(f"Cannot write {path}: it is read-only. Choose another name.")
    return stat.S_IMODE(mode)


@contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (os error")[0].rstrip(".")
        raise ValueError(
            f"Cannot write {path}: {cause[:1].lower()}{cause[1:]}. Nothing was changed. "
            "Put that right, or choose another place."
        ) from error
