"""Word games: the wider reading of a board, hard mode, the odds, and whole games."""

import random
import re
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import cpmind
from cpmind import Board, Game, InputError, parse_board
from cpmind.play.record import Record
from cpmind.play.session import Role, Session, Setup
from cpmind.rules.wider import commonness
from cpmind.text.plain import format_board

WORDS = (Path(__file__).parents[1] / "data" / "words.txt").read_text().split()
SMALL = {"codes": ["tower", "mango", "brick", "fluid"], "guess_list": ["mower", "cower", "bowel"]}
HONEST = "mango ----Y\ntower -GGGG"


def marks(secret, guess):
    return str(Game(pegs=len(secret), symbols="A-Z", feedback="marks").score(secret, guess))


def keeps_to(guess, rows):
    """Hard mode, in its plainest form."""
    return all(
        (mark != "G" or guess[at] == word[at])
        and guess.count(word[at]) >= sum(m != "-" for s, m in zip(word, shown) if s == word[at])  # noqa: B905
        for word, shown in rows
        for at, mark in enumerate(shown)
    )


def test_a_word_of_the_guess_list_comes_before_a_lie():
    board = parse_board(HONEST, **SMALL)
    found, why, hint = cpmind.solve(board), cpmind.explain(board), cpmind.suggest(board)
    assert found.codes == (why.example,) == (hint.guess,) == (tuple("COWER"),)
    assert (found.game.lies, why.fewest_lies, hint.game.lies) == (0, 0, 0)
    assert all("codes" in it.assumed and "further guesses" in str(it) for it in (found, why, hint))


def test_a_list_and_lies_that_are_both_stated_are_kept_to():
    found = cpmind.solve(parse_board(HONEST, lies=0, **SMALL))
    assert (found.codes, found.to_json()["unlisted"]) == ((), list("COWER"))


@pytest.mark.parametrize("command", [["solve"], ["solve", "--all"], ["explain"], ["suggest"]])
@pytest.mark.parametrize("lies", [[], ["--lies", 0]])
def test_a_missing_word_is_named_before_any_row(cli, tmp_path, command, lies):
    (words := tmp_path / "list.txt").write_text("tower\nmango\nbrick\nfluid\n")
    rows = ("--clue", "mango ----Y", "--clue", "tower -GGGG")
    said = cli(*command, *rows, "--codes", words, *lies).out.partition("-GGGG")[2]
    assert re.match(r"\s*The secret may be missing", said)
    assert not re.search(r"(?m)^(Guess )?(TOWER|MANGO)|(be|as) (TOWER|MANGO)", said)


@pytest.mark.parametrize(("game", "win"), [("wordle", "CRASH GGGGG"), ("fibble", "CRASH GGGGG")])
def test_a_word_that_won_is_the_secret_though_no_list_has_it(game, win):
    first = "BRICK -G-Y-" if game == "wordle" else "BRICK YG-Y-"
    hint = cpmind.suggest(parse_board(f"{first}\n{win}", game=game, **SMALL))
    assert (hint.solved, hint.guess, hint.game.lies) == (True, tuple("CRASH"), 0)


@pytest.mark.parametrize("role", [Role.KEEP, Role.ASSIST])
def test_a_rare_word_is_found_and_the_record_keeps_the_dictionary(role, tmp_path):
    game, record = Game(pegs=5, words="en", feedback="marks"), Record(tmp_path / "games.db")
    record.save(Session(Setup(role=role, game=game, ending="hit")))
    session = record.resume()
    while not session.match.over:
        guess = session.match.next_guess() if role is Role.KEEP else session.hint().guess
        score = cpmind.Marks(marks("MANGA", guess))
        session.answer(score) if role is Role.KEEP else session.enter(guess, score)
    assert session.match.secret == tuple("MANGA") and session.match.lies() == ()
    while session.match.board.clues:
        session.undo()
    assert session.match.game == game


