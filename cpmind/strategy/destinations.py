"""Finding out that a result cannot be saved before the work starts, and not after."""

import tempfile
from pathlib import Path

from cpmind.errors import InputError
from cpmind.files import StrPath


def prepare_folder(path: StrPath | None) -> None:
    """Create the folder if need be, and see that a file can be made in it."""
    if path is not None:
        _probe(Path(path), path, create=True)


def prepare_file(path: StrPath | None) -> None:
    if path is None:
        return
    if Path(path).exists() and not Path(path).is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    _probe(Path(path).parent, path, create=False)


def _probe(folder: Path, named: StrPath, *, create: bool) -> None:
    try:
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except FileExistsError as error:
        raise InputError(f"cannot write to {named}: it is not a folder") from error
    except OSError as error:
        raise InputError(f"cannot write to {named}: {error.strerror}") from error
