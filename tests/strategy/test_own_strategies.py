"""Strategies for games of one's own, against plain minimax over the user's own answers."""

import itertools
import math
import random
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Clue, Game, InputError, Status
from cpmind.certificate.file import from_bytes, to_bytes
from cpmind.certificate.model import Refutation, Strategy
from cpmind.rules.feedback.table import AnswerTable
from cpmind.support import Budget
from cpmind.text.strategies.graphviz import format_graphviz
from tests.checker.test_plain_checker import verdict_of_both

SEEDS = st.integers(0, 10**6)
ENDINGS = ["identify", "certain", "hit"]


class Plain:
    """A position is a frozenset of (secret, spare lies). No lemma is used."""

    def __init__(self, game, answer, ending):
        self.guesses, self.answer, self.ending = list(game.guesses()), answer, ending
        self.wins, self.total = cache(self._wins), cache(self._total)

    def after(self, position, guess, given):
        left = (it for it in position if self.ending != "hit" or it[0] != guess)
        spares = ((code, spare - (self.answer(code, guess) != given)) for code, spare in left)
        return frozenset(it for it in spares if it[1] >= 0)

    def parts(self, position, guess):
        """Leave out an answer that ends the game."""
        given = {self.answer(code, guess) for code, _ in position} | {None}
        parts = {self.after(position, guess, it) for it in given}
        over = self.ending == "certain"
        return [it for it in parts if it and not (over and [code for code, _ in it] == [guess])]

    def _wins(self, position, depth):
        if len(position) <= 1:
            return depth >= (self.ending != "identify")
        return depth > 0 and any(
            all(self.wins(part, depth - 1) for part in self.parts(position, guess))
            for guess in self.guesses
        )

    def value(self, position):
        return next(depth for depth in itertools.count() if self.wins(position, depth))

    def _total(self, position, depth, own):
        if len(position) == 1:
            return (self.ending != "identify") if self.wins(position, depth) else math.inf
        guesses = [code for code, _ in position] if own else self.guesses
        cuts = [self.parts(position, guess) for guess in guesses] if depth else []
        totals = (
            sum(self.total(it, depth - 1, own) for it in c) for c in cuts if position not in c
        )
        return len(position) + min(totals, default=math.inf)


def random_game(dice, ending, lies, most=6):
    """Return a table or a function on pegs, and its answers. Few guesses single themselves out."""
    letters = dice.choice(["ab", "abc", ["win", "a", '"<b>'], "aaaab", "abcdefg"])
    while True:
        if pegs := dice.random() < 0.3:
            shape = {"pegs": 2, "colors": 3, "repeats": most > 6}
            secrets = list(Game(**shape).codes())
            questions = list(itertools.product("123_", repeat=2))
        else:
            secrets = [(f"s{n}",) for n in range(dice.randint(2, most))]
            named = dice.choice([0, 2, most]) if ending == "identify" else most
            questions = [*secrets[:named], *((f"q {n}",) for n in range(dice.randint(1, 6)))]
            dice.shuffle(questions)
        cells = {pair: dice.choice(letters) for pair in itertools.product(secrets, questions)}
        playable = secrets if pegs else questions
        if len({tuple(cells[s, q] for q in playable) for s in secrets}) == len(secrets):
            break

    def answer(secret, guess):
        return cells[secret, guess]

    if pegs:
        return Game(**shape, feedback=answer, lies=lies), answer, questions
    names = ([name for (name,) in it] for it in (secrets, questions))
    return Game.from_answers(*names, lambda s, q: answer((s,), (q,)), lies), answer, questions


def random_start(seed, ending, lies, most=6):
    """Return a board with two candidates or more, its position, and the oracle."""
    dice = random.Random(seed)
    game, answer, questions = random_game(dice, ending, lies, most)
    plain, board = Plain(game, answer, ending), Board(game, ending=ending)
    position = frozenset((code, lies) for code in game.codes())
    guess = dice.choice(questions)
    true = answer(game.random_code(dice), guess)
    if dice.random() < 0.4 and len(left := plain.after(position, guess, true)) > 1:
        longer = replace(board, clues=(Clue(guess, true),))
        if not game.scoring.is_win(longer.clues[0].score):
            return longer, left, plain
    return board, position, plain


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=40)
@given(SEEDS)
def test_bounds_equal_minimax_and_both_checkers_accept_them(ending, seed):
    board, position, plain = random_start(seed, ending, seed % 3)
    without = ["kwb", "subposition"][: seed % 5]
    found = cpmind.bounds(board, engine="search", workers=1, without=without)
    assert (found.lower, found.upper) == (plain.value(position),) * 2
    assert verdict_of_both(found.lower_certificate) and verdict_of_both(found.upper_certificate)


