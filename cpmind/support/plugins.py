"""What a command line names: code of the user's own as module:name, and engines with settings."""

import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cpmind.errors import InputError
from cpmind.support.words import error_words, quoted

ENGINES = ("auto", "cpsat", "sat", "enum")
_YES_NO = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_KINDS = {bool: "yes or no", int: "a whole number", float: "a number"}
_NAME = re.compile(r"(?!\d)\w+(\.\w+)*:(?!\d)\w+(\.\w+)*")


def names_function(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def split_engine(text: str, built_in: Sequence[str]) -> tuple[str, dict[str, str]]:
    """Return the name and the settings of NAME:setting=value:..., or of module:name:..."""
    name, *pairs = map(str.strip, text.split(":"))
    if name not in built_in and not (pairs and names_function(name := f"{name}:{pairs.pop(0)}")):
        known = ", ".join(built_in)
        raise InputError(f"an engine is one of {known}, or module:name, not {quoted(text)}")
    parts = (pair.partition("=") for pair in pairs)
    settings = {key.strip(): value.strip() for key, _, value in parts}
    if len(settings) < len(pairs) or not all([*settings, *settings.values()]):
        raise InputError(f"write each setting of {quoted(text)} once, as in sat:redundant=no")
    return name, settings


def setting_value(name: str, text: str, default: object = None) -> Any:
    """Read a number, yes or no, or else text. If a `default` is one of these, read its like."""
    for kind in [type(default)] if type(default) in (*_KINDS, str) else [int, float, bool, str]:
        with suppress(ValueError, KeyError):
            return ({"1": True, "0": False} | _YES_NO)[text.lower()] if kind is bool else kind(text)
    raise InputError(f"{name} must be {_KINDS[type(default)]}, not {quoted(text)}")


def load_named(name: str) -> Any:
    """Import it, from the current folder too. That runs its code, so no file may give the name."""
    import pkgutil

    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        return pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:  # whatever the module raises as it loads
        hint = f"; name the module, as in {name.replace('.py:', ':')}" * (".py:" in name)
        raise InputError(f"cannot load {name}: {error_words(error)}{hint}") from error


def load_function(name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = load_named(name)
    if not callable(function):
        raise InputError(f"{name} is not a function")
    return function
