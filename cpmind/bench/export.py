"""The instances of a sweep as files, for other solvers."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from cpmind.bench.boards import board_of, secret_of
from cpmind.bench.instances import Instance, Job, digest_of
from cpmind.codes import export
from cpmind.model.settings import EngineChoice, engine_choice
from cpmind.support import Budget, StrPath
from cpmind.support.files import write_atomically
from cpmind.text.plain import format_board

_MODELS = {
    "dimacs": ("sat", "cnf", export.dimacs_text),
    "wcnf": ("sat", "wcnf", export.wcnf_text),
    "cpsat": ("cpsat", "pbtxt", export.cpsat_text),
}


def export_instance(
    instance: Instance, folder: StrPath, kinds: Sequence[str], engines: Sequence[EngineChoice]
) -> None:
    """Write its board, and each kind of model by each engine that makes it, or by the default."""
    name = _file_name(str(instance), json.dumps(instance.to_json()))

    def write(suffix: str, text: str) -> None:
        write_atomically(Path(folder, f"{name}.{suffix}"), text)

    board = board_of(instance)
    secret = f"# secret: {board.game.text(secret_of(instance))}\n"
    write("txt", format_board(board) + (secret if instance.task is Job.GAME else ""))
    if not instance.task.has_board:
        return
    if "minizinc" in kinds:
        write("mzn", export.minizinc_text(board, Budget(), whole=True))
    for engine, suffix, text_of in (_MODELS[kind] for kind in kinds if kind in _MODELS):
        for choice in [it for it in engines if it.engine == engine] or [engine_choice(engine)]:
            variant = "" if (label := str(choice)) == engine else f"{_file_name(label, label)}."
            write(variant + suffix, text_of(board, Budget(), choice))


def _file_name(words: str, identity: str) -> str:
    """The digest keeps apart two that differ in what the name leaves out."""
    return "-".join([*re.findall(r"[A-Za-z0-9]+", words[:90]), digest_of(identity)[:8]])
