"""Each kernel against its plain definition, on random positions."""

from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind.rules import OUT
from cpmind.space.position import Position
from cpmind.space.space import space_of
from cpmind.space.symmetry import distinct_guesses, symmetries
from cpmind.strategy import scales
from cpmind.strategy.runtime.workspace import SearchSetup
from cpmind.strategy.search.rings import rings_of
from cpmind.strategy.search.solver import Solver
from cpmind.strategy.search.task import Outcome, Subgame, Task
from tests import brute
from tests.brute import small_game
from tests.variants import position_of, spare_after

TINY = [
    small_game(2, 3, lies=2),
    small_game(3, 3, False, lies=2),
    small_game(3, 2, True, "black", 2),
]
WIDE = [small_game(4, 5, lies=2), small_game(4, 6, False, lies=1)]  # several blocks of guesses
NO_PRUNING = frozenset({"pair", "pigeonhole", "subposition", "rings", "symmetry", "fair-guess"})


@st.composite
def positions(draw, games, most):
    space = space_of(draw(st.sampled_from(games)))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    size = random.integers(2, min(most, space.size) + 1)
    position = np.full(space.size, OUT, np.int8)
    spares = random.integers(0, random.integers(space.game.lies + 1) + 1, size)
    position[random.choice(space.size, size, replace=False)] = spares
    return space, position


def plain(space, position):
    return frozenset((space.code(c), int(s)) for c, s in enumerate(position) if s != OUT)


def question_of(space, spare, depth):
    return Subgame.of(position_of(space.game, spare, False), depth)


def solver_of(space, hit, without=frozenset()):
    return Solver(SearchSetup(space.game, hit, without, memory=1))


def afters(space, position, guess, hit):
    answers = range(len(space.answers) - hit)
    return [spare_after(space.game, position, guess, answer, hit) for answer in answers]


def test_the_table_holds_the_true_scores():
    for game in [*TINY, small_game(3, 4, False)]:
        space, codes = space_of(game), list(game.codes())
        assert [space.code(index) for index in range(space.size)] == codes
        scores = [[space.answers[answer] for answer in row] for row in space.truths]
        assert scores == [[brute.true_score(game, a, b) for a in codes] for b in codes]


@settings(max_examples=150)
@given(positions(TINY, 5), st.booleans(), st.integers(2, 6))
def test_any_position_is_decided_as_by_brute_force(drawn, hit, depth):
    space, position = drawn
    solver = solver_of(space, hit)
    won = brute.wins(space.game, plain(space, position), depth, "hit" if hit else "identify")
    question = question_of(space, position, depth)
    narrow = solver.run(Task(solver.setup, question, 1, 10**9)).outcome
    full = solver.run(Task(solver.setup, question, 0, 10**9)).outcome
    assert full is (Outcome.WON if won else Outcome.LOST)
    assert narrow in (full, Outcome.NOT_FOUND)


@settings(max_examples=30)
@given(positions(WIDE, 625), st.booleans(), st.integers(0, 359), st.integers(0, 1))
def test_the_parts_are_the_positions_after_each_answer(drawn, hit, guess, taken):
    space, position = drawn
    parts = solver_of(space, hit, NO_PRUNING).parts(question_of(space, position, 9), guess, taken)
    expected = [np.maximum(each - taken, OUT) for each in afters(space, position, guess, hit)]
    assert parts == {
        answer: question_of(space, part, 8 - 2 * taken)
        for answer, part in enumerate(expected)
        if (part != OUT).sum() > 1
    }


@settings(max_examples=20)
@given(positions(WIDE, 625), st.booleans())
def test_guesses_are_ranked_by_the_cubes_of_their_parts(drawn, hit):
    space, position = drawn
    ranked = solver_of(space, hit, NO_PRUNING).ranked_guesses(question_of(space, position, 7), 0)
    weights = scales.guide(len(space.answers), space.game.lies + 1, hit)[6]
    costs = [
        sum(weights[part + 1].sum() ** 3 for part in afters(space, position, guess, hit))
        for _, guess in ranked
    ]
    assert sorted(guess for _, guess in ranked) == list(range(space.size))
    assert (np.diff(costs) >= -1e-4 * max(costs)).all()


