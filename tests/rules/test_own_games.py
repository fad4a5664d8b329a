"""Games of one's own, against brute force over the user's own function."""

import itertools
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Clue, Game, InputError, OwnFeedback

ENGINES = ["enum", "sat", "cpsat"]


def exact(secret, guess):
    return sum(a == b for a, b in zip(secret, guess, strict=True))


class Mixed(OwnFeedback):
    """It uses every operation that a sum has."""

    def score(self, secret, guess):
        first = secret.count(guess[0])
        return f"{exact(secret, guess) % 2}/{2 * first - (secret[-1] == guess[0])}/{int(first < 2)}"

    def equations(self, secret, guess, answer):
        parity, weighed, few = map(int, answer.split("/"))
        yield secret.exact(guess) % 2 == parity
        yield 2 * secret.count(guess[0]) - secret.has(secret.pegs, guess[0]) == weighed
        yield (secret.count(guess[0]) < 2) == few


def fitting(board, answer):
    wrong = {
        code: tuple(
            row for row, it in enumerate(board.clues, 1) if str(answer(code, it.guess)) != it.score
        )
        for code in board.game.codes()
    }
    return {code: rows for code, rows in wrong.items() if len(rows) <= board.game.lies}


def random_board(game, dice, rows):
    guesses = [game.random_guess(dice) for _ in range(rows)]
    secrets = [game.random_code(dice)] * 3 + [game.random_code(dice)]
    return Board(game, tuple(Clue(it, game.score(dice.choice(secrets), it)) for it in guesses))


def random_table(dice, lies=0):
    """Its questions name all of its secrets, some or none."""
    while True:
        secrets = [f"s{n}" for n in range(dice.randint(1, 6))]
        questions = [*secrets[: dice.choice([0, 2, 6, 6])], "q 1", "q 2"]
        dice.shuffle(questions)
        cells = {pair: dice.choice("abc") for pair in itertools.product(secrets, questions)}
        if len({tuple(cells[s, q] for q in questions) for s in secrets}) == len(secrets):
            return Game.from_answers(secrets, questions, lambda *it: cells[it], lies), cells  # noqa: B023


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("feedback", [Mixed(), Mixed().score], ids=["equations", "function"])
@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_a_feedback_of_one_s_own_equals_brute_force(engine, feedback, seed):
    dice = random.Random(seed)
    game = Game(pegs=3, colors=4, repeats=dice.random() < 0.7, feedback=feedback, lies=seed % 3)
    board = random_board(game, dice, 4)
    found = cpmind.solve(board, engine=engine, limit=None, likely=seed % 2 == 0).codes
    assert {code.code: code.wrong_rows for code in found} == fitting(board, Mixed().score)
    fewest = min(map(len, fitting(board.with_lies(4), Mixed().score).values()))
    assert cpmind.explain(board, engine=engine).fewest_lies == fewest


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_a_table_equals_brute_force(engine, seed):
    dice = random.Random(seed)
    game, cells = random_table(dice, seed % 3)
    board = random_board(game, dice, 4)
    found = cpmind.solve(board, engine=engine, limit=None).codes
    assert {it.code: it.wrong_rows for it in found} == fitting(board, lambda s, q: cells[s + q])
    assert cpmind.explain(board, engine=engine).status is cpmind.Status.OK
    assert cpmind.parse_board(cpmind.format_board(board)) == board


def test_the_solvers_agree_on_a_game_too_large_to_list():
    game, dice = Game(pegs=16, colors=3, feedback=Mixed(), lies=1), random.Random(1)
    secret, guesses = game.random_code(dice), [game.random_code(dice) for _ in range(16)]
    board = Board(
        game,
        tuple(Clue(it, game.score(secret, it)) for it in guesses),
        fix=[*enumerate(secret[:6], 1)],
    )
    sat, cpsat = ({*cpmind.solve(board, engine=it, limit=None).codes} for it in ENGINES[1:])
    assert sat == cpsat and secret in sat


@pytest.mark.parametrize("rule", ["auto", "minimax", "entropy"])
@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_a_guarantee_holds_in_any_table(rule, seed):
    dice = random.Random(seed)
    game, cells = random_table(dice, seed % 2)
    board = Board(game).with_ending(
        dice.choice(["certain", "hit", "identify"]) if game.guessable else None
    )

    def longest(board):
        if (hint := cpmind.suggest(board, rule=rule)).status is cpmind.Status.NONE or hint.solved:
            return 0
        answers = [*sorted(set(cells.values())), *["win"] * (board.ending == "hit")]
        rest = 1 + max(longest(board.with_clue(hint.guess, it)) for it in answers)
        assert rest <= hint.guarantee
        return rest

    worst = cpmind.evaluate(game, rule=rule, ending=board.ending, codemaker="worst").worst
    assert game.size == 1 or worst == longest(board)


@pytest.mark.parametrize("codemaker", ["honest", "random", "adaptive"])
def test_whole_games_end_under_a_feedback_of_one_s_own(codemaker):
    game = Game(pegs=3, colors=3, feedback=exact, lies=1)
    assert cpmind.evaluate(game, codemaker=codemaker).games == 27
    assert pickle.loads(pickle.dumps(game)) == game


def test_a_function_plays_as_the_built_in_feedback_that_it_copies():
    own, black = (Game(pegs=3, colors=3, feedback=it) for it in (exact, "black"))
    assert (
        cpmind.evaluate(own, rule="minimax").histogram
        == cpmind.evaluate(black, rule="minimax").histogram
    )


class Wrong(Mixed):
    def equations(self, secret, guess, answer):
        return [secret.exact(guess) == 0]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Game(feedback=Wrong), "but its equations"),
        (lambda: Game(feedback=lambda s, g: 1 / 0), "raised ZeroDivisionError"),
        (lambda: Game(feedback=lambda s, g: None), "must be text or a whole number"),
        (lambda: Game(feedback=exact, max_slip=1), "no size"),
        (lambda: Game.from_answers("aba", "x", min), "'a' is listed twice"),
        (lambda: Game.from_answers("ab", "xx", min), "'x' is listed twice"),
        (lambda: Game.from_answers("ab", "x", max), "no question tells the secrets 'a' and 'b'"),
        (lambda: Game.from_answers("ab", "x", lambda s, q: 0.5), "answer of 'a' to 'x' is 0.5"),
        (lambda: Game.from_answers(range(10**4), range(10**4), max), "answers in all"),
        (lambda: Board(Game.from_answers("ab", "x", min), ending="hit"), "no question is named"),
        (
            lambda: Board(Game.from_answers("ab", "x", min)).with_clue("x", "c"),
            "not one of the answers",
        ),
        (lambda: cpmind.suggest(Board(Game(pegs=2, feedback=lambda s, g: s[0]))), "same answer"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_first_row_longer_than_any_cell_may_be_is_read(tmp_path, delimiter):
    questions = [f"is it below {n:0150}" for n in range(1000)]

    def answer(secret, question):
        return int(secret < int(question[-4:]))

    rows = [["", *questions], *([s, *(answer(s, q) for q in questions)] for s in range(3))]
    (tmp_path / "t.csv").write_text("\n".join(delimiter.join(map(str, row)) for row in rows))
    assert Game(answers=tmp_path / "t.csv") == Game.from_answers(range(3), questions, answer)
