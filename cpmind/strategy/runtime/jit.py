"""How the game-tree kernels are compiled and cached. Importing this loads numba, which is slow.

numba trusts its cache, and notices edits only to a kernel's own file. So here each cached file has
a checksum, and its name has a digest of all that is compiled into the kernel.
"""

import hashlib
import pickle
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile

from cpmind.errors import LimitReached
from cpmind.support import Budget

_Function = TypeVar("_Function", bound=Callable[..., Any])
_CHECKSUM_BYTES = 32
_unkept = threading.Event()  # set once some kernel could not be cached


class _Files(IndexDataCacheFile):
    """A damaged file counts as missing, and so is written anew."""

    def _dump(self, obj: Any) -> bytes:
        data: bytes = super()._dump(obj)  # type: ignore[no-untyped-call]
        return data + hashlib.sha256(data).digest()

    def _load_index(self) -> Any:
        with suppress(Exception):  # unpickling may raise anything
            with Path(self._index_path).open("rb") as file:
                pickle.load(file)  # numba's version
                _whole(file.read())
            return super()._load_index()  # type: ignore[no-untyped-call]
        return {}

    def _load_data(self, name: str) -> Any:
        return pickle.loads(_whole(Path(self._data_path(name)).read_bytes()))  # type: ignore[no-untyped-call]


def _whole(data: bytes) -> bytes:
    if hashlib.sha256(data[:-_CHECKSUM_BYTES]).digest() != data[-_CHECKSUM_BYTES:]:
        raise OSError("a file of numba's cache is damaged")
    return data


class _Cache(FunctionCache):
    """A kernel that cannot be saved, as on a full disk, still runs."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._cache_file.__class__ = _Files

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
        except OSError:
            _unkept.set()


def _digest(first: ModuleType) -> str:
    """Digest the modules of strategy/ that a module draws on, and the constants that they name."""
    modules, digest = [first], hashlib.sha256()
    for module in modules:  # it grows
        digest.update(Path(module.__file__ or "").read_bytes())
        for name, value in list(vars(module).items()):
            home = value if isinstance(value, ModuleType) else None
            home = home or sys.modules.get(getattr(value, "__module__", ""))
            if isinstance(value, int | float):
                digest.update(f"{name}={value!r}".encode())
            elif home and home.__name__.startswith("cpmind.strategy.") and home not in modules:
                modules.append(home)
    return digest.hexdigest()[:8]


def kernel(function: _Function) -> _Function:
    """Compile on first use, release the GIL, and cache on disk where that is possible."""
    njit: Any = numba.njit
    function.__qualname__ += "_" + _digest(sys.modules[function.__module__])
    compiled = njit(nogil=True, error_model="numpy")(function)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:  # there is no folder that the cache can be written to
        _unkept.set()
    return cast(_Function, compiled)


def routine(function: _Function) -> _Function:
    """Compile a part of a kernel. It may not allocate, and so counts no references."""
    jitable: Any = numba.extending.register_jitable
    return cast(_Function, jitable(error_model="numpy", _nrt=False)(function))


def shared_routine(function: _Function) -> _Function:
    """A routine that is compiled once, and not anew for each kind of caller, and may call itself.

    It must always get the same types, or its cached caller crashes. A constant is another type.
    """
    njit: Any = numba.njit
    return cast(_Function, njit(error_model="numpy", _nrt=False)(function))


@contextmanager
def compiling_within(budget: Budget) -> Iterator[None]:
    """Let a compilation in this thread show progress, and stop at the deadline."""
    install: Any = event.install_listener
    with install("numba:run_pass", _Watch(budget)):
        yield


class _Watch(event.Listener):
    def __init__(self, budget: Budget) -> None:
        self._budget, self._thread = budget, threading.get_ident()

    def on_start(self, _: object) -> None:
        if threading.get_ident() != self._thread:
            return
        when = "is needed once"
        if _unkept.is_set():
            when = "every run repeats until NUMBA_CACHE_DIR names a folder that can keep it"
        if self._budget.expired:
            raise LimitReached(
                f"the time limit was reached while the search was being compiled, which {when}: "
                "allow a minute"
            )
        self._budget.report(f"compiling the search, which {when}")

    def on_end(self, _: object) -> None:
        pass
