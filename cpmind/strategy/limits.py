"""What each engine refuses. Importing this loads neither numba nor a solver."""

from cpmind.certificate.graph import check_fits
from cpmind.errors import Cure, InputError, LimitReached
from cpmind.rules import Game
from cpmind.rules.tabulated import tabulate
from cpmind.space.space import space_of
from cpmind.strategy.options import MAX_MEMORY, SEARCH_TECHNIQUES, EngineName, Options
from cpmind.support import Budget, check_range

MAX_CODES = 32_768
MAX_ANSWERS = 243  # to one guess, in the kernels: five marks
MAX_LIES = 7
MAX_DEPTH = 63
MIN_MEMORY = 16
DEFAULT_MEMORY = 1024
SAT_MAX_CODES = 20_000  # the table of scores takes the square, in bytes
SAT_MAX_LIES = 127
SAT_MAX_PEGS = 15

NEVER = 1 << 28
"""The total of a position that has no strategy, or none so far."""
UNLIMITED = 1 << 20
"""The depth of a search that has no limit on it."""


class Unrecorded(LimitReached):
    """A search has no room for the evidence of a "no"."""


def outgrown() -> LimitReached:
    return LimitReached(f"the strategy outgrew its share of the memory; raise {Cure('memory')}")


def check_options(options: Options) -> None:
    if options.k is not None:
        check_range("k", options.k, 1, MAX_CODES)
        if not options.uses("kwb") and options.without != {*SEARCH_TECHNIQUES}:
            raise InputError("a given k runs KWB alone, so KWB cannot be turned off too")
    if options.memory is not None:
        check_range("the memory of a search, in MB,", options.memory, MIN_MEMORY, MAX_MEMORY)


def check_search(game: Game) -> None:
    if game.size > MAX_CODES:
        raise InputError(f"the search takes at most {MAX_CODES:,} codes, and {game} has more")
    if game.lies > MAX_LIES and game.liar.plain:
        raise InputError(f"the search takes at most {MAX_LIES} lies, not {game.lies:,}")
    check_fits(game)


def kernels_take(game: Game, budget: Budget) -> bool:
    """Whether the compiled searches can play a game that `check_search` allows."""
    if not game.liar.plain:
        return False
    tabulate(game, budget)
    space = space_of(game)
    if game.symmetric or game.size < MAX_ANSWERS:
        return True
    return len(space.with_win().answers) <= MAX_ANSWERS or space.widest < MAX_ANSWERS


def check_average(game: Game, candidates_only: bool = False) -> None:
    if game.liar.has_choices:
        raise InputError(
            "an average needs a model of the liar, and cpmind assumes none: `evaluate` gives a "
            "rule's mean against a liar of your choice"
        )
    check_search(game)
    if candidates_only and not game.guessable:
        raise InputError(f"only candidates are to be played, and {game} cannot guess each")


def search_advice(game: Game) -> str:
    """Return how a message about a limit of SAT ends."""
    takes = game.lies <= MAX_LIES or not game.liar.plain
    return f"; use {Cure('engine', EngineName.SEARCH)}" if takes else ""


def check_sat(game: Game, advice: str = "") -> None:
    if not game.liar.plain:
        raise InputError(f"SAT needs every false answer to cost one lie, unlike {game}{advice}")
    for count, most, things in (
        (game.guess_count, SAT_MAX_CODES, "codes"),
        (game.lies, SAT_MAX_LIES, "lies"),
        (game.pegs, SAT_MAX_PEGS, "pegs"),
    ):
        if count > most:
            raise InputError(f"SAT takes at most {most:,} {things}, and {game} has more{advice}")
