"""A function of the user's own, named on the command line as module:function."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cpmind.errors import InputError

_NAME = re.compile(r"(?!\d)\w+(\.\w+)*:(?!\d)\w+(\.\w+)*")


def names_function(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def load_named(name: str) -> Any:
    """Import it, from the current folder too. That runs its code, so no file may give the name."""
    import pkgutil

    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return pkgutil.resolve_name(name)
    except Exception as error:  # whatever the module raises as it loads
        raise InputError(f"cannot load {name}: {type(error).__name__}: {error}") from error


def load_function(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = load_named(name)
    if not callable(function):
        raise InputError(f"{name} is not a function")
    return function
