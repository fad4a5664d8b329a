from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Clue, Game, InputError, Status
from cpmind.play import generate as puzzles
from cpmind.play.generate import generate
from cpmind.report.puzzles import lock_text, puzzle_lines
from tests import brute
from tests.variants import any_game

WORDS = ["tale", "late", "tall", "tell", "bell", "ball", "bale", "belt", "melt", "malt", "meal"]


def check(puzzle):
    board, clues = puzzle.board, puzzle.board.clues
    assert brute.candidates(board) == {puzzle.secret: 0}
    wrong = [row for row, it in enumerate(clues, 1) if brute.slip(board.game, puzzle.secret, it)]
    assert puzzle.wrong_rows == tuple(wrong)
    assert all(brute.candidates(replace(board, clues=(it,)).with_lies(0)) for it in clues)
    assert puzzle.secret not in [clue.guess for clue in clues]
    for row in range(len(clues)):
        assert len(brute.candidates(replace(board, clues=clues[:row] + clues[row + 1 :]))) > 1


@pytest.mark.parametrize(
    ("game", "options"),
    [
        (Game(), {}),
        (Game(pegs=3, colors=5, lies=2), {"engine": "sat"}),
        (Game(pegs=3, colors=6, repeats=False, lies=1), {"engine": "cpsat"}),
        (Game(pegs=3, colors=4, feedback="black", lies=1, max_slip=1), {"ending": "hit"}),
        (Game(pegs=3, colors=4, feedback="marks", lies=1), {}),
        (Game(pegs=3, colors=4, feedback="marks", false_marks=1), {}),
        (Game(codes=WORDS, feedback="total", lies=1), {}),
    ],
    ids=str,
)
def test_a_puzzle_has_one_answer_all_its_lies_and_no_spare_row(game, options):
    answer = generate(game, count=3, seed=1, **options)
    assert (answer.status, len(answer.puzzles)) == (Status.FOUND, 3)
    for puzzle in answer.puzzles:
        check(puzzle)


@settings(max_examples=40)
@given(game=any_game(("black-white", "black", "marks")), seed=st.integers(0, 99))
def test_a_tiny_game_gives_a_sound_puzzle_or_says_why_not(game, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(puzzles, "_SECRETS_TRIED", 3)
        if game.size == 1:
            with pytest.raises(InputError, match="one code"):
                generate(game)
        elif (answer := generate(game, seed=seed)).puzzles:
            check(answer.puzzles[0])
        else:
            assert (answer.status, "3 secrets" in answer.reason) == (Status.UNKNOWN, True)


def test_a_seed_gives_the_same_puzzles_and_is_reported():
    drawn = generate(Game(lies=1), count=2)
    assert drawn == generate(Game(lies=1), count=2, seed=drawn.seed)
    assert generate(Game(), seed=1).puzzles != generate(Game(), seed=2).puzzles


@pytest.mark.parametrize("symbols", ["0-9", "RGBYOP", "red,green,blue", "🔴🟢🔵🟡"])
@pytest.mark.parametrize("lock", [False, True])
def test_the_text_of_a_puzzle_reads_back(symbols, lock):
    answer = generate(Game(pegs=3, symbols=symbols, lies=1), seed=1)
    read = cpmind.parse_board("\n".join(puzzle_lines(answer, lock=lock, reveal=True)))
    assert (read, read.warnings) == (answer.puzzles[0].board, ())


def test_every_hint_reads_back():
    game = Game(pegs=11, colors=10)
    board = Board(game, tuple(Clue("01234567890", it) for it in game.scoring.well_formed()))
    assert cpmind.parse_board(lock_text(board)) == board


def test_the_command(cli):
    answer = cli("generate", "--lies", 1, "--seed", 5, "--count", 2, "--json").json
    assert (answer["status"], answer["seed"], len(answer["puzzles"])) == ("found", 5, 2)
    puzzle = answer["puzzles"][0]
    assert set(puzzle["clues"][0]) == {"guess", "exact", "misplaced"}
    board = cpmind.parse_board(cli("generate", "--lies", 1, "--seed", 5, "--lock").out)
    (code,) = cpmind.solve(board).codes
    assert (list(code), list(code.wrong_rows)) == (puzzle["secret"], puzzle["wrong_rows"])
    assert cli("generate", "--time-limit", 0).status == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--feedback", "total"), "anagrams"),
        (("--feedback", "black", "--lock"), "black-white"),
        (("--count", 0), "number of puzzles"),
        (("--lies", 101), "lies of a puzzle"),
    ],
)
def test_what_cannot_be_made_is_refused_at_once(cli, options, cause):
    status, _, err = cli("generate", *options)
    assert (status, cause in err) == (2, True)


def test_the_time_limit_and_progress_reach_a_search_that_finds_no_lie():
    game, seen = Game(pegs=1, colors=2, lies=10), []
    assert "time limit" in generate(game, time_limit=0).reason
    generate(game, time_limit=0.2, progress=seen.append)
    assert len({it.message for it in seen}) > 1
