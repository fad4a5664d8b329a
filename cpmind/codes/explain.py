"""Which rows of a board are wrong? Every step is a question to an engine, at any size of game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from cpmind.codes import blame
from cpmind.codes.assumed import widened
from cpmind.codes.blame import Correction, FalseMark
from cpmind.codes.candidate import Candidate, rank
from cpmind.codes.engine import Engine
from cpmind.codes.engines import open_engine
from cpmind.codes.lies import fewest_lies
from cpmind.codes.odds import Odds, odds
from cpmind.codes.other_rules import OtherRule, other_rules
from cpmind.errors import InputError
from cpmind.model.conditions import ANY, Query
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import Answer, Board, Code, CodeLike, Game
from cpmind.rules.wider import admitting
from cpmind.status import Status
from cpmind.support import LIMITS, Budget, ProgressCallback, check_type, limit_words
from cpmind.support.reported import WithStatus

_PAIRS_TRIED = 32


@dataclass(frozen=True, kw_only=True)
class Explanation(WithStatus):
    """OK; NONE if no number of lies leaves a code; UNKNOWN if a limit came first.

    What was not established is None. The blame is over the codes that need the fewest lies.
    """

    status: Status
    game: Game
    assumed: tuple[str, ...]
    board: Board = field(repr=False, compare=False)
    fewest_lies: int | None = None
    must_be_wrong: tuple[int, ...] | None = None
    """The rows that are wrong for all of those codes."""
    may_be_wrong: tuple[int, ...] | None = None
    """The rows that are wrong for some of them, but not for all."""
    corrections: tuple[Correction, ...] | None = None
    """For each such row whose true score is the same for all the codes that make it wrong."""
    false_marks: tuple[FalseMark, ...] | None = None
    """With marks: those of each row whose true marks are the same for all of those codes."""
    odds: tuple[Odds, ...] | None = None
    """With a list: for how many of those codes each row and each mark is false."""
    example: Candidate | None = None
    """One of those codes."""
    unique: bool | None = None
    """Whether it is the only one. It is not established if no score is false."""
    likeliest: Candidate | None = None
    """If rows are wrong: one of those codes for which their slips add up to the least."""
    likeliest_corrections: tuple[Correction, ...] | None = None
    """The true scores of its wrong rows."""
    conflict: tuple[int, ...] | None = None
    """Rows that cannot all be true, though without any one of them the rest can."""
    unlisted_fits: bool | None = None
    """If no listed code fits with the lies that are allowed: whether some other string does."""
    unlisted: Candidate | None = None
    """One such string."""
    other_rules: tuple[OtherRule, ...] | None = None
    """Other ways to score that need no lie; given a secret, for that secret."""
    secret: Candidate | None = None
    marks: tuple[Answer, ...] | None = None
    """The true score of each row, given a secret."""
    reason: str | None = None
    """Which limit was reached."""


def explain(
    board: Board,
    *,
    secret: CodeLike | None = None,
    engine: EngineLike = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    seed: int | None = None,
    progress: ProgressCallback | None = None,
    so_far: Callable[[Explanation], object] | None = None,
) -> Explanation:
    """Find the fewest lies that explain a board, whatever its game allows, and whom to blame.

    `so_far` is called with the answer each time that it grows.
    """
    budget, settings = Budget.of(time_limit, progress), EngineSettings(seed=seed, workers=workers)
    check_type("the board", board, Board)
    board = replace(board, game=admitting(board.game, secret))
    answer = Explanation(status=Status.OK, game=board.game, assumed=board.assumed, board=board)
    if secret is not None:
        code = read_secret(board, secret)
        marks = tuple(board.game.score(code, clue.guess) for clue in board.clues)
        answer = replace(answer, secret=Candidate(code, board.wrong_rows(code)), marks=marks)
    tell = so_far or (lambda _: None)
    tell(answer)
    try:
        for fuller in _findings(answer, engine, settings, budget):
            tell(answer := fuller)
    except LIMITS as limit:
        tell(answer := replace(answer, status=Status.UNKNOWN, reason=limit_words(limit)))
    return answer


def read_secret(board: Board, secret: CodeLike) -> Code:
    try:
        return board.game.code(secret)
    except InputError as error:
        assumed = " (the symbols were assumed)" if "symbols" in board.assumed else ""
        raise InputError(f"the secret is no code of this game{assumed}: {error}") from None


def _findings(
    answer: Explanation, name: EngineLike, settings: EngineSettings, budget: Budget
) -> Iterator[Explanation]:
    """Yield the answer each time that it grows, so that a limit loses only the step under way."""
    board = widened(answer.board, budget)
    answer = replace(answer, board=board, game=board.game, assumed=board.assumed)
    if (word := board.unlisted) is not None:
        free = replace(board, game=board.game.unlisted())
        code = Candidate(word, free.wrong_rows(word)) if word else None
        answer = replace(answer, unlisted_fits=bool(word), unlisted=code)
    yield answer
    budget.report("finding the fewest lies")
    if (lies := fewest_lies(board, budget, name, settings)) is None:
        answer = replace(answer, status=Status.NONE)
    else:
        game = board.game.with_lies(lies) if "lies" in board.assumed else board.game
        yield (answer := replace(answer, game=game, fewest_lies=lies))
        budget.report("finding the rows to blame")
        with open_engine(board.with_lies(lies), name, replace(settings, likely=True)) as engine:
            codes = blame.witnesses(engine, budget)
            answer = replace(answer, odds=odds(board.with_lies(lies), budget))
            yield (answer := _blamed(answer, codes))
            yield (answer := _with_likeliest(answer, codes, engine, budget))
    budget.report("finding a conflict")
    with open_engine(replace(board, clues=(), trust=(), min_lies=0), name, settings) as engine:
        conflicts = (_conflict(board, rows, engine, budget) for rows in _suspects(answer))
        yield (answer := replace(answer, conflict=next(filter(None, conflicts), ())))
    if answer.secret is not None:
        board = replace(board, fix=tuple(enumerate(answer.secret, 1)), forbid=())
    needs_lies = lies != 0 if answer.secret is None else bool(answer.secret.wrong_rows)
    yield replace(answer, other_rules=other_rules(board, budget) if needs_lies else ())


def _blamed(answer: Explanation, codes: list[Candidate]) -> Explanation:
    some, board = blame.wrong_for_some(codes), answer.board
    every = set(some).intersection(*(code.wrong_rows for code in codes))
    return replace(
        answer,
        must_be_wrong=tuple(sorted(every)),
        may_be_wrong=tuple(row for row in some if row not in every),
        corrections=tuple(blame.corrections(board, codes)),
        false_marks=tuple(blame.false_marks(board, codes)),
        example=Candidate(codes[0], codes[0].wrong_rows),
        unique=len(codes) == 1 if some or board.game.scoring.ways > 1 else None,
    )


def _with_likeliest(
    answer: Explanation, codes: list[Candidate], engine: Engine, budget: Budget
) -> Explanation:
    if not answer.fewest_lies:
        return replace(answer, likeliest_corrections=())
    best = min(codes, key=rank)
    if len(codes) > blame.FIRST_WITNESSES:
        budget.report("finding the likeliest correction")
        best = engine.likeliest(budget, ANY, best)
    mended = tuple(blame.corrections(answer.board, [best]))
    return replace(answer, likeliest=best, likeliest_corrections=mended)


def _suspects(answer: Explanation) -> Iterator[Sequence[int]]:
    """Yield the rows among which to look for a conflict, with the most telling first."""
    rows = range(1, len(answer.board.clues) + 1)
    if answer.fewest_lies is None:
        yield from (answer.board.trust, rows)
    elif answer.fewest_lies:
        blamed = (*(answer.must_be_wrong or ()), *(answer.may_be_wrong or ()))
        yield list(dict.fromkeys((*blamed, *rows)))


def _conflict(
    board: Board, suspects: Sequence[int], engine: Engine, budget: Budget
) -> tuple[int, ...]:
    """Return a minimal set of suspects that cannot all be true, if any. The engine has no rows.

    A pair with the first suspect is the easiest for a person to check, so try that first. Failing
    that, gather rows, each wrong for a code that fits those before it, until no code fits, which
    keeps the set small on a long board. Then drop each row that the conflict can do without.
    """

    def code_that_fits(rows: Sequence[int]) -> Code | None:
        return engine.find(budget, Query(true=tuple(board.clues[row - 1] for row in rows)))

    pairs = ([suspects[0], row] for row in suspects[1:_PAIRS_TRIED])
    conflict = next((pair for pair in pairs if code_that_fits(pair) is None), [])
    while suspects and (code := code_that_fits(conflict)) is not None:
        untrue = (row for row in suspects if board.spare_after(row, code, 1) < 1)
        if (row := next(untrue, None)) is None:
            return ()
        conflict.append(row)
    for row in conflict[::-1]:
        if code_that_fits(rest := [other for other in conflict if other != row]) is None:
            conflict = rest
    return tuple(sorted(conflict))
