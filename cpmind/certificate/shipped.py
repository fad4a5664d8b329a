"""The certificates that come with cpmind, and the names that certificate files are given."""

import difflib
import os
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from cpmind.certificate.follow import depth_under
from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.errors import InputError
from cpmind.files import StrPath
from cpmind.game import Ending, Feedback, Game

FOLDER = Path(__file__).parent.parent / "data"
_NAME = re.compile(r"(?:mm|ab)-\d[\w-]*")
_STRATEGY = re.compile(rf"-({'|'.join(Ending)})-at-most-(\d+)\.cert")


def file_name(certificate: Certificate) -> str:
    """Return a name such as `mm-4-6-lies-1-certain-at-most-7.cert`."""
    ending = "static" if isinstance(certificate.evidence, StaticStrategy) else certificate.ending
    return f"{game_stem(certificate.game)}-{ending}-{certificate.claim}-{certificate.depth}.cert"


def shipped_paths() -> list[Path]:
    return sorted(FOLDER.glob("*.cert"))


def locate(path: StrPath) -> StrPath:
    """Return `path`; or, if there is no such file, the shipped certificate of that name."""
    name = os.fspath(path).removesuffix(".cert")
    if os.path.lexists(path) or not _NAME.fullmatch(name):
        return path
    shipped = {file.stem: file for file in shipped_paths()}
    if name not in shipped:
        near = difflib.get_close_matches(name, shipped, 1, 0.5)
        hint = f": did you mean {near[0]}?" if near else ""
        raise InputError(f"{path} is neither a file nor a shipped certificate{hint}")
    return shipped[name]


def shipped_strategy(game: Game, ending: Ending = Ending.CERTAIN) -> Certificate | None:
    """Return the shortest shipped strategy that serves under `ending`, in the symbols of `game`.

    It keeps its own ending and depth: give `ending` to `Cursor.start` too.
    """
    choices = []
    for path in FOLDER.glob(f"{game_stem(game)}-*.cert"):
        if match := _STRATEGY.fullmatch(path.name, len(game_stem(game))):
            depth = depth_under(ending, Ending(match[1]), int(match[2]), game.lies)
            if depth is not None:
                choices.append((depth, match[1] != ending, path))
    return replace(_read(min(choices)[-1]), game=game) if choices else None


def game_stem(game: Game) -> str:
    """Return how the name of a file about `game` starts."""
    black = "-black" if game.feedback is Feedback.BLACK else ""
    family = "mm" if game.repeats else "ab"
    return f"{family}-{game.pegs}-{len(game.symbols)}{black}-lies-{game.lies}"


@lru_cache(maxsize=8)
def _read(path: Path) -> Certificate:
    from cpmind.certificate.file import read_certificate  # which imports `locate`

    return read_certificate(path)
