"""How the game-tree kernels are compiled. Importing this loads numba, which is slow."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _compiler(**options: object) -> Callable[[_Function], _Function]:
    njit: Any = numba.njit

    def compile_lazily(function: _Function) -> _Function:
        try:
            compiled = njit(cache=True, nogil=True, error_model="numpy", **options)(function)
        except RuntimeError:  # there is no folder that the cache can be written to
            compiled = njit(nogil=True, error_model="numpy", **options)(function)
        return cast(_Function, compiled)

    return compile_lazily


def kernel(function: _Function) -> _Function:
    """Compile on first use, release the GIL, and cache on disk where that is possible.

    The cache does not notice edits in other files, so kernels that call each other share a file.
    """
    return _compiler()(function)