def test_the_commonest_word_is_listed_and_played_first():
    board = parse_board("HOUSE -GGGG\nSOUSE -GGGG\nDOUSE -GGGG\nROUSE -GGGG", words="en")
    assert cpmind.solve(board).codes == (tuple("MOUSE"), tuple("LOUSE"))
    assert cpmind.suggest(board).guess == tuple("MOUSE")
    game = board.game
    dealt = (Session(Setup(role=Role.BREAK, game=game, seed=n)).match.codemaker for n in range(9))
    middle = sorted(map(commonness(game).get, game.codes()))[game.size // 2]
    assert all(commonness(game)[it.secret] > middle for it in dealt)


@pytest.mark.parametrize(("game", "lies"), [("fibble", 0), ("wordle", 1)])
def test_the_odds_are_those_of_brute_force(game, lies):
    rows = [("SLATE", "--G-G"), ("GRAPE", "-GG-G" if game == "fibble" else "G----")]
    board = parse_board("\n".join(map(" ".join, rows)), game=game, codes=WORDS, lies=lies)
    words, expected = ["".join(it) for it in cpmind.solve(board, limit=None).codes], Counter()
    for word, (row, (guess, shown)) in product(words, enumerate(rows, 1)):
        false = [at for at, it in enumerate(marks(word, guess), 1) if it != shown[at - 1]]
        expected.update((row, at) for at in false + [None] * (len(false) != (game == "fibble")))
    odds = cpmind.explain(board).odds
    assert {(it.row, it.place): it.words for it in odds} == expected and len(words) > 2
    assert [it.words for it in odds] == sorted(expected.values(), reverse=True)


@pytest.mark.parametrize("rule", ["auto", "minimax", "entropy", "first", "consistent"])
@pytest.mark.parametrize("first", [None, "MOUND"])
def test_hard_mode_is_kept_and_evaluate_and_the_guarantee_agree_with_play(rule, first):
    game, lengths = Game(codes=WORDS[:30], guess_list=WORDS, feedback="marks", hard=True), Counter()
    first = first and game.playable(first)
    for secret in WORDS[:30]:
        board, rows, most = Board(game, ending="hit"), [], 99
        while not rows or rows[-1][0] != secret:
            hint = cpmind.suggest(board, rule=rule)
            guess = "".join(hint.guess if rows or not first else first)
            most = min(most, len(rows) + (hint.guarantee or 99)) if rows or not first else most
            assert keeps_to(guess, rows)
            rows.append((guess, marks(secret, guess)))
            board = board.with_clue(*rows[-1])
        assert len(rows) <= most
        lengths[len(rows)] += 1
    if rule != "consistent":  # whose solver has a memory
        assert cpmind.evaluate(game, rule=rule, first=first, ending="hit").histogram == lengths


def test_hard_mode_plays_the_best_guess_that_is_allowed():
    def spread(guess):
        return sum(n * n for n in Counter(marks(it, guess) for it in left).values())

    dice, barred = random.Random(1), 0
    for secret, word in (dice.sample(WORDS, 2) for _ in range(40)):
        rows = [(word, marks(secret, word))]
        left = [it for it in WORDS if marks(it, word) == rows[0][1]]
        board = parse_board(f"hard: yes\n{word} {rows[0][1]}", codes=WORDS)
        best = min(spread(it) for it in WORDS if keeps_to(it, rows))
        assert spread(cpmind.suggest(board).guess) == best
        barred += best > min(map(spread, WORDS))
    assert barred


def test_hard_mode_is_a_header_a_title_and_saved():
    board = parse_board("Wordle, hard mode\nSLATE --G-G", codes=WORDS)
    assert board.game.hard and parse_board(format_board(board)).game == board.game
    assert not parse_board("Hard mode\n1122 1A0B").game.hard


def test_hard_mode_with_a_lie_goes_by_the_marks_that_were_shown():
    hint = cpmind.suggest(parse_board("SLATE --G-G", codes=WORDS, hard=True, lies=1))
    assert keeps_to(hint.guess, [("SLATE", "--G-G")]) and hint.guarantee is None
    with pytest.raises(InputError, match="bars every code"):
        cpmind.suggest(parse_board("GRAPE G----\nSLATE G----", codes=WORDS, hard=True))


@pytest.mark.parametrize(
    "command",
    [
        "suggest --rule optimal",
        "suggest --rule average",
        "suggest --false-marks 1",
        "evaluate --lies 1",
        "play --lies 1 --no-record",
        "exists --depth 3",
        "exists --depth 3 --static",
        "bounds",
        "bounds --average",
        "export cnf --depth 3",
        "generate",
    ],
)
def test_what_cannot_keep_to_hard_mode_refuses_it(cli, command):
    result = cli(*command.split(), "--hard", "--feedback", "marks", "--pegs", 2, "--colors", 3)
    assert result.status == 2 and "hard mode" in result.err
