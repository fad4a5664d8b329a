"""Who makes the guesses: one of the rules, applied to a board as it stands."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from cpmind.advise.candidates import Listed, Sampled, Solved, refuse_inseparable
from cpmind.advise.certified import Certified, follow, follow_from, join, start_of
from cpmind.advise.picks import PROOF_WORK, LeastTotal, Pick, least_known, with_bound
from cpmind.advise.rules import (
    RULES,
    SAMPLE,
    OwnRule,
    Rule,
    RuleFacts,
    check_ends,
    own_guess,
    rule_name,
)
from cpmind.advise.words import for_words
from cpmind.certificate.follow import Cursor
from cpmind.certificate.model import Certificate
from cpmind.errors import Cure, InputError, InternalError, LimitReached
from cpmind.model.settings import EngineLike, EngineSettings, engine_choice
from cpmind.rules import Board, Code, CodeLike, Ending, Game
from cpmind.rules.hard import check_guess, refuse_hard, refuse_hard_lies
from cpmind.space.position import Position
from cpmind.space.space import MAX_LISTED, can_list
from cpmind.strategy.greedy import choice, ranking
from cpmind.strategy.greedy.choice import Choice, GivenFirst, Quick, best_among
from cpmind.strategy.greedy.playout import Playout, Policy
from cpmind.strategy.limits import check_average
from cpmind.support import Budget, check_range, check_type
from cpmind.support.ranges import MAX_SEED, choose

if TYPE_CHECKING:
    from cpmind.advise.optimal import Optimiser

RANKINGS: dict[str, ranking.Ranking] = {
    Rule.MINIMAX: ranking.MINIMAX,
    Rule.SQUARES: ranking.SQUARES,
    Rule.ENTROPY: ranking.ENTROPY,
    Rule.PARTS: ranking.PARTS,
}
_MAX_WAYS = 1024  # to choose the false marks of a row
_PROOF_SECONDS = 2  # for the default rule's playout, where scores are slow
_MAX_REMEMBERED = 20_000
_OWN = RuleFacts("a rule of one's own")


class Codebreaker:
    """It takes any board of its game, and is quickest when each board extends the last.

    A `certificate` is trusted: check it first. `first` is played on an empty board.
    """

    def __init__(
        self,
        game: Game,
        *,
        rule: str | OwnRule | None = None,
        ending: str | None = None,
        engine: EngineLike | None = None,
        seed: int | None = None,
        certificate: Certificate | None = None,
        candidates_only: bool = False,
        first: CodeLike | None = None,
        settings: EngineSettings | None = None,
    ) -> None:
        check_type("candidates_only", candidates_only, bool)
        self.game, self.ending = game, game.ending(ending)
        engine = None if engine is None else engine_choice(engine)
        self.own = rule if callable(rule) else None
        self.rule, facts = _rule(game, rule, engine, certificate)
        if self.rule == Rule.AVERAGE:
            check_average(game)
        refuse_hard_lies(game, whole=False)
        if facts.listed or self.rule == Rule.CERTIFIED:
            refuse_hard(game, f"the rule {self.rule}")
        candidates_only |= game.hard and not can_list(game)
        self.candidates_only = candidates_only
        self.first = None if first is None else game.playable(first)
        if seed is None:
            seed = random.randint(0, MAX_SEED) if self.rule == Rule.RANDOM else 0
        check_range("the seed", seed, 0, MAX_SEED)
        self.seed = seed
        self._settings = replace(settings or EngineSettings(), seed=seed)
        if self.rule == Rule.CONSISTENT:
            engine = engine or "cpsat"
        draws = not (self.own or self.rule in (Rule.CONSISTENT, Rule.FIRST) or can_list(game))
        self.solver = (Sampled if draws else Solved)(engine, self._settings)
        self.candidates = Listed() if can_list(game) else self.solver
        self._quick = Quick(candidates_only, seed)
        self.choice = _choice(self.rule, self._quick)
        restricted = candidates_only or first is not None
        if self.rule == Rule.CERTIFIED and restricted:
            raise InputError("a certificate names its own guesses, so they cannot be restricted")
        self._certificate, self._follows = certificate, facts.shipped and not restricted
        self._certified_board = None if certificate is None else certificate.board
        self._start = start_of(game, self.ending, certificate) if self._follows else None
        if self._start is None and self.rule == Rule.CERTIFIED:
            cause = f"cpmind has no certificate for {game} under {self.ending}"
            raise InputError(cause, cures=[Cure("certificate", "FILE"), Cure("rule", Rule.AUTO)])
        self._guesses: dict[Board, Code | None] = {}
        self._last_search: tuple[Board, Pick] | None = None
        self._strategy: Policy | None = None

    @property
    def bound(self) -> int | None:
        """The most guesses that a game takes, where a certificate proves it."""
        return None if self._start is None else self._start.left

    @cached_property
    def optimiser(self) -> "Optimiser":
        from cpmind.advise.optimal import Optimiser

        # One worker by default, so that one board gives one guess.
        return Optimiser(self._quick, self._settings.workers or 1)

    def keep_to(self, strategy: Policy) -> None:
        """Play this plan for the whole game from now on, in place of the rule."""
        self._strategy = strategy

    def guess(self, board: Board, budget: Budget) -> Code | None:
        """Return the next guess, or None if no candidate is left. A board keeps its guess."""
        if self.own:
            check_ends(self.own, board)
        if board not in self._guesses:
            pick = self.pick(board, budget)
            if len(self._guesses) >= _MAX_REMEMBERED:
                self._guesses.clear()
            self._guesses[board] = None if pick is None else pick.guess
        return self._guesses[board]

    def pick(self, board: Board, budget: Budget) -> Pick | None:
        if (pick := self._pick(board, budget)) is not None:
            check_guess(board, pick.guess)
        return pick

    def _pick(self, board: Board, budget: Budget) -> Pick | None:
        board = board.with_ending(self.ending)
        refuse_inseparable(self.candidates, board, budget)
        if self.first is not None and not board.clues:
            return Pick(self.first, self.rule)
        if self.own:
            fits = self.candidates.some(board, 1, budget)
            own = self.candidates_only
            return self._bare(own_guess(self.own, board, candidates_only=own) if fits else None)
        if self.rule == Rule.CONSISTENT or (self.rule == Rule.FIRST and not can_list(self.game)):
            find = self.solver.first if self.rule == Rule.FIRST else self.solver.next_guess
            return self._bare(self._telling(find(board, budget), board, budget))
        free = not (self.candidates_only or self.rule == Rule.RANDOM)
        if free and isinstance(self.candidates, Sampled):
            position = self.candidates.padded(board, budget)
        else:
            position = self.candidates.position(board, budget)
        if not position:
            return None
        if (plan := self._strategy) is not None:
            for row in board.clues:
                plan = plan.after(position.space.index(row.guess), row.score)
            return self._bare(position.space.code(plan.guess(position, budget)))
        pick = self.unsearched(board, position, budget)
        return self._searched(pick, board, position, budget) if self.rule == Rule.OPTIMAL else pick

    def unsearched(self, board: Board, position: Position, budget: Budget) -> Pick:
        """Return the pick of a certificate or of the greedy rule, from which `optimal` starts."""
        plan = self.plan(board)
        if isinstance(plan, Certified):
            guess = position.space.code(plan.guess(position, budget))
            return Pick(guess, Rule.CERTIFIED.value, plan, plan.guarantee, "certificate")
        if isinstance(plan, LeastTotal):
            return plan.pick(position, budget)
        if self.rule == Rule.CERTIFIED and (joined := self._joined(board, position, budget)):
            return joined
        # A sample is soon ranked, and may have used the budget up.
        number = plan.guess(position, budget if position.space.whole else Budget())
        name = self.rule
        if isinstance(self.choice, Quick):
            name = SAMPLE if self.choice.samples(position) else Rule.SQUARES.value
        return Pick(position.space.code(number), name, plan)

    def proved(self, pick: Pick, board: Board, position: Position, budget: Budget) -> Pick:
        """Add the bound and its proof. `auto` changes to a certificate that guarantees more."""
        if self.own or (self.game.hard and board.game.lies):  # a lie may bar the secret
            return pick
        slow = ranking.score_work(self.game) > 1 and self.rule == Rule.AUTO
        slow |= not position.space.whole
        bounded = with_bound(pick, position, budget.at_most(_PROOF_SECONDS) if slow else budget)
        if pick.total is not None:
            return bounded
        if pick.bound is None:
            with suppress(LimitReached):
                joined = self._joined(board, position, budget)
                if joined and joined.bound and joined.bound < (bounded.bound or joined.bound + 1):
                    bounded = joined
        return replace(bounded, optimal=bounded.bound == least_known(position))

    def suggested(self, board: Board, position: Position, budget: Budget) -> Code:
        """Return the guess that `proved` ends with, and skip its playout where that has no say."""
        pick = self.pick(board, budget)
        assert pick is not None
        joined = None if pick.bound else self._joined(board, position, budget)
        if joined is None or not (most := joined.bound):
            return pick.guess
        with suppress(LimitReached):
            plan = GivenFirst(position.space.index(pick.guess), self.choice)
            if Playout(budget, work=PROOF_WORK).longest(plan, position, most) <= most:
                return pick.guess
        return joined.guess

    def plan(self, board: Board) -> Choice | Certified:
        """Return the certificate if the rows follow it, and otherwise the greedy rule."""
        by_name = self.rule == Rule.CERTIFIED
        narrowed = board.fix or board.forbid or board.trust or board.min_lies
        if self._start is None or (narrowed and not by_name):  # a certificate would ignore that
            return for_words(self.choice, board, by_default=self.rule == Rule.AUTO)
        if self._certified_board is None:
            line = follow(self._start, board)
        else:
            position = self.candidates.position(board, Budget())
            line = follow_from(self._certified_board, self._start, board, position)
        if line is None:
            return self.choice
        return Certified(line.cursor, line.image, endgame=None if by_name else self.choice)

    def _searched(self, pick: Pick, board: Board, position: Position, budget: Budget) -> Pick:
        known = self.proved(pick, board, position, budget), self._continued(board, budget)
        start = min(filter(None, known), key=lambda it: (not it.bound, it.bound or 0))
        [best] = self.optimiser.least([(board, start)], budget)
        self._last_search = board, best
        return replace(best, rule=self.rule)

    def _continued(self, board: Board, budget: Budget) -> Pick | None:
        """Go on with the last search's strategy, so that its bound holds if this one is cut off."""
        if self._last_search is None or not board.clues:
            return None
        (before, pick), row = self._last_search, board.clues[-1]
        follows = board == before.with_clue(pick.guess, row.score)
        if not (follows and pick.plan and pick.bound and self.game.scoring.is_whole(row.score)):
            return None
        position = self.candidates.position(board, budget)
        plan = pick.plan.after(position.space.index(pick.guess), row.score)
        guess = position.space.code(plan.guess(position, Budget()))
        return Pick(guess, self.rule, plan, pick.bound - 1, pick.proof)

    def _joined(self, board: Board, position: Position, budget: Budget) -> Pick | None:
        """Join a certificate from a board that has left it, if the rule may, and if that helps."""
        if len(position) <= 2 or not self._follows:
            return None
        whole_game = self._certified_board is None
        if (line := join(self._starts(position), board, position, renamed=whole_game)) is None:
            return None
        guess = position.space.code(best_among(line.guesses, position, budget))
        return Pick(guess, Rule.CERTIFIED.value, None, line.guarantee, "certificate")

    def _telling(self, guess: Code | None, board: Board, budget: Budget) -> Code | None:
        """Refuse a candidate that the rule would play for ever."""
        if guess and self.ending is not Ending.HIT and not self.game.scoring.self_parting:
            position = self.candidates.position(board, budget)
            if self.candidates.complete:
                ranking.telling(int(position.candidates[position.cut(guess).guessed][0]), position)
        return guess

    def _bare(self, guess: Code | None) -> Pick | None:
        return None if guess is None else Pick(guess, self.rule)

    def _starts(self, position: Position) -> Iterator[Cursor]:
        """Once every candidate has used a lie, a shipped certificate for fewer lies serves too."""
        fewest = self.game.lies if self._certificate else int(position.spare.max())
        for lies in range(fewest, self.game.lies + 1):
            if start := start_of(self.game.with_lies(lies), self.ending, self._certificate):
                yield start


