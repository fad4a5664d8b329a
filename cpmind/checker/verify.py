"""Does a certificate prove its claim? Picks the checker, and puts what it found into words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cpmind.certificate.graph import check_shape
from cpmind.certificate.model import NO_NODE, Certificate, Claim, StaticStrategy, Strategy
from cpmind.certificate.proved import Fact, Subject
from cpmind.checker.finishers import first_finisher
from cpmind.checker.replay import Flaw, Lost, Replay
from cpmind.checker.scorer import OUT, Scorer, Spares, scorer_of
from cpmind.checker.start import Opening, opening_of
from cpmind.checker.static import confused_pair
from cpmind.rules import Answer, Board, Clue, Code, Ending, Game
from cpmind.rules.tabulated import tabulate
from cpmind.support import Budget
from cpmind.support.effort import Effort
from cpmind.support.reported import Reported
from cpmind.support.words import count_guesses

Plays = list[tuple[int, int]]


@dataclass(frozen=True)
class Verdict(Reported):
    """Whether the claim is proved, and if not, the `reason`.

    `worst` is the most guesses that a valid strategy takes. For a bad one, `line` is a losing line
    of play, and `candidates` are the codes that it leaves; for a bad static one, two that it
    confuses. `depth` is None for a bad text that claims no number of guesses. `assumed` names what
    a text leaves open of its game, and `warnings` are the reader's remarks on it.

    With a `board`, guesses are counted after its rows. `total` is the sum, over the candidates, of
    the guesses that a valid strategy takes to end each one's game, if no answer can be false.
    """

    valid: bool
    claim: Claim
    depth: int | None
    reason: str | None
    game: Game
    ending: Ending
    static: bool
    worst: int | None = None
    line: tuple[Clue, ...] = ()
    candidates: tuple[Code, ...] = ()
    assumed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    board: Board | None = None
    total: int | None = None

    def __bool__(self) -> bool:
        return self.valid

    def facts(self, path: str) -> Iterator[Fact]:
        """Yield what is proved, of the worst case and of the total."""
        subject = Subject(self.game, self.ending, self.static, self.board)
        if self.valid and self.depth is not None:
            if self.claim is Claim.TOTAL_MORE_THAN:
                yield Fact(subject._replace(average=True), Claim.MORE_THAN, self.depth, path)
            else:
                yield Fact(subject, self.claim, self.depth, path)
        if self.total is not None:
            yield Fact(subject._replace(average=True), self.claim, self.total, path)


def verify_certificate(certificate: Certificate, budget: Budget) -> Verdict:
    """Raises InputError if it is damaged or too large, and LimitReached if a limit comes first."""
    check_shape(certificate)
    tabulate(certificate.game, budget)
    evidence = certificate.evidence
    claim, about = certificate.claim, (certificate.game, certificate.ending, certificate.static)
    valid = Verdict(True, claim, certificate.depth, None, *about, board=certificate.board)
    scorer = scorer_of(certificate.game, hit=certificate.ending is Ending.HIT)
    opening = opening_of(scorer, certificate.start, budget)
    match evidence:
        case Strategy():
            return _verify_strategy(valid, scorer, opening, evidence, budget)
        case StaticStrategy():
            return _verify_static(valid, scorer, opening, evidence, budget)
    from cpmind.checker.lower import flaw_of

    flaw = flaw_of(certificate, scorer, opening, budget)
    return replace(valid, valid=flaw is None, reason=flaw)


def _verify_strategy(
    valid: Verdict, scorer: Scorer, opening: Opening, strategy: Strategy, budget: Budget
) -> Verdict:
    assert valid.depth is not None
    effort = Effort(budget, len(strategy.guesses) + len(strategy.branch_targets))
    replay = Replay(scorer, opening, strategy, valid.ending, valid.depth, effort)
    try:
        return replace(valid, worst=replay.run(), total=replay.total)
    except Lost as lost:
        reason, line = _explain(replay, lost)
    left = np.flatnonzero(_position_after(replay, line) != OUT)
    return _invalid(valid, reason, scorer, replay.answers, line, left.tolist())


def _explain(replay: Replay, lost: Lost) -> tuple[str, Plays]:
    """Return the flaw in words, and its line of play, carried on through a repeated guess."""
    scorer, strategy = replay.scorer, replay.strategy
    too_long = f"a game takes more than {count_guesses(replay.depth)}"
    if lost.flaw is Flaw.NO_PLAN:
        return "the strategy has no plan for a position with several candidates", lost.line
    if lost.flaw is Flaw.PAIR_UNDER_HIT:
        return "the strategy repeats a guess by lemma 2, which does not hold under hit", lost.line
    position, guess = _position_after(replay, lost.line), None
    if (position != OUT).sum() == 1:
        return too_long, lost.line
    if lost.node == NO_NODE:
        guess = first_finisher(scorer, strategy.finishers, np.flatnonzero(position != OUT))
    elif strategy.repeats[lost.node]:
        guess = int(strategy.guesses[lost.node])
    if guess is None:
        return too_long, lost.line
    truths = scorer.row(guess)
    if lost.flaw is Flaw.CONFUSED:
        commonest = int(np.bincount(truths[position != OUT]).argmax())
        text = scorer.game.text(scorer.code(guess))
        reason = f"the strategy repeats {text}, which never tells two of the candidates apart"
        return reason, [*lost.line, (guess, commonest)]
    a, b = np.argsort(position, kind="stable")[-2:]
    stalling = [int(truths[a])] * int(position[b]) + [int(truths[b])] * int(position[a])
    return too_long, lost.line + [(guess, answer) for answer in stalling]


def _position_after(replay: Replay, line: Plays) -> Spares:
    position = replay.opening.position
    for guess, answer in line:
        position = replay.scorer.after(position, guess, answer, hit=replay.hit)
    return position


def _verify_static(
    valid: Verdict, scorer: Scorer, opening: Opening, strategy: StaticStrategy, budget: Budget
) -> Verdict:
    game = valid.game
    guesses = [scorer.number(guess) for guess in strategy.guesses]
    if valid.ending is not Ending.IDENTIFY:
        reason = f"a static strategy is counted under identify, not under {valid.ending}"
        return replace(valid, valid=False, reason=reason)
    if len(guesses) > (valid.depth or 0):
        reason = f"the list has {count_guesses(len(guesses))}, which is more than {valid.depth}"
        return replace(valid, valid=False, reason=reason)
    effort = Effort(budget, len(guesses) * scorer.size // 100)
    pair = confused_pair(scorer, opening, guesses, effort)
    if pair is None:
        return replace(valid, worst=len(guesses))
    answers, others = (scorer.scores(np.array(guesses, int), np.array([code])) for code in pair)
    differing, (s, t) = np.flatnonzero(answers != others), opening.position[list(pair)].tolist()
    answers[differing[:s]] = others[differing[:s]]  # lies about the first code, then the second
    a, b = (game.text(scorer.secret(code)) for code in pair)
    reason = (
        f"{a} and {b} get different scores from {count_guesses(len(differing))}, "
        f"and telling them apart takes {s + t + 1}"
    )
    line = list(zip(guesses, answers.tolist(), strict=True))
    return _invalid(valid, reason, scorer, scorer.answers, line, pair)


def _invalid(
    valid: Verdict,
    reason: str,
    scorer: Scorer,
    answers: Sequence[Answer],
    line: Plays,
    candidates: Sequence[int],
) -> Verdict:
    clues = tuple(Clue(scorer.code(guess), answers[answer]) for guess, answer in line)
    codes = tuple(map(scorer.secret, candidates))
    return replace(valid, valid=False, reason=reason, line=clues, candidates=codes)
