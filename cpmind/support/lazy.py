"""numpy, loaded at its first use, so that `--help` and reading a board do without it."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["np"]

if TYPE_CHECKING:
    import numpy as np
else:

    class _Numpy:
        def __getattr__(self, name: str) -> object:
            return vars(self).setdefault(name, getattr(import_module("numpy"), name))

    np = _Numpy()
