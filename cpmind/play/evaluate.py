"""A rule against every secret, or against a sample of them."""

import math
import random
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cpmind.advise.candidates import refuse_inseparable
from cpmind.advise.certified import checked
from cpmind.advise.codebreakers import Codebreaker
from cpmind.advise.rules import CODEMAKERS, RULES, WORST, OwnRule, Rule, read_codemaker, rule_name
from cpmind.advise.whole import WholeGame, whole_game
from cpmind.certificate.model import Certificate
from cpmind.errors import Cure, InputError
from cpmind.model.settings import EngineLike, EngineSettings
from cpmind.play.loop import play_game
from cpmind.rules import Board, Code, CodeLike, Ending, Game
from cpmind.space.position import Position
from cpmind.space.space import MAX_LISTED, can_list, space_of
from cpmind.status import Status
from cpmind.strategy.greedy.choice import Ranked
from cpmind.strategy.greedy.playout import Lengths, Playout
from cpmind.strategy.greedy.ranking import kernels_fit
from cpmind.support import LIMITS, Budget, ProgressCallback, StrPath, limit_words
from cpmind.support.ranges import check_range, check_type
from cpmind.support.reported import WithStatus
from cpmind.support.workers import open_pool, worker_count

MAX_SAMPLE = 1_000_000
_WORTH_COMPILING = 2_000  # codes: a smaller tree is played out before numba has loaded


@dataclass(frozen=True)
class Evaluation(WithStatus):
    """How many games took each number of guesses. If the status is UNKNOWN, `reason` says why.

    For the rule `optimal`, `optimal` says whether its worst case was proved least, and if it was
    not, `reason` names the limit.
    """

    status: Status
    game: Game
    ending: Ending
    rule: str
    codemaker: str
    first: Code | None = None
    histogram: Mapping[int, int] = field(default_factory=dict)
    reason: str | None = None
    optimal: bool | None = None

    @property
    def games(self) -> int:
        return sum(self.histogram.values())

    @property
    def total(self) -> int | None:
        return sum(n * games for n, games in self.histogram.items()) if self.histogram else None

    @property
    def mean(self) -> float | None:
        return None if self.total is None else self.total / self.games

    @property
    def standard_error(self) -> float | None:
        """That of the mean, where chance had a say: in which secrets, or in which answers."""
        chooses = self.codemaker in (WORST, "adaptive")
        drawn = not chooses and _has_choices(self.game, self.codemaker)
        if self.games < 2 or not (drawn or self.games < self.game.size):
            return None
        return statistics.stdev(Counter(self.histogram).elements()) / math.sqrt(self.games)

    @property
    def worst(self) -> int | None:
        return max(self.histogram, default=None)


