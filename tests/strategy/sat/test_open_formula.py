"""`StrategyModel`: its variables mean what they say, and constraints of one's own hold."""

import itertools
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pysat.solvers import Minisat22

import cpmind
from cpmind import Game, InputError, LimitReached, StrategyModel
from tests.strategy.test_own_strategies import ENDINGS, SEEDS, random_start

GAME = Game(pegs=2, colors=3, lies=1)


@settings(max_examples=100)
@given(SEEDS, st.sampled_from(ENDINGS), st.integers(1, 3))
def test_playing_only_candidates_agrees_with_brute_force(seed, ending, rounds):
    board, start, plain = random_start(seed, ending, seed % 2, most=4)
    assume(board.game.guessable)
    text, given = board.game.text, {plain.answer(c, g) for c, _ in start for g in plain.guesses}
    if ending == "hit":
        given = {plain.answer(c, g) for c, _ in start for g in plain.guesses if c != g}

    @cache
    def wins(position, left):
        after = lambda guess: (plain.after(position, guess, it) for it in given)  # noqa: E731
        tries = (all(wins(it, left - 1) for it in after(guess)) for guess, _ in position)
        return len(position) < 2 or (left > 0 and any(tries))

    model = StrategyModel(board, depth=rounds + (ending != "identify"))
    for node, guess, (code, _) in itertools.product(model.nodes, plain.guesses, start):
        itself = [it for it in [model.alive.get((node, text(guess), 0))] if it]
        model.add_clause(
            [-model.guess[node, text(guess)], -model.alive[node, text(code), 0], *itself]
        )
    assert (model.solve() is not None) == wins(start, rounds)


def test_a_first_guess_of_ones_own_is_played_or_shown_to_lose():
    for guess, wins in ("21", True), ("33", False):
        model = StrategyModel(GAME.with_lies(0), depth=3)
        model.add_clause([model.guess["root", guess]])
        after = (
            cpmind.Board(GAME.with_lies(0)).with_clue(guess, cpmind.score(it, guess))
            for it in GAME.codes()
        )
        assert all(cpmind.exists(it, depth=2, engine="sat") for it in after) == wins
        found = model.solve(solver="glucose4")
        assert (found is not None) == wins
        assert not wins or [*GAME.guesses()][found.evidence.guesses[-1]] == tuple(guess)


def test_counts_of_ones_own_hold():
    for kinds, wins in (1, False), (2, True):
        model = StrategyModel(Game(pegs=2, colors=2, lies=1), depth=5)
        used = {guess: model.variable() for _, guess in model.guess}
        for (_, guess), played in model.guess.items():
            model.add_clause([-played, used[guess]])
        model.at_most(used.values(), kinds)
        model.at_least([used["11"]], 1)
        assert (model.solve() is not None) == wins


@pytest.mark.parametrize("techniques", ["all", "", ["pair", "closing"]])
def test_another_solvers_model_is_decoded_and_checked(cli, tmp_path, techniques):
    model = StrategyModel(Game(pegs=2, colors=2, lies=1), depth=5, techniques=techniques)
    with Minisat22(bootstrap_with=model.clauses) as solver:
        assert solver.solve()
        literals = solver.get_model()
    assert cpmind.verify(model.decode(literals)).worst == 5
    with pytest.raises(InputError, match="no strategy"):
        model.decode([-abs(it) for it in literals])
    model.write_dimacs(formula := tmp_path / "f.cnf")
    (found := tmp_path / "model").write_text(str(literals))
    assert cli("export", "certificate", formula, "--model", found, "-o", tmp_path / "c").status == 0


def test_bad_input_and_limits_are_no_verdicts():
    model = StrategyModel(GAME, depth=4)
    for literals in [0], [10**9], ["1"], [True], 3:
        with pytest.raises(InputError):
            model.add_clause(literals)
    with pytest.raises(KeyError):
        model.guess["root", "14"]
    with pytest.raises(InputError, match="'cubes' is not one"):
        StrategyModel(GAME, depth=4, techniques="pair, cubes")
    with pytest.raises(LimitReached):
        model.solve(time_limit=0)
