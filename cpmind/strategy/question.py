"""A question about strategies: where it starts, options that agree, and the engine to answer it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from cpmind.certificate.follow import has_played
from cpmind.certificate.graph import check_fits
from cpmind.errors import Cure, InputError
from cpmind.rules import Board, Ending, Feedback, Game
from cpmind.space.position import Position, fewest_listed_lies
from cpmind.strategy import limits
from cpmind.strategy.options import (
    ALL,
    AVERAGE_TECHNIQUES,
    SAT_TECHNIQUES,
    SEARCH_TECHNIQUES,
    EngineName,
    Options,
)
from cpmind.support import check_range

# Up to here SAT has answered, and had its proof checked, before numba has loaded.
QUICK_CODES, QUICK_LIES = 16, 1
QUICK_WEIGHT = 110  # the same with black and white pegs, where a lie counts four times the codes
_TECHNIQUES = {EngineName.SAT: SAT_TECHNIQUES, EngineName.SEARCH: SEARCH_TECHNIQUES}


def as_board(subject: Game | Board) -> Board:
    if not isinstance(subject, Game | Board):
        raise InputError(f"the question is about a Game or a Board, not {type(subject).__name__}")
    return Board(subject) if isinstance(subject, Game) else subject


@dataclass(frozen=True, eq=False)
class Start:
    """A board that has an ending, and lies that are settled even if nobody gave them."""

    board: Board

    @classmethod
    def of(cls, subject: Game | Board, ending: str | None = None) -> "Start":
        """Raise InputError for a game that no certificate can be about."""
        board = as_board(subject)
        check_fits(board.game)
        board = board.with_ending(ending)
        if "lies" in board.assumed:
            board = replace(board, game=board.game.with_lies(fewest_listed_lies(board)))
            check_fits(board.game)
        return cls(board)

    @cached_property
    def position(self) -> Position:
        return Position.of(self.board)

    @property
    def over(self) -> bool:
        """Whether the rows have ended the game."""
        position = self.position
        return len(position) == 1 and (
            not position.ending.closing or has_played(self.board, position.codes.code(0))
        )

    def check_winnable(self) -> None:
        self.position.refuse_inseparable()


@dataclass(frozen=True)
class Question:
    start: Start
    engine: EngineName
    options: Options

    @property
    def game(self) -> Game:
        return self.start.board.game

    @property
    def ending(self) -> Ending:
        return self.position.ending

    @property
    def position(self) -> Position:
        return self.start.position


def pose(subject: Game | Board, options: Options) -> Question:
    """Raise InputError for options that make no sense together, or a game that is too large."""
    board = as_board(subject)
    if options.average or options.depth is not None or options.candidates_only:
        return _pose_average(board, options)
    ending = ending_of(options, board)
    _check_size(board.game, _engine_of(board.game, options), options)  # before listing the codes
    start = Start.of(board, ending)
    engine = _engine_of(start.board.game, options)
    _check_size(start.board.game, engine, options)
    start.check_winnable()
    # Whoever did not ask for SAT should not get a "no" that is unchecked.
    unasked = options.engine == EngineName.AUTO and not options.without
    options = replace(options, check=unasked or options.proof is not None)
    if ALL in options.without:
        options = replace(options, without=_TECHNIQUES[engine])
    if engine is EngineName.SEARCH:
        limits.check_options(options)
    return Question(start, engine, options)


def ending_of(options: Options, board: Board) -> Ending:
    if not options.static:
        return board.game.ending(options.ending or board.ending)
    if (ending := board.game.ending(options.ending or Ending.IDENTIFY)) is not Ending.IDENTIFY:
        raise InputError(f"a static strategy is counted under identify, not under {ending}")
    return ending


def _check_size(game: Game, engine: EngineName, options: Options) -> None:
    if options.static:
        if not game.liar.plain:
            raise InputError(f"a list needs every false answer to cost one lie, unlike {game}")
        for option in options.of_the_tree:
            raise InputError(f"{Cure(option)} does not go with {Cure('static')}")
    elif engine is EngineName.SEARCH:
        limits.check_search(game)
    else:
        limits.check_sat(game, limits.search_advice(game))


def _engine_of(game: Game, options: Options) -> EngineName:
    demands = dict(_demands(options))
    if len(demands) > 1:
        raise InputError(
            f"{demands[EngineName.SAT]} goes with the SAT engine and "
            f"{demands[EngineName.SEARCH]} with the search: give one of them"
        )
    if demands:
        return next(iter(demands))
    if options.static or not game.liar.plain:
        return EngineName.SEARCH
    if game.lies > limits.MAX_LIES:
        return EngineName.SAT
    quick = max(game.size, game.guess_count) <= QUICK_CODES and game.lies <= QUICK_LIES
    if game.feedback is Feedback.BLACK_WHITE and game.symmetric:
        quick = game.size * 4**game.lies <= QUICK_WEIGHT
    return EngineName.SAT if quick and not options.certify else EngineName.SEARCH


def _demands(options: Options) -> Iterator[tuple[EngineName, Cure]]:
    """Yield the options that only one engine has."""
    for name in sorted(options.without):
        owners = [engine for engine, techniques in _TECHNIQUES.items() if name in techniques]
        if len(owners) == 1:
            yield owners[0], Cure("without", name)
    for option in options.of_the_tree:
        yield EngineName.SEARCH, Cure(option)
    if not options.evidence:
        yield EngineName.SEARCH, Cure("no_evidence")
    if options.proof is not None:
        yield EngineName.SAT, Cure("proof")
    if options.engine != EngineName.AUTO:
        yield EngineName(options.engine), Cure("engine", options.engine)


def _pose_average(board: Board, options: Options) -> Question:
    if not options.average:
        what = "playing only candidates" if options.depth is None else "a limit on the depth"
        raise InputError(f"{what} goes with the least total", cures=[Cure("average")])
    for clashes, what in (
        (options.static, "static strategy"),
        (options.engine == EngineName.SAT, "SAT engine"),
        (options.proof is not None, "folder for proofs"),
        (options.k is not None, "k"),
    ):
        if clashes:
            raise InputError(f"the least total has a search of its own, which takes no {what}")
    if options.depth is not None:
        check_range("the depth", options.depth, 0, limits.UNLIMITED)
    if ALL in options.without:
        options = replace(options, without=AVERAGE_TECHNIQUES)
    limits.check_options(options)
    limits.check_average(board.game, options.candidates_only)
    start = Start.of(board, ending_of(options, board))
    try:
        limits.check_average(start.board.game)
    except InputError as error:
        raise InputError(f"no code fits this board without a lie; {error.cause}") from None
    start.check_winnable()
    return Question(start, EngineName.SEARCH, options)
