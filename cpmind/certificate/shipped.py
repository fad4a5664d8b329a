"""The certificates that come with cpmind, and the names that certificate files are given."""

import difflib
import hashlib
import json
import os
import re
import zlib
from pathlib import Path

from cpmind.certificate.header import board_json
from cpmind.certificate.model import Certificate
from cpmind.errors import InputError
from cpmind.rules import Board, Feedback, Game
from cpmind.rules.game import game_to_json
from cpmind.rules.tabulated import answers_digest
from cpmind.support import StrPath
from cpmind.support.files import check_path

FOLDER = Path(__file__).parent.parent / "data"
_NAME = re.compile(r"(?:mm|ab)-\d[\w-]*")


def file_name(certificate: Certificate) -> str:
    """Return a name such as `mm-4-6-lies-1-certain-at-most-7.cert`."""
    ending = "static" if certificate.static else certificate.ending
    return f"{board_stem(certificate.start)}-{ending}-{certificate.claim}-{certificate.depth}.cert"


def shipped_paths() -> list[Path]:
    return sorted(FOLDER.glob("*.cert"))


def locate(path: StrPath) -> StrPath:
    """Return `path`; or, if there is no such file, the shipped certificate of that name."""
    check_path(path)
    name = os.fspath(path).removesuffix(".cert")
    if os.path.lexists(path) or not _NAME.fullmatch(name):
        return path
    shipped = {file.stem: file for file in shipped_paths()}
    if name not in shipped:
        near = difflib.get_close_matches(name, shipped, 1, 0.5)
        hint = f": did you mean {near[0]}?" if near else ""
        raise InputError(f"{path} is neither a file nor a shipped certificate{hint}")
    return shipped[name]


def game_stem(game: Game) -> str:
    """Return how the name of a file about `game` starts."""
    if not game.scoring.built_in:
        return f"own-{game.size}-{game.guess_count}-{answers_digest(game)[:12]}-lies-{game.lies}"
    usual = game.feedback is Feedback.BLACK_WHITE
    variant = "" if usual else f"-{game.feedback}"
    if game.has_lists or not game.liar.plain:  # so that no two such games share a name
        variant += f"-{zlib.crc32(json.dumps(game_to_json(game.with_lies(0))).encode()):08x}"
    family = "mm" if game.repeats else "ab"
    return f"{family}-{game.pegs}-{len(game.symbols)}{variant}-lies-{game.lies}"


def board_stem(board: Board) -> str:
    """Return how the name of a file about a board starts: its game's, and a digest of the rest."""
    stem = game_stem(board.game)
    return stem if board.blank else f"{stem}-board-{board_digest(board)}"


def board_digest(board: Board) -> str:
    text = json.dumps([board.game.symbols, board_json(board)])
    return hashlib.sha256(text.encode()).hexdigest()[:10]
