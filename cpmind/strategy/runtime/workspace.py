"""What a worker needs before it can run a task: the set-up, and one record for the kernels.

A kernel takes one record of arrays, so that a call passes one pointer. Its fields are declared as
the annotations of a class, which a type checker reads too.
"""

import mmap
from dataclasses import dataclass
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np

from cpmind.rules import Game
from cpmind.rules.feedback.scoring import Array


@dataclass(frozen=True)
class SearchSetup:
    """What all the tasks of a search share. The ending is `hit`, or else `identify`.

    A least total also tells `certain` from `hit`, where a guess need not single itself out.
    """

    game: Game
    hit: bool
    without: frozenset[str]
    memory: int  # MB for each worker
    candidates_only: bool = False
    certain: bool = False

    def uses(self, technique: str) -> bool:
        return technique not in self.without


def new_record(fields: type, beyond: int = 0) -> Array:
    """Return an array of one record, with so many bytes `beyond` it for its last fields to use.

    Most of its pages are never touched, and take no memory. numpy would ask for huge pages, and
    clearing those takes longer than a small search.
    """
    pages = mmap.mmap(-1, _type_of(fields).itemsize + beyond, access=mmap.ACCESS_COPY)
    return np.frombuffer(pages, _type_of(fields), count=1)


@cache
def _type_of(hint: Any) -> np.dtype[Any]:
    if hint is int:
        return np.dtype(np.int64)
    if array := get_args(hint)[1:]:
        return np.dtype(array)
    fields = get_type_hints(hint, include_extras=True)
    record = np.dtype([(name, _type_of(field)) for name, field in fields.items()], align=True)
    return np.dtype((np.record, record))
