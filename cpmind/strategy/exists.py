"""Do q guesses always suffice? One question, for either engine, with its evidence checked."""

import os
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from cpmind.certificate.file import write_certificate
from cpmind.certificate.graph import MAX_DEPTH
from cpmind.certificate.model import Certificate, StaticStrategy
from cpmind.checker.verify import verify_certificate
from cpmind.errors import Cure, InputError, Interrupted
from cpmind.rules import Board, Code, CodeLike, Game
from cpmind.status import Status
from cpmind.strategy.decision import Clock, Conclusion, Evidence, Seconds, list_in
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
from cpmind.support.words import count_guesses


@dataclass(frozen=True, kw_only=True)
class Existence(Conclusion):
    """YES or NO with its `evidence`, UNKNOWN with its `reason`, or NONE if no code fits.

    `worst` is the longest game of the strategy found, which may be below `depth`. `confused` is two
    codes that a list given by the caller fails to tell apart.
    """

    depth: int
    evidence: Evidence | None = None
    certificate: Certificate | None = None
    worst: int | None = None
    confused: tuple[Code, ...] | None = None

    @property
    def guesses(self) -> tuple[Code, ...] | None:
        """The list, if the strategy is static."""
        return list_in(self.certificate)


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
    answer = Existence.about(question, depth=depth)
    if answer.status is Status.NONE:
        return answer
    try:
        if listed is None:
            answer = _decide(question, answer, budget)
        else:
            answer = replace(answer, engine="checker")
            answer = _try(listed, answer, budget)
    except LIMITS as limit:
        return replace(answer, reason=limit_words(limit))
    except KeyboardInterrupt:
        raise Interrupted(replace(answer, reason="interrupted")) from None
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


def _decide(question: Question, answer: Existence, budget: Budget) -> Existence:
    with open_decider(question, budget) as engine:
        clock = Clock()
        try:
            while answer.status is Status.UNKNOWN and answer.reason is None:
                stage = ""
                decision = engine.decide(answer.depth, budget).on(question.start.board)
                stage = " while the answer was being checked"
                if decision.status is Status.UNKNOWN:
                    answer = replace(answer, reason=decision.reason)
                elif found := clock.checked(decision, answer.depth, budget):
                    answer = replace(answer, status=decision.status, evidence=found.evidence)
                    answer = replace(answer, worst=found.worst, proof_files=found.proof_files)
                    answer = replace(answer, certificate=decision.certificate)
        except LIMITS as limit:
            answer = replace(answer, reason=limit_words(limit) + stage)
        return replace(answer, seconds=clock.seconds, work=engine.work())


def _try(listed: tuple[Code, ...], answer: Existence, budget: Budget) -> Existence:
    """The answer is about this list only: a NO leaves it open whether another would do."""
    started, strategy = time.perf_counter(), StaticStrategy(listed)
    certificate = Certificate(answer.game, answer.ending, answer.depth, strategy, answer.board)
    verdict = verify_certificate(certificate, budget)
    answer = replace(answer, seconds=Seconds(check=time.perf_counter() - started))
    if not verdict.valid:
        return replace(answer, status=Status.NO, confused=verdict.candidates, reason=verdict.reason)
    answer = replace(answer, status=Status.YES, evidence=Evidence.CERTIFICATE)
    return replace(answer, certificate=certificate, worst=verdict.worst)
