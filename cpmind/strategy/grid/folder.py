"""What a table keeps between runs: certificates, and a record of each cell.

A record says how long the cell was tried, and holds a lower bound that has no certificate. It is
written last, so whatever it speaks of is there.
"""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cpmind.certificate.file import MAX_BYTES, read_certificate, write_certificate
from cpmind.certificate.graph import check_fits
from cpmind.certificate.model import Certificate
from cpmind.certificate.shipped import game_stem, shipped_paths
from cpmind.errors import InputError
from cpmind.rules.game import Game, game_to_json
from cpmind.rules.tabulated import same_game
from cpmind.strategy.grid.cell import Cell, CellAnswer, CellRecord
from cpmind.strategy.narrowing import Bounds
from cpmind.support import StrPath
from cpmind.support.destinations import prepare_folder
from cpmind.support.files import read_bytes, write_atomically

KIND, VERSION = "cpmind-cell", 1
_MAX_RECORD_BYTES = 100_000


class CellFolder:
    """With no path it keeps nothing, and has just the shipped certificates."""

    def __init__(self, path: StrPath | None) -> None:
        prepare_folder(path)
        self._path = None if path is None else Path(path)
        self._files = [*(sorted(self._path.glob("*.cert")) if self._path else ()), *shipped_paths()]
        self.warnings: list[str] = []

    def load(self, cell: Cell) -> Cell:
        """Return the cell with what is stored of it. A damaged file only costs its work again."""
        if not cell.game.scoring.built_in and not (self._path and _has_certificates(cell.game)):
            return cell  # naming its files takes all of its answers
        stem, stored = f"{game_stem(cell.game)}-", {}
        for path in self._files:
            if path.name.startswith(stem) and ("-total-" in path.name) == cell.options.average:
                try:
                    certificate = read_certificate(path)
                except InputError as error:
                    self.warnings.append(f"{path} is passed over: {error}")
                    continue
                if same_game(certificate.game, cell.game) and certificate.board is None:
                    stored[path] = replace(certificate, game=cell.game)
        return replace(cell, stored=stored, record=self._read_record(cell))

    def save(self, answer: CellAnswer) -> Bounds:
        """Return the answer's bounds, with the paths of their certificates."""
        if self._path is None:
            return answer.bounds
        cell, best, paths = answer.cell, answer.bounds, []
        for certificate in best.held:
            paths.append(self._path / best.file_name(certificate))
            _keep(certificate, paths[-1], cell)
        if answer.seconds is not None:
            fields = self._subject(cell) | {
                "lower": best.lower,
                "upper": best.upper,
                "lower_certified": best.lower_certificate is not None,
                "seconds": answer.seconds,
                "reason": best.reason,
            }
            write_atomically(self._record_path(cell), json.dumps(fields) + "\n")
        return replace(best, certificates=tuple(paths))

    def _record_path(self, cell: Cell) -> Path:
        assert self._path is not None
        _, ending, static, _, average = cell.subject
        kind = "static" if static else f"{ending}{'-average' * average}"
        return self._path / f"{game_stem(cell.game)}-{kind}.json"

    @staticmethod
    def _subject(cell: Cell) -> dict[str, object]:
        game, ending, static, _, average = cell.subject
        question = {"ending": ending.value, "static": static, "average": average}
        return {"format": KIND, "version": VERSION, "game": game_to_json(game)} | question

    def _read_record(self, cell: Cell) -> CellRecord | None:
        if self._path is None or not (path := self._record_path(cell)).exists():
            return None
        try:
            fields = json.loads(read_bytes(path, _MAX_RECORD_BYTES))
        except (ValueError, RecursionError):
            fields = None
        match fields:
            case {"format": kind, "version": int(version)} if kind == KIND and version > VERSION:
                raise InputError(
                    f"{path} has version {version}, and this cpmind reads {VERSION}: upgrade cpmind"
                )
            case {
                "lower": int(lower),
                "upper": int() | None as upper,
                "lower_certified": bool(certified),
                "seconds": int() | float() as seconds,
                "reason": str() | None as reason,
            } if all(fields.get(key) == it for key, it in self._subject(cell).items()):
                return CellRecord(lower, upper, certified, seconds, reason)
        self.warnings.append(f"{path} is passed over: it is no record of this cell")
        return None


def _has_certificates(game: Game) -> bool:
    with suppress(InputError):
        check_fits(game)
        return True
    return False


def _keep(certificate: Certificate, path: Path, cell: Cell) -> None:
    """Write a certificate unless it came from there. One from another file is copied."""
    source = next((file for file, it in cell.stored.items() if it is certificate), None)
    if source is None:
        write_certificate(certificate, path)
    elif source != path:
        write_atomically(path, read_bytes(source, MAX_BYTES))
