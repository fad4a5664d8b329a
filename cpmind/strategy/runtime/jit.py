"""How the game-tree kernels are compiled. Importing this loads numba, which is slow."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache

from cpmind.errors import LimitReached
from cpmind.support import Budget

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Cache(FunctionCache):
    """A kernel that cannot be saved, as on a full disk, still runs."""

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def _compiler(**options: object) -> Callable[[_Function], _Function]:
    njit: Any = numba.njit

    def compile_lazily(function: _Function) -> _Function:
        # numba names a cache file after the function, and notices edits to its own file only.
        function.__qualname__ += "_" + _digest(Path(function.__code__.co_filename).parent)
        compiled = njit(nogil=True, error_model="numpy", **options)(function)
        with suppress(RuntimeError):  # there is no folder that the cache can be written to
            compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
        return cast(_Function, compiled)

    return compile_lazily


@cache
def _digest(folder: Path) -> str:
    """Return a digest of the modules that hold compiled code, in a folder and in this one."""
    sources = (
        path.read_bytes()
        for each in (Path(__file__).parent, folder)
        for path in sorted(each.glob("*.py"))
    )
    compiled = b"".join(source for source in sources if b"cpmind.strategy.runtime.jit" in source)
    return hashlib.sha256(compiled).hexdigest()[:8]


def kernel(function: _Function) -> _Function:
    """Compile on first use, release the GIL, and cache on disk where that is possible.

    Kernels that call each other share a folder, so that an edit to one renews the others' cache.
    """
    return _compiler()(function)


def routine(function: _Function) -> _Function:
    """Compile a part of a kernel. It may not allocate, and so counts no references."""
    jitable: Any = numba.extending.register_jitable
    return cast(_Function, jitable(error_model="numpy", _nrt=False)(function))


def recursive_routine(function: _Function) -> _Function:
    """A routine that calls itself, always with the same types, or its cached caller crashes."""
    njit: Any = numba.njit
    return cast(_Function, njit(error_model="numpy", _nrt=False)(function))


shared_routine = recursive_routine
"""A plain routine is compiled anew for each kind of caller, and this one once. It takes no constant
as an argument, which would count as another type."""


def intrinsic(typer: Callable[..., Any]) -> Callable[..., Any]:
    """Define an operation in LLVM's own terms. `typer` returns its signature and its code."""
    return cast(Callable[..., Any], numba.extending.intrinsic(typer))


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
        if self._budget.expired:
            raise LimitReached(
                "the time limit was reached while the search was being compiled, "
                "which is needed once: allow the first run a minute"
            )
        self._budget.report("compiling the search, which is needed once")

    def on_end(self, _: object) -> None:
        pass