def evaluate(
    game: Game,
    *,
    rule: Rule | str | OwnRule | None = None,
    engine: EngineLike | None = None,
    ending: str | None = None,
    first: CodeLike | None = None,
    candidates_only: bool = False,
    certificate: Certificate | StrPath | None = None,
    codemaker: str = "honest",
    sample: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> Evaluation:
    """Play a rule, or a certificate, against every secret or against a `sample` of them.

    The `rule` is a name, or a function from a Board to a code. The `codemaker` is "honest", lies
    at "random" or at a rate such as "random:0.1", lies as the "adaptive" one of the game does, or
    is the "worst": each secret then counts with its longest game over all ways to lie.
    """
    _check(game, codemaker, sample)
    budget, seed = Budget.of(time_limit, progress), 0 if seed is None else seed
    end, cores = game.ending(ending), worker_count(workers)
    try:
        if certificate is not None:
            certificate = checked(certificate, budget)
            end = end if ending else certificate.ending
            if certificate.board is not None:
                raise InputError("the certificate is for a board: only whole games are evaluated")
        codebreaker = Codebreaker(
            game,
            rule=rule,
            ending=end,
            engine=engine,
            seed=seed,
            certificate=certificate,
            candidates_only=candidates_only,
            first=first,
            settings=EngineSettings(workers=workers if rule == Rule.OPTIMAL else None),
        )
        rule, dice = codebreaker.rule, random.Random(f"secrets {seed}")  # no rule has it
        refuse_inseparable(codebreaker.candidates, Board(game, ending=end), budget)
        secrets = None if sample is None or sample >= game.size else _draw(game, sample, dice)
        whole = whole_game(codebreaker, budget)
        if can_list(game) and (codemaker == WORST or not _has_choices(game, codemaker)):
            lengths = _play_out(whole, codemaker, secrets, cores, budget).tolist()
        else:
            maker = codemaker if _has_choices(game, codemaker) else "honest"
            lengths = _play_each(whole.breaker, maker, secrets or list(game.codes()), dice, budget)
        opening = whole.opening(budget)
    except LIMITS as limit:
        reason = limit_words(limit)
        return Evaluation(Status.UNKNOWN, game, end, rule_name(rule), codemaker, reason=reason)
    histogram = dict(sorted(Counter(lengths).items()))
    answer = Evaluation(Status.OK, game, end, rule, codemaker, opening, histogram)
    return replace(answer, optimal=whole.optimal, reason=whole.reason)


def evaluate_each(
    game: Game, rules: Sequence[str | OwnRule], *, time_limit: float | None, **how: Any
) -> list[Evaluation]:
    """Evaluate some rules in one time limit. An option that is meant for one goes to it alone."""
    budget, answers = Budget.of(time_limit), []
    if how.get("certificate") is not None:
        how["certificate"] = checked(how["certificate"], Budget())
        how["ending"] = how.get("ending") or how["certificate"].ending
    meant = {RULES[rule].option: rule for rule in rules if isinstance(rule, str) and can_list(game)}
    for rule in rules:
        own = {name: it for name, it in how.items() if meant.get(name, rule) == rule}
        answers.append(evaluate(game, rule=rule, time_limit=budget.remaining, **own))
    return answers


def _has_choices(game: Game, codemaker: str) -> bool:
    """Whether a secret can get more than one answer. Even an honest scorer picks false marks."""
    return (game.with_lies(0) if codemaker == "honest" else game).liar.has_choices


def _check(game: Game, codemaker: str, sample: int | None) -> None:
    check_type("the game", game, Game)
    read_codemaker(codemaker, (*CODEMAKERS, WORST))
    if sample is not None:
        check_range("the sample", sample, 1, MAX_SAMPLE)
    if not can_list(game) and sample is None:
        cause = f"{game} has over {MAX_LISTED:,} secrets"
        raise InputError(cause, cures=[Cure("sample", "N", "as the size of a sample")])
    if not can_list(game) and codemaker == WORST and _has_choices(game, codemaker):
        cause = f"{game} is too large to try every lie"
        raise InputError(cause, cures=[Cure("codemaker", "adaptive")])


def _draw(game: Game, size: int, dice: random.Random) -> list[Code]:
    """Return different secrets, fewer than there are."""
    if can_list(game):
        return list(map(space_of(game).secrets.code, dice.sample(range(game.size), size)))
    secrets: dict[Code, None] = {}
    while len(secrets) < size:
        secrets[game.random_code(dice)] = None
    return list(secrets)


def _play_each(
    codebreaker: Codebreaker,
    codemaker: str,
    secrets: Sequence[Code],
    dice: random.Random,
    budget: Budget,
) -> list[int]:
    lengths = []
    for done, secret in enumerate(secrets):
        budget.report(f"game {done + 1:,} of {len(secrets):,}", done / len(secrets))
        quiet = replace(budget, progress=None)
        match = play_game(codebreaker, codemaker, secret, dice.getrandbits(31), quiet)
        lengths.append(len(match.board.clues))
    return lengths


def _play_out(
    whole: WholeGame, codemaker: str, secrets: Sequence[Code] | None, workers: int, budget: Budget
) -> Lengths:
    """Walk the tree of the rule once, for all the secrets together."""
    breaker = whole.breaker
    game, choice, space = breaker.game, breaker.choice, space_of(breaker.game)
    large = game.size >= _WORTH_COMPILING and secrets is None
    if large and not game.lies and isinstance(choice, Ranked) and kernels_fit(game):
        from cpmind.strategy.greedy.tree import Tree
        from cpmind.strategy.runtime.jit import compiling_within

        first = None if breaker.first is None else space.index(breaker.first)
        with open_pool(workers) as pool, compiling_within(budget):
            own = choice.candidates_only
            tree = Tree(space.guesses, choice.ranking, pool, budget, candidates_only=own)
            return tree.lengths(breaker.ending, first)
    wanted = np.full(game.size, secrets is None)
    number = {code: at for at, code in enumerate(game.codes())} if game.table else None
    wanted[[number[it] if number else space.index(it) for it in secrets or ()]] = True
    playout = Playout(
        budget,
        0 if codemaker == WORST else game.lies,
        wanted=None if secrets is None else wanted,
        to_the_end=breaker.own is not None,
    )
    return playout.lengths(whole.plan, Position.start(game, breaker.ending)).compress(wanted)
