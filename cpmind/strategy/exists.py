"""Do q guesses always suffice? One question, for either engine, with its evidence checked."""

import os
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from cpmind.certificate.file import write_certificate
from cpmind.certificate.graph import MAX_DEPTH
from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.checker.verify import verify_certificate
from cpmind.errors import Cure, InputError, Interrupted, LimitReached
from cpmind.rules import Board, Code, CodeLike, Ending, Game
from cpmind.status import Status
from cpmind.strategy.decision import Decider, Decision, Evidence, Seconds, checked
from cpmind.strategy.engines import open_decider
from cpmind.strategy.options import Options
from cpmind.strategy.question import Question, pose
from cpmind.support import (
    LIMITS,
    Budget,
    ProgressCallback,
    StrPath,
    check_range,
    check_type,
    limit_words,
)
from cpmind.support.destinations import prepare_file, prepare_folder
from cpmind.support.reported import WithStatus
from cpmind.support.words import count_guesses


@dataclass(frozen=True)
class Existence(WithStatus):
    """YES or NO with its `evidence`, UNKNOWN with its `reason`, or NONE if no code fits.

    `board` is the one asked about, with its lies settled, and it leaves so many `candidates`.
    `worst` is the longest game of the strategy found, which may be below `depth`. `guesses` is a
    static strategy, and `confused` two codes that a list given by the caller fails to tell apart.
    `work` counts the positions of the search, or the formulas, clauses and conflicts of SAT.
    """

    status: Status
    game: Game
    ending: Ending
    static: bool
    depth: int
    engine: str
    evidence: Evidence | None = None
    certificate: Certificate | None = None
    worst: int | None = None
    guesses: tuple[Code, ...] | None = None
    confused: tuple[Code, ...] | None = None
    proof_files: tuple[Path, ...] = ()
    reason: str | None = None
    seconds: Seconds = field(default_factory=Seconds)
    work: Mapping[str, int] = field(default_factory=dict)
    board: Board | None = None
    candidates: int | None = None