@settings(max_examples=40)
@given(positions(WIDE, 60), st.booleans(), st.integers(2, 5))
def test_the_sieve_drops_only_guesses_that_leave_an_overweight_part(drawn, hit, depth):
    space, position = drawn
    solver = solver_of(space, hit, frozenset({"symmetry", "triangle"}))
    kept = {guess for _, guess in solver.ranked_guesses(question_of(space, position, depth), 0)}
    answers = len(space.answers)
    weights = scales.scales(answers, space.game.lies + 1, hit, frozenset())[
        answers - hit, depth - 1
    ]
    for guess in sorted(set(range(space.size)) - kept)[::7]:
        parts = afters(space, position, guess, hit)
        assert max(weights[:, part + 1].sum(axis=1).max() for part in parts) > 1


@settings(max_examples=150)
@given(positions(TINY, 6), st.integers(3, 5))
def test_the_sieves_of_kwb_lose_no_win_under_hit(drawn, depth):
    space, position = drawn
    solver = solver_of(space, True, frozenset({"clustering"}))
    found = solver.run(Task(solver.setup, question_of(space, position, depth), space.size, 10**9))
    won = brute.wins(space.game, plain(space, position), depth, "hit")
    assert (found.outcome is Outcome.WON) == won


@settings(max_examples=25)
@given(positions(WIDE, 9))
def test_kwb_drops_the_guesses_that_a_liars_true_answer_leaves_plainly_lost(drawn):
    space, position = drawn
    solver = solver_of(space, True, NO_PRUNING | {"preprocessing"})
    kept = {guess for _, guess in solver.ranked_guesses(question_of(space, position, 3), 1)}

    def beats(liar, guess):
        left = spare_after(space.game, position, guess, space.truths[guess, liar], True)
        others = np.setdiff1d(np.flatnonzero(left != OUT), liar)
        alike = space.truths[guess, others] == space.truths[guess, liar]
        confused = len({*space.truths[liar, others]}) < len(others)
        return confused or (len(others) > 1 and (position[others[alike]] > 0).any())

    liars = np.flatnonzero(position > 0)
    assert kept == {g for g in range(space.size) if not any(beats(x, g) for x in liars if x != g)}


def test_the_rings_are_the_triples_that_no_guess_tells_apart():
    space = space_of(small_game(3, 5, False))
    alike = space.truths[:, :, None] == space.truths[:, None, :]
    inseparable = {
        (a, b, c)
        for a, b, c in combinations(range(space.size), 3)
        if (alike[:, a, b] | alike[:, a, c] | alike[:, b, c]).all()
    }
    assert {tuple(sorted(ring)) for ring in rings_of(space).tolist()} == inseparable != set()
    assert len(rings_of(space_of(small_game(3, 3)))) == 0


@settings(max_examples=30)
@given(
    st.sampled_from(WIDE), st.lists(st.tuples(st.integers(0, 359), st.integers(0, 4)), max_size=2)
)
def test_a_symmetry_keeps_the_scores_and_the_position(game, moves):
    space = space_of(game)
    position = np.full(game.size, game.lies)
    for guess, answer in moves:
        position = spare_after(game, position, guess, answer, False)
    for image in symmetries(position_of(game, position, False)):
        assert (position[image] == position).all()
        assert (space.truths[image][:, image] == space.truths).all()

    def profile(guess):
        return np.sort(space.truths[guess].astype(int) * 8 + position).tobytes()

    chosen = distinct_guesses(position_of(game, position, False))
    assert set(map(profile, chosen)) == set(map(profile, range(space.size)))


def test_the_first_guesses_of_mastermind_are_five_classes():
    space = space_of(small_game(4, 6))
    firsts = ["".join(space.code(guess)) for guess in distinct_guesses(Position.start(space.game))]
    assert firsts == ["1111", "1112", "1122", "1123", "1234"]
