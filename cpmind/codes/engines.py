"""Opening an engine by name. A solver is loaded only when it is asked for."""

from cpmind.codes.auto import Purpose, choose_engine
from cpmind.codes.engine import Engine
from cpmind.codes.enumeration import EnumEngine
from cpmind.codes.names import ENGINES
from cpmind.errors import InputError
from cpmind.model.settings import EngineSettings
from cpmind.rules import Board
from cpmind.support import check_type


def open_engine(
    board: Board,
    name: str = "auto",
    settings: EngineSettings | None = None,
    *,
    task: Purpose = Purpose.FIND,
) -> Engine:
    """Return the engine called `name`. For "auto", that is the one that should do `task` best."""
    check_type("the engine", name, str)
    if name not in ENGINES:
        raise InputError(f"engine must be one of {', '.join(ENGINES)}, not {name!r}")
    chosen = choose_engine(board, task) if name == "auto" else name
    settings = settings or EngineSettings()
    if chosen == "cpsat":
        from cpmind.codes.cpsat import CpSatEngine

        return CpSatEngine(board, settings)
    if chosen == "sat":
        from cpmind.codes.sat import SatEngine

        return SatEngine(board, settings)
    return EnumEngine(board, settings)
