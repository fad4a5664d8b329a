"""Reading with a limit of size, and writing that leaves no half file and loses no other."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cpmind.errors import InputError
from cpmind.support.kinds import check_replaces, kind_of
from cpmind.support.ranges import check_type

StrPath = str | os.PathLike[str]


_DESCRIPTOR = re.compile(r"/dev/(std(in|out|err)|fd/\d+)|/proc/[\w-]+(/task/\d+)?/fd/\d+")
_MOST_LINKS = 40
_SCRATCH = ".cpmind-scratch-"


def read_bytes(path: StrPath, max_bytes: int) -> bytes:
    check_path(path)
    try:
        with Path(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    return data


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path, with the same suffix, that replaces `path` if the block ends well.

    A name such as /dev/stdout stands for a file that somebody else opened, so it is added to.
    """
    check_path(path)
    try:
        with (_appending if names_descriptor(path) else _replacing)(path) as scratch:
            yield scratch
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def check_path(path: object) -> None:
    check_type("the name of a file", path, str | os.PathLike)
    if "\0" in str(path):
        raise InputError("a file's name has no NUL")


def names_descriptor(path: StrPath) -> bool:
    link = Path(path).absolute()
    for _ in range(_MOST_LINKS):
        link = Path(os.path.realpath(link.parent), link.name)
        if _DESCRIPTOR.fullmatch(str(link)) or not os.path.islink(link):  # noqa: PTH114 (never raises)
            break
        link = link.parent / link.readlink()
    return bool(_DESCRIPTOR.fullmatch(str(link)))


@contextmanager
def _appending(path: StrPath) -> Iterator[Path]:
    import tempfile  # it is slow to load, and every command loads this module

    with tempfile.TemporaryDirectory() as folder:
        yield (scratch := Path(folder, Path(path).name))
        with Path(path).open("ab") as stream:
            stream.write(scratch.read_bytes())


@contextmanager
def _replacing(path: StrPath) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    with scratch_in(target.parent) as folder:
        yield (scratch := folder / target.name)
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            check_replaces(Path(path), kind_of(scratch))
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, and clear away those that a killed process left.

    Every writer holds a shared lock on `folder`, so whoever can lock it alone knows that none is
    at work. Where there are no locks, the scratch gets a name that nobody clears away.
    """
    import shutil
    import tempfile

    with ExitStack() as stack:
        prefix = ".cpmind-"
        with suppress(ImportError, OSError):
            import fcntl

            stack.callback(os.close, lock := os.open(folder, os.O_RDONLY))
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for left in folder.glob(f"{_SCRATCH}*"):
                    shutil.rmtree(left, ignore_errors=True)
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            prefix = _SCRATCH
        yield Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=prefix, dir=folder)))


def write_atomically(path: StrPath, data: bytes | str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(data.encode() if isinstance(data, str) else data)