def _rule(
    game: Game, rule: str | OwnRule | None, engine: object, certificate: Certificate | None
) -> tuple[str, RuleFacts]:
    """With no rule named, a certificate or an engine says which is meant."""
    # In a game that cannot be listed every rule has a use for an engine.
    options = {"certificate": certificate is not None, "engine": engine and can_list(game)}
    meant = [name for name, facts in RULES.items() if options.get(facts.option or "")]
    if rule is None:
        rule = meant[0] if meant else Rule.AUTO
    name = rule_name(rule) if callable(rule) else choose(Rule, rule, "the rule").value
    facts = RULES.get(name, _OWN)
    if options["certificate"] and facts.option != "certificate":
        raise InputError(f"a certificate is for the rule {Rule.CERTIFIED}, not for {name}")
    if options["engine"] and facts.option != "engine":
        raise InputError(f"in {game} the rule {name} uses no engine; {Rule.CONSISTENT} does")
    if facts.listed and not can_list(game):
        cause = f"the rule {name} takes at most {MAX_LISTED:,} codes, and {game} has more"
        raise InputError(cause, cures=[Cure("rule", Rule.AUTO), Cure("codes", "FILE")])
    if name in (Rule.CONSISTENT, Rule.FIRST, Rule.RANDOM) and not game.guessable:
        cause = f"the rule {name} plays candidates, and not every secret has its question"
        raise InputError(cause, cures=[Cure("rule", Rule.AUTO)])
    if (ways := game.scoring.ways) > _MAX_WAYS:
        raise InputError(
            f"a row's false marks can fall in {ways:,} ways; the most is {_MAX_WAYS:,}"
        )
    return name, facts


def _choice(rule: str, quick: Quick) -> Choice:
    """Return what a rule plays where it has only the position to go by."""
    if rule in RANKINGS:
        return choice.Ranked(RANKINGS[rule], quick.candidates_only, quick.seed)
    others: dict[str, Choice] = {
        Rule.FIRST: choice.First(),
        Rule.RANDOM: choice.Drawn(quick.seed),
        Rule.AVERAGE: LeastTotal(quick.candidates_only),
    }
    return others.get(rule, quick)


def next_guess(codebreaker: Codebreaker, board: Board, budget: Budget) -> Code:
    """Return the codebreaker's guess, on a board that is known to have a candidate."""
    if (guess := codebreaker.guess(board, budget)) is None:
        raise InternalError("the codebreaker found no candidate, and there is one")
    return guess
