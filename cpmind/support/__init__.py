"""Plumbing that any layer may use. It knows nothing about the game."""

from cpmind.support.budget import LIMITS, Budget, ProgressCallback, limit_words
from cpmind.support.files import StrPath
from cpmind.support.ranges import check_range, check_type
from cpmind.support.words import counted, quoted

__all__ = [
    "LIMITS",
    "Budget",
    "ProgressCallback",
    "StrPath",
    "check_range",
    "check_type",
    "counted",
    "limit_words",
    "quoted",
]