def exists(
    game: Game | Board,
    *,
    depth: int | None = None,
    ending: str | None = None,
    static: bool = False,
    guesses: Sequence[CodeLike] | None = None,
    engine: str = "auto",
    certificate: StrPath | bool = True,
    proof: StrPath | None = None,
    evidence: bool = True,
    k: int | None = None,
    without: Iterable[str] = (),
    workers: int | None = None,
    scheduler: str | None = None,
    checkpoint: StrPath | None = None,
    memory: int | None = None,
    seed: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> Existence:
    """Decide whether `depth` guesses always suffice; a limit that is reached gives UNKNOWN.

    On a board they are further guesses, and the game's lies count those in its rows too.
    `certificate` is a file to write it to, True to have it in the answer only, or False if none
    is needed, which lets "auto" take SAT for a tiny game. `proof` is a folder for the formulas and
    DRAT proofs of a SAT "no". With `static`, `guesses` checks that list instead of seeking one.
    With no `evidence` the search keeps no refutation, and its "no" is unchecked.
    """
    budget = Budget.of(time_limit, progress)
    check_type("certificate", certificate, bool | str | os.PathLike)
    options = Options(
        ending=ending,
        static=static,
        engine=engine,
        k=k,
        workers=workers,
        scheduler=scheduler,
        checkpoint=checkpoint,
        memory=memory,
        without=without,
        seed=seed,
        proof=proof,
        evidence=evidence,
        certify=certificate is not False,
    )
    question = pose(game, options)
    listed = None if guesses is None else _read_list(question, guesses)
    depth = _depth_of(depth, listed)
    path = None if isinstance(certificate, bool) else certificate
    prepare_folder(proof)  # first, since the certificate may go in it
    prepare_file(path, checkpoint=checkpoint)
    unknown = Existence(
        Status.UNKNOWN,
        question.game,
        question.ending,
        static,
        depth,
        question.engine.value,
        board=question.start.board,
        candidates=len(question.position),
    )
    if not unknown.candidates:
        return replace(unknown, status=Status.NONE)
    try:
        answer = (
            _decide(question, unknown, budget) if listed is None else _try(listed, unknown, budget)
        )
    except KeyboardInterrupt:
        raise Interrupted(replace(unknown, reason="interrupted")) from None
    if path is not None and answer.certificate is not None:
        write_certificate(answer.certificate, path)
    return answer


def split_guesses(game: Game, text: str) -> list[CodeLike]:
    """Cut a list such as "12 21", "12, 21" or "red,blue; blue,red" into its guesses."""
    words = [word for word in re.split(r"[\s,;，、；]+", text.lstrip("\ufeff")) if word]
    if game.table is not None:  # whose questions may hold spaces, or else commas
        for gap in ("[;\n]", "[,;\n]"):
            with suppress(InputError):
                return [game.guess(it) for it in re.split(gap, text) if it.strip()]
        return list(words)
    try:
        symbols = [game.symbol(word) for word in words]
    except InputError:
        return list(words)
    return [symbols[first : first + game.pegs] for first in range(0, len(symbols), game.pegs)]


def _read_list(question: Question, guesses: Sequence[CodeLike]) -> tuple[Code, ...]:
    if not question.options.static:
        raise InputError(
            "a list of guesses is a static strategy", cures=[Cure("static", when="too")]
        )
    if question.options.proof is not None:
        raise InputError("a list of guesses is checked with no solver, so it has no DRAT proof")
    check_type("guesses", guesses, Iterable)
    codes = []
    texts = split_guesses(question.game, guesses) if isinstance(guesses, str) else guesses
    for number, guess in enumerate(texts, 1):
        try:
            codes.append(question.game.playable(guess))
        except InputError as error:
            raise InputError(f"guess {number} of the list: {error}") from None
    return tuple(codes)


def _depth_of(depth: int | None, listed: tuple[Code, ...] | None) -> int:
    if depth is None:
        if listed is None:
            raise InputError("say how many guesses may be made", cures=[Cure("depth", "Q")])
        return len(listed)
    check_range("the depth", depth, 0, MAX_DEPTH)
    if listed is not None and len(listed) > depth:
        raise InputError(f"the list has {count_guesses(len(listed))}, and the depth is {depth}")
    return depth


def _decide(question: Question, unknown: Existence, budget: Budget) -> Existence:
    try:
        with open_decider(question, budget) as engine:
            answer = unknown
            while answer.status is Status.UNKNOWN and answer.reason is None:
                answer = _ask(engine, answer, budget)
            return replace(answer, engine=engine.name, work=engine.work())
    except LIMITS as limit:
        return replace(unknown, reason=limit_words(limit))


def _ask(engine: Decider, unknown: Existence, budget: Budget) -> Existence:
    started = time.perf_counter()
    try:
        decision = engine.decide(unknown.depth, budget)
    except LIMITS as limit:
        decision = Decision(Status.UNKNOWN, reason=limit_words(limit))
    solved, (solve, check) = time.perf_counter(), unknown.seconds
    answer = replace(unknown, reason=decision.reason)
    if decision.status is not Status.UNKNOWN:
        answer = _check(decision, unknown, budget)
    seconds = Seconds(solve + solved - started, check + time.perf_counter() - solved)
    return replace(answer, seconds=seconds)


def _check(decision: Decision, unknown: Existence, budget: Budget) -> Existence:
    try:
        finding = checked(decision, unknown.depth, budget)
    except LIMITS as limit:
        return replace(unknown, reason=f"{limit_words(limit)} while the answer was being checked")
    if finding.status is Status.UNKNOWN:
        return unknown
    return replace(
        _with_certificate(unknown, finding.certificate),
        status=finding.status,
        evidence=finding.evidence,
        worst=finding.worst,
        proof_files=finding.proof_files,
    )


def _try(listed: tuple[Code, ...], unknown: Existence, budget: Budget) -> Existence:
    """The answer is about this list only: a NO leaves it open whether another would do."""
    started = time.perf_counter()
    strategy = StaticStrategy(listed)
    certificate = Certificate(unknown.game, unknown.ending, unknown.depth, strategy, unknown.board)
    answer = replace(unknown, engine="checker")
    try:
        verdict = verify_certificate(certificate, budget)
    except LimitReached as limit:
        return replace(answer, reason=str(limit))
    answer = replace(answer, seconds=Seconds(check=time.perf_counter() - started))
    if not verdict.valid:
        return replace(answer, status=Status.NO, confused=verdict.candidates, reason=verdict.reason)
    answer = _with_certificate(answer, certificate)
    return replace(answer, status=Status.YES, evidence=Evidence.CERTIFICATE, worst=verdict.worst)


def _with_certificate(answer: Existence, certificate: Certificate | None) -> Existence:
    if certificate is not None and isinstance(certificate.evidence, StaticStrategy):
        answer = replace(answer, guesses=certificate.evidence.guesses)
    return replace(answer, certificate=certificate)
