"""How many guesses does a game take, at worst or on average?"""

import os
from collections.abc import Iterable
from dataclasses import replace

from cpmind.errors import Interrupted
from cpmind.rules import Board, Game
from cpmind.strategy.average.narrowing import AverageCase
from cpmind.strategy.narrowing import Bounds, Narrowing
from cpmind.strategy.options import Options
from cpmind.strategy.question import Question, pose
from cpmind.strategy.worst import WorstCase
from cpmind.support import Budget, ProgressCallback, StrPath, check_type


def bounds(
    game: Game | Board,
    *,
    ending: str | None = None,
    static: bool = False,
    average: bool = False,
    depth: int | None = None,
    candidates_only: bool = False,
    engine: str = "auto",
    certificates: StrPath | bool = True,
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
) -> Bounds:
    """Return the bounds reached when they meet, or when a limit comes first.

    `certificates` is a folder that gets each one as it is found; otherwise the options are those
    of `exists`. Ctrl-C raises Interrupted, whose `answer` has the bounds so far.

    With `average`, they bound the least total of guesses over all candidates, among strategies
    that keep to `depth` and to `candidates_only`.
    """
    check_type("certificates", certificates, bool | str | os.PathLike)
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
        average=average,
        depth=depth,
        candidates_only=candidates_only,
        certify=certificates is not False,
        check=not isinstance(certificates, bool),
    )
    budget = Budget.of(time_limit, progress)
    folder = None if isinstance(certificates, bool) else certificates
    narrowing = narrowing_for(pose(game, options), folder, budget)
    try:
        narrowing.run()
    except KeyboardInterrupt:
        interrupt = Interrupted(replace(narrowing.best, reason="interrupted"))
        total = "a total of " if average else ""
        interrupt.add_note(f"The bounds so far: {total}{narrowing.best.range} guesses.")
        raise interrupt from None
    return narrowing.best


def narrowing_for(question: Question, folder: StrPath | None, budget: Budget) -> Narrowing:
    return (AverageCase if question.options.average else WorstCase)(question, folder, budget)
