"""Where results go. That one cannot be saved is found out before the work, and not after."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cpmind.errors import InputError
from cpmind.support.files import StrPath, check_path, names_descriptor, scratch_in
from cpmind.support.kinds import CERTIFICATE, check_replaces, kind_of


def protect_inputs(inputs: Iterable[StrPath | None], outputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is an input or another output, under whatever name or link.

    None is a file that was not asked for. "-" is stdin as an input, and stdout as an output.
    """
    taken = {_identity(path): "the input" for path in inputs if path is not None}
    for path in outputs:
        if path is not None and path != "-" and (identity := _identity(path)) is not None:
            if identity in taken:
                raise InputError(f"{path} is {taken[identity]}: write to another file")
            taken[identity] = "already an output"


def _identity(path: StrPath) -> object:
    """Return what tells one file from another, or None for a stream, which loses nothing."""
    try:
        status = os.fstat(0) if path == "-" else Path(path).stat()
    except (OSError, ValueError):
        return os.path.realpath(os.fspath(path).replace("\0", ""))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def prepare_folder(path: StrPath | None) -> None:
    """Create the folder if need be, and see that a file can be made in it."""
    if path is not None:
        with _writing_to(path):
            Path(path).mkdir(parents=True, exist_ok=True)
            _try_folder(Path(path))


def prepare_file(
    path: StrPath | None, kind: str = CERTIFICATE, *, checkpoint: StrPath | None = None
) -> None:
    """See that a file of this kind can be written there, and that nothing else would be lost."""
    if path is None:
        return
    check_path(path)
    if names_descriptor(path):
        return
    if checkpoint is not None and os.path.realpath(path) == os.path.realpath(checkpoint):
        raise InputError(f"{path} cannot be both the certificate and the checkpoint")
    with _writing_to(path):
        if Path(path).exists() and not Path(path).is_file():
            raise InputError(f"cannot write to {path}: it is not a regular file")
        check_replaces(Path(path), kind)
        _try_folder(Path(path).parent)


def _try_folder(folder: Path) -> None:
    with scratch_in(folder):
        pass


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move to `folder` if the block ends well."""
    with _writing_to(folder), scratch_in(folder) as scratch:
        yield scratch
        # A claim sorts before its proof and its parts, and must never stand without them.
        files = sorted(scratch.iterdir(), reverse=True)
        for file in files:
            check_replaces(folder / file.name, kind_of(file))
        for file in files:
            file.replace(folder / file.name)


@contextmanager
def _writing_to(path: StrPath) -> Iterator[None]:
    check_path(path)
    if not os.fspath(path):
        raise InputError("the name of a file or folder to write to is empty")
    try:
        yield
    except FileExistsError as error:
        raise InputError(f"cannot write to {path}: it is not a folder") from error
    except OSError as error:
        raise InputError(f"cannot write to {path}: {error.strerror}") from error