def mutants(certificate, dice):
    """Yield each with its own answers, as the table that a file holds may be changed too."""
    game, evidence = certificate.game, certificate.evidence
    yield replace(certificate, depth=max(certificate.depth + dice.choice([-1, 1]), 0))
    yield replace(certificate, game=game.with_lies(max(game.lies + dice.choice([-1, 1]), 0)))
    for ending in ENDINGS if game.guessable else ():
        yield replace(certificate, ending=ending)
    name = "guesses" if isinstance(evidence, Strategy) else "reply_guesses"
    for _ in range(3 * bool(len(getattr(evidence, name)))):
        guesses = getattr(evidence, name).copy()
        guesses[dice.randrange(len(guesses))] = dice.randrange(game.guess_count)
        yield replace(certificate, evidence=replace(evidence, **{name: guesses}))
    for _ in range(4 * bool(table := game.table)):
        cells = table.array.copy()
        cells[:, dice.randrange(len(table.questions))] = dice.choices(cells.flat, k=game.size)
        if len(np.unique(cells, axis=0)) == game.size:
            changed = AnswerTable.from_json(table.to_json() | {"table": cells.tolist()})
            yield replace(certificate, game=Game(answers=changed, lies=game.lies))


@pytest.mark.parametrize("ending", ENDINGS)
def test_neither_checker_accepts_a_false_claim(ending):
    seen = Counter()
    for seed in range(25):
        dice = random.Random(seed)
        game, *_ = random_game(dice, ending, seed % 2, most=5)
        value = cpmind.bounds(game, ending=ending, engine="search", workers=1).upper
        for depth in (value - 1, value):
            answer = cpmind.exists(game, ending=ending, depth=depth, engine="search", workers=1)
            for it in mutants(answer.certificate, dice):
                start = frozenset((code, it.game.lies) for code in game.codes())
                won = Plain(it.game, cache(it.game.score), it.ending).wins(start, it.depth)
                true, accepted = won != isinstance(it.evidence, Refutation), verdict_of_both(it)
                assert true or not accepted
                seen[true, accepted] += 1
    assert seen[False, False] > 30 and seen[True, True] > 30


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=50)
@given(SEEDS, st.sampled_from([None, None, 2, 3, 4]), st.booleans())
def test_the_least_total_equals_a_plain_recursion(ending, seed, depth, own):
    board, position, plain = random_start(seed, ending, 0, most=12)
    own = own and board.game.guessable
    found = cpmind.bounds(board, average=True, depth=depth, candidates_only=own, workers=1)
    total = plain.total(position, depth or len(position), own)
    if total == math.inf:
        assert found.status is Status.NO
    else:
        assert (found.lower, found.upper) == (total, total)
        assert cpmind.verify(from_bytes(to_bytes(found.upper_certificate))).total == total


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=8)
@given(SEEDS)
def test_a_least_total_that_is_split_into_tasks_resumes(tmp_path_factory, ending, seed):
    board, position, plain = random_start(seed, ending, 0, most=12)
    path = tmp_path_factory.mktemp("run") / "total.db"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cpmind.strategy.average.driver.QUOTA", 30)
        runs = [cpmind.bounds(board, average=True, workers=1, checkpoint=path) for _ in range(2)]
    assert {(it.lower, it.upper) for it in runs} == {(plain.total(position, 99, False),) * 2}


@settings(max_examples=15)
@given(SEEDS)
def test_the_shortest_list_equals_trying_every_list(seed):
    board, position, plain = random_start(seed, "identify", seed % 2, most=4)

    def parts_all(guesses):
        return all(
            sum(plain.answer(a, it) != plain.answer(b, it) for it in guesses) > s + t
            for (a, s), (b, t) in itertools.combinations(position, 2)
        )

    lists = (itertools.combinations_with_replacement(plain.guesses, n) for n in itertools.count())
    shortest = next(filter(parts_all, itertools.chain.from_iterable(lists)))
    found = cpmind.bounds(board, static=True, workers=1)
    assert (found.lower, found.upper) == (len(shortest),) * 2
    assert verdict_of_both(found.upper_certificate)


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=8)
@given(SEEDS)
def test_a_file_is_followed_in_the_user_s_own_game(tmp_path_factory, ending, seed):
    game, *_ = random_game(random.Random(seed), ending, seed % 2)
    value = cpmind.bounds(game, ending=ending, workers=1).upper
    path = tmp_path_factory.mktemp("run") / "own.cert"
    answer = cpmind.exists(game, ending=ending, depth=value, certificate=path, workers=1)
    drawing = format_graphviz(answer.certificate, Budget()).replace('\\"', "")
    assert all(line.count('"') in (0, 2) for line in drawing.splitlines())
    if table := game.table:  # as a spreadsheet sorts it
        game = Game.from_answers(
            table.secrets[::-1], sorted(table.questions), game.score, game.lies
        )
    assert cpmind.verify(path, game=game).valid
    for how in ({"certificate": path}, {"rule": "optimal"}):
        assert cpmind.evaluate(game, ending=ending, codemaker="worst", **how).worst == value
        assert cpmind.suggest(Board(game, ending=ending), **how).guarantee == value


