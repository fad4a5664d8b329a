"""The next guess for a board: what it is, why it is good, and what it guarantees."""

from dataclasses import dataclass, field, replace

from cpmind.advise.candidates import Sampled, solution
from cpmind.advise.certified import checked
from cpmind.advise.codebreakers import Codebreaker
from cpmind.advise.rules import OwnRule, Rule, rule_name
from cpmind.certificate.model import Certificate
from cpmind.codes.assumed import settle
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.rules import OUT, Answer, Board, Code, Ending, Game
from cpmind.rules.symbols import BLANK
from cpmind.space.position import Position
from cpmind.space.space import can_list
from cpmind.status import Status
from cpmind.strategy.greedy.ranking import score_work
from cpmind.support import LIMITS, Budget, ProgressCallback, StrPath, check_type, limit_words
from cpmind.support.reported import WithStatus

_PARTS_WORK = 1 << 24  # in scores; past it, the parts are left out


@dataclass(frozen=True)
class Part:
    """An answer, how many candidates give it truly, and how many it leaves, liars included."""

    score: Answer
    candidates: int
    left: int


@dataclass(frozen=True)
class Suggestion(WithStatus):
    """The next guess. `game` has the lies that were assumed, if the board did not give them.

    `guarantee` is the most guesses left, this one included, if the rule is followed to the end.
    It is None unless there is a `proof`: "certificate", "playout" (every line was played) or
    "count" (two candidates or fewer). `candidates` is None where they are too many to list, and
    then the `parts` are those of a sample. If the board is `solved`, `guess` is the secret.
    It is `optimal` if it is proved that no strategy guarantees fewer. `reason` names the limit that
    made the status UNKNOWN, or that ended the search for a better guess. The rule `average` gives
    the `total` of guesses over all candidates, and `optimal` then says whether that is least.
    """

    status: Status
    game: Game
    assumed: tuple[str, ...]
    ending: Ending
    rule: str
    guess: Code | None = None
    is_candidate: bool | None = None
    guarantee: int | None = None
    proof: str | None = None
    candidates: int | None = None
    parts: tuple[Part, ...] = ()
    solved: bool = False
    candidates_with_one_more_lie: int | None = None
    reason: str | None = None
    optimal: bool = False
    total: int | None = None
    board: Board | None = field(default=None, repr=False, compare=False)

    @property
    def sampled(self) -> bool:
        return self.candidates is None and bool(self.parts)


def suggest(
    board: Board,
    *,
    rule: Rule | str | OwnRule | None = None,
    engine: EngineLike | None = None,
    ending: str | None = None,
    candidates_only: bool = False,
    certificate: Certificate | StrPath | None = None,
    seed: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> Suggestion:
    """Return the guess that a rule plays next. The status is NONE if no code fits the board.

    The `rule` is a name, or a function from a Board to a code. A `certificate` is checked and then
    followed. It gives the `ending`, and what the board only assumes of the game.
    """
    check_type("the board", board, Board)
    if board.clues:  # from here on, `min_lies` is about these rows
        board = board.with_rows(board.clues, board.trust)
    budget, assumed, wider = Budget.of(time_limit, progress), board.assumed, None
    end = board.with_ending(ending).settled_ending
    try:
        if certificate is not None:
            certificate = checked(certificate, budget)
            end = end if ending or board.ending else certificate.ending
            board = _filled_in(board, certificate.game)
            assumed = board.assumed
        else:
            board = settle(board.with_ending(end), budget)
            board, assumed = board.with_lies(board.game.lies), board.assumed
            if "lies" in assumed and can_list(board.game):
                wider = len(Position.of(board.with_lies(board.game.lies + 1), budget))
        codebreaker = Codebreaker(
            board.game,
            rule=rule,
            ending=end,
            engine=engine,
            seed=seed,
            certificate=certificate,
            candidates_only=candidates_only,
            settings=EngineSettings(workers=workers),
        )
        answer = _suggest(codebreaker, board.with_ending(end), budget)
        answer = replace(answer, assumed=assumed, candidates_with_one_more_lie=wider)
    except LIMITS as limit:
        unknown = Suggestion(Status.UNKNOWN, board.game, assumed, end, rule_name(rule))
        answer = replace(unknown, reason=limit_words(limit))
    return replace(answer, board=replace(board, assumed=assumed))


def _filled_in(board: Board, game: Game) -> Board:
    """Take from `game` what the board assumes: the symbols only if the rows use no others."""
    known = {"repeats", "lies"}
    used = {symbol for clue in board.clues for symbol in clue.guess} - {BLANK}
    if used.issubset(game.symbols):
        known.add("symbols")
    taken = {name: getattr(game, name) for name in known.intersection(board.assumed)}
    assumed = tuple(name for name in board.assumed if name not in taken)
    return replace(board, game=replace(board.game, **taken), assumed=assumed)


def _suggest(codebreaker: Codebreaker, board: Board, budget: Budget) -> Suggestion:
    ending, candidates = codebreaker.ending, codebreaker.candidates
    found = Suggestion(Status.FOUND, board.game, (), ending, codebreaker.rule)
    if (secret := solution(candidates, board, budget)) is not None:
        found = replace(found, guess=secret, is_candidate=True, candidates=1, solved=True)
        return replace(found, guarantee=0, proof="count", optimal=True)
    if (pick := codebreaker.pick(board, budget)) is None:
        return replace(found, status=Status.NONE, candidates=0)
    position = None
    if isinstance(candidates, Sampled):
        if not (position := candidates.drawn(board, budget)):
            pick = replace(pick, reason="no code that fits has been found, nor ruled out")
    elif pick.plan or candidates.complete:
        position = candidates.position(board, budget)
    if position is not None and candidates.complete:
        if codebreaker.rule != Rule.OPTIMAL:
            pick = codebreaker.proved(pick, board, position, budget)
        found = replace(found, candidates=len(position), guarantee=pick.bound, proof=pick.proof)
    return replace(
        found,
        rule=pick.rule,
        guess=pick.guess,
        is_candidate=board.spare_lies(pick.guess) != OUT,
        parts=_parts(position, pick.guess) if position else (),
        optimal=pick.optimal,
        reason=pick.reason,
        total=pick.total,
    )


def _parts(position: Position, guess: Code) -> tuple[Part, ...]:
    if len(position) * score_work(position.game) > _PARTS_WORK:
        return ()
    cut, scoring = position.cut(guess), position.game.scoring
    kinds = len(set(cut.truths.tolist()))
    if kinds * min(kinds * scoring.ways, scoring.top) > _PARTS_WORK:
        return ()
    given = cut.true_answers()
    parts = map(Part, given, given.values(), cut.sizes(list(given)).tolist())
    return tuple(sorted(parts, key=lambda part: -part.candidates))