def parity(secret, guess):
    return sum(a == b for a, b in zip(secret, guess, strict=True)) % 2 + (secret < guess)


@pytest.mark.parametrize(
    "games",
    [
        [
            Game.from_answers("abcd", "xy", lambda s, q, k=k: (ord(s) + k) >> (q == "x") & 1)
            for k in (0, 1)
        ],
        [Game(pegs=2, colors=3, feedback=it) for it in (parity, lambda s, g: parity(s, g) + 1)],
    ],
    ids=["tables", "functions"],
)
def test_games_that_differ_only_in_their_answers_share_no_file(games, tmp_path):
    first, second = (cpmind.bounds(it, certificates=tmp_path, workers=1) for it in games)
    assert len({*first.certificates, *second.certificates}) == 4
    with pytest.raises(InputError, match="differ"):
        cpmind.verify(first.certificates[1], game=games[1])
    with pytest.raises(InputError, match="is for"):
        cpmind.suggest(Board(games[1]), certificate=first.certificates[1])
    for how in ({}, {"average": True}):
        path = tmp_path / f"{len(how)}.db"
        assert cpmind.bounds(games[0], checkpoint=path, workers=1, **how).status is Status.OK
        with pytest.raises(InputError, match="another game"):
            cpmind.bounds(games[1], checkpoint=path, workers=1, **how)


@pytest.mark.parametrize(("ending", "value"), [("identify", 2), ("hit", 3)])
@pytest.mark.parametrize("classes", [150, 260], ids=["compiled", "general"])
def test_a_game_may_have_hundreds_of_answers(classes, ending, value):
    def answer(secret, question):
        return 1000 * (question % 29) + (secret + question) % 280 * classes // 280

    game = Game.from_answers(range(280), range(280), answer)
    found = cpmind.bounds(game, ending=ending, workers=1)
    assert found.lower == found.upper <= value
    assert verdict_of_both(found.lower_certificate) and verdict_of_both(found.upper_certificate)


def test_a_game_may_have_more_than_65_536_questions(tmp_path):
    """Only the last two tell anything."""
    game = Game.from_answers(
        range(4), range(10, 70_000), lambda s, q: q > 69_997 and s >> q % 2 & 1, 1
    )
    for _ in range(2):
        found = cpmind.bounds(game, workers=1, checkpoint=tmp_path / "worst.db")
        total = cpmind.bounds(game.with_lies(0), average=True, checkpoint=tmp_path / "total.db")
        assert (found.lower, found.upper, total.lower, total.upper) == (5, 5, 8, 8)
    assert cpmind.verify(from_bytes(to_bytes(found.upper_certificate)), game=game).valid


def test_a_slow_function_keeps_to_the_time_limit():
    game = Game(pegs=4, colors=9, feedback=parity)
    assert cpmind.exists(game, depth=9, ending="hit", time_limit=0.2).status is Status.UNKNOWN


def test_a_table_of_values_and_a_static_proof_are_used_again(tmp_path):
    grid = {"pegs": 2, "colors": [2, 3], "feedback": parity, "certificates": tmp_path, "workers": 1}
    first, second = cpmind.table(**grid), cpmind.table(**grid)
    assert [(it.range, "stored") for it in first.cells] == [
        (it.range, it.engine) for it in second.cells
    ]
    game = first.cells[1].game
    formula, _ = cpmind.exists(game, static=True, depth=2, proof=tmp_path).proof_files
    assert cpmind.verify(formula, game=game).valid


def test_twelve_coins_take_three_weighings():
    pans = itertools.product((-1, 0, 1), repeat=12)
    weighings = {str(it): it for it in pans if sum(it) == 0 and it > (0,) * 12}
    coins = [*range(1, 13), *range(-12, 0)]
    game = Game.from_answers(coins, weighings, lambda c, w: weighings[w][abs(c) - 1] * c // abs(c))
    found, total = cpmind.bounds(game, workers=1), cpmind.bounds(game, average=True, workers=1)
    assert (game.guess_count, found.range, total.range) == (36_894, "3", "72")
    assert verdict_of_both(found.upper_certificate)


def test_a_lie_that_only_the_guess_could_give_truly_is_no_win():
    names = ["a", "b", "c"]
    game = Game.from_answers(names, names, lambda secret, guess: int(secret == guess), lies=1)
    found = cpmind.evaluate(game, rule="consistent", ending="hit", codemaker="worst")
    assert found.worst == 3


def test_a_printed_list_of_questions_can_be_typed_again():
    game = Game.from_answers("ABC", ["A v B", "A v C"], lambda it, asked: int(it in asked))
    (line,) = [it for it in str(cpmind.bounds(game, static=True)).splitlines() if "Guesses" in it]
    assert cpmind.exists(game, static=True, guesses=line.removeprefix("Guesses: ")).depth == 2
