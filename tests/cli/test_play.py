import io
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import cpmind
from cpmind.play.record import Record

SECRET = ("--secret", "3632", "--codemaker", "honest")
SLIP = Path(__file__).parents[2] / "examples" / "mis-scored.txt"
LIST = Path(__file__).parents[1] / "data" / "words.txt"
WORDS = ("CRANE", "TRACE", "CRATE", "SLOTH", "REACT")


class Player(io.StringIO):
    """A stdin that is also the stdout, so that a script can read the screen before it types."""

    def __init__(self, script):
        super().__init__()
        self._lines = iter(script(self) if callable(script) else script)

    def readline(self, size=-1):
        line = next(self._lines, None)
        return "" if line is None else f"{line}\n"[:size]

    @property
    def guess(self):
        return re.findall(r"I guess  (.*)", self.getvalue())[-1]

    @property
    def over(self):
        return "Your code is" in self.getvalue()


@pytest.fixture
def play(cli, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CPMIND_RECORD", "games.db")
    monkeypatch.setattr("secrets.randbits", lambda bits: 1)  # the seed of a game that names none

    def run(script, *options):
        player = Player(script)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", player)
            patch.setattr(sys, "stdout", player)
            result = cli("play", *options)
        return result._replace(out=player.getvalue())

    return run


def keeping(secret, wrong=None):
    """Score each guess truly, but for the rows in `wrong`."""

    def script(player):
        row = 0
        while not player.over and "No code fits" not in player.getvalue():
            row += 1
            yield (wrong or {}).get(row) or str(cpmind.score(secret, player.guess))

    return script


def test_a_whole_game_as_the_codebreaker(play):
    game = play(["1122", "1 3 4 4", "3,6,3,2"], *SECRET)
    assert game.status == 0
    assert "Break my code in 10 guesses." in game.out
    assert "1  1 1 2 2  ●···  1A0B   256 codes fit, 9 guesses left" in game.out
    assert "2  1 3 4 4  ○···  0A1B" in game.out
    assert "You broke the code in 3 guesses: it was 3632." in game.out
    assert "\x1b" not in game.out


@pytest.mark.parametrize("codemaker", ["honest", "random", "adaptive"])
def test_the_hints_win_within_their_guarantee_and_the_lies_are_shown(play, codemaker):
    def script(player):
        while True:
            yield "hint"
            yield re.findall(r"Try  (.*)", player.getvalue())[-1]

    out = play(script, "--lies", 1, "--codemaker", codemaker, "--seed", 3).out
    guesses, secret = re.search(r"You broke the code in (\d+) guesses: it was (\d+)", out).groups()
    assert int(guesses) <= int(re.search(r"At worst it takes (\d+)", out)[1])
    rows = re.findall(r"^ +(\d+)  ([\d ]{7})  \S+  (\dA\dB)", out, re.M)
    lies = [row for row, guess, given in rows if str(cpmind.score(secret, guess)) != given]
    assert len(rows) == int(guesses)
    assert re.findall(r"Row (\d+) .* its true score is", out) == lies
    assert bool(lies) == (codemaker != "honest")


def test_a_winning_score_is_doubted_while_it_could_be_a_lie(play):
    out = play(["3632"] * 3, *SECRET, "--lies", 1).out
    assert "That winning score may be a lie" in out
    assert "You broke the code in 2 guesses" in out
    assert "in 1 guess:" in play(["3632"], *SECRET, "--lies", 1, "--ending", "hit").out


def test_a_typo_costs_no_turn(play):
    typos = ["112", "1127", "", "hint me", "mend 1 1A0B", "\x1b[2J", "undo", "[bold]", "/"]
    out = play([*typos, "3632"], *SECRET, "--guesses", 1).out
    assert "You broke the code in 1 guess" in out
    assert "'7' is not one of the symbols 123456" in out
    assert "\x1b" not in out


def test_a_mistyped_command_is_named(play):
    out = play(["hnit", "mend 1 1A0B"], *SECRET).out
    assert "Did you mean hint?" in out and "mend is a command of another role" in out


def test_a_score_of_too_many_pegs_costs_no_row_and_no_lie(play):
    out = play(["5 0", "3 2", "1 0", "mend 1 9 9", "q"], "--role", "keep", "--lies", 1).out
    assert re.findall(r"counts (\d+) pegs", out) == ["5", "5", "18"]
    assert re.findall(r"score (\d)>", out) == list("11122")


def test_the_adaptive_codemaker_says_whether_it_may_swap_the_code(play):
    assert "may swap" in play([], "--codemaker", "adaptive").out
    assert "may swap" not in play([], "--codemaker", "adaptive", "--secret", "3632").out


def test_ctrl_c_keeps_the_game_and_says_how_to_go_on(play):
    def script(player):
        yield "1122"
        raise KeyboardInterrupt

    left = play(script, *SECRET, "--record", "my games.db")
    assert left.status == 130
    assert "`cpmind play --resume --record 'my games.db'`" in left.err
    assert "in 2 guesses" in play(["3632"], "--resume", "--record", "my games.db").out


def test_a_record_that_fails_for_a_while_loses_nothing(play, tmp_path):
    def script(player):
        yield from ("1122", "1344")
        (tmp_path / "games.db").rmdir()
        yield "3632"

    (tmp_path / "games.db").mkdir()
    assert play(script, *SECRET).err.count("not recorded") == 1
    assert [tally.spread for tally in Record("games.db").tallies()] == [{3: 1}]


def test_running_out_and_resigning_show_the_code(play):
    assert "No guess is left. The code was 3632." in play(["1111"] * 10, *SECRET).out
    assert "You gave up. The code was 3632." in play(["resign"], *SECRET).out


def test_undo_and_save(play, tmp_path):
    (tmp_path / "mine.txt").write_text("precious")
    lines = ["1122", "5555", "undo", "save mine.txt", "save no/such", "save", "1344", "save", "q"]
    out = play(lines, *SECRET, "--lies", 1).out
    assert "mine.txt exists" in out and "cannot write no/such" in out
    assert (tmp_path / "mine.txt").read_text() == "precious"
    expected = cpmind.parse_board("1122 1A0B\n1344 0A1B", game="mastermind", lies=1)
    assert cpmind.read_board(tmp_path / "board-1.txt") == expected


def test_names_may_be_cut_short_where_that_is_clear(play):
    options = ("--symbols", "red,blue,black", "--secret", "red red blue black")
    out = play(["rrbb", "R r blu bla"], *options).out
    assert "'b' is not one of the symbols" in out
    assert "You broke the code in 1 guess" in out


def test_a_code_that_spells_a_command_is_a_guess(play):
    out = play(["undo", "/undo", "hint"], "--symbols", "a-z", "--secret", "hint").out
    assert "Row 1 is taken back." in out
    assert "You broke the code in 1 guess" in out


@pytest.mark.parametrize(
    ("options", "secret"),
    [
        (["--rule", "certified"], "3632"),
        (["--rule", "certified", "--game", "ab"], "0925"),
        (["--rule", "minimax", "--ending", "hit"], "3632"),
        (["--rule", "optimal", "--colors", 2], "1221"),
        (["--engine", "sat", "--pegs", 7, "--colors", 9], "9182736"),
    ],
)
def test_a_whole_game_as_the_codemaker_with_a_lie(play, options, secret):
    game = play(keeping(secret, {1: "3A1B"}), "--lies", 1, *options)
    first = re.search(r"I guess  (.*)", game.out)[1].replace(" ", "")
    assert game.status == 0
    assert f"Your code is {secret}." in game.out
    true = cpmind.score(secret, first)
    assert f"Row 1 ({first}) was scored 3A1B, and its true score is {true}." in game.out


def test_too_many_slips_are_named_and_can_be_mended(play):
    def script(player):
        yield from keeping("3632", {1: "0 black 0 white"})(player)
        yield from ("1A1B", "mend", "mend 9 0A0B", "secret 3632")
        yield re.search(r"type: (mend .*)", player.getvalue())[1]
        while not player.over:
            yield str(cpmind.score("3632", player.guess))

    out = play(script, "--rule", "minimax").out
    assert re.search(r"Rows 1.* cannot (both|all) be true", out)
    assert re.search(r"1  1 1 2 2 .* 0A0B   <- suspect", out)
    assert "the scores clash" in out
    assert "Row 1 (1122) was scored 0A0B, and its true score is 1A0B." in out
    assert "Your code is 3632." in out


def test_a_wrong_code_at_the_end_can_be_disputed(play):
    options = ("--role", "keep", "--pegs", 1, "--colors", 2, "--ending", "identify")
    out = play(["0A0B", "no", "1", "mend 1 1A0B"], *options).out
    assert re.findall(r"Your code is (\d)", out) == ["2", "1"]
    assert "Then I did not find your code." in out
    assert "Row 1 (1) was scored 0A0B, and its true score is 1A0B." in out


@pytest.mark.parametrize("denial", ["no", "1", "secret 1"])
def test_a_wrong_code_is_no_win_and_the_game_waits_for_a_mend(play, denial):
    options = ("--role", "keep", "--pegs", 1, "--colors", 2, "--ending", "identify")
    assert "--resume" in play(["0A0B", denial, ""], *options).err
    assert [(t.wins, t.unfinished) for t in Record("games.db").tallies()] == [(0, 1)]
    out = play(["mend 1 1A0B", ""], "--resume").out
    assert "I did not find your code" in out and re.findall(r"Your code is (\d)", out) == ["1"]
    assert [(t.wins, t.unfinished) for t in Record("games.db").tallies()] == [(1, 0)]


@pytest.mark.parametrize("typed", [False, True])
def test_a_game_that_ends_offers_its_review(play, monkeypatch, typed):
    monkeypatch.setattr(Player, "isatty", lambda _: typed, raising=False)
    out = play(["1111", "3632", "review", ""], *SECRET).out
    if not typed:
        out = play([], *re.search("`cpmind play (--review .*)`", out)[1].split()).out
    assert "Row 1 had most to gain" in out
    assert [(it.wins, it.helped) for it in Record("games.db").tallies()] == [(1, 0)]


def test_a_game_that_was_left_is_resumed(play):
    left = play(["1122", "hint", "1344"], "--secret", "3632", "--lies", 1)
    assert "--resume" in left.err
    resumed = play(["3632"] * 3, "--resume").out
    rows = re.findall(r"^ +[12]  .*?\dB", left.out, re.M)
    assert len(rows) == 2 and all(row in resumed for row in rows)
    assert "it was 3632" in resumed
    assert [(t.games, t.wins, t.helped) for t in Record("games.db").tallies()] == [(1, 1, 1)]
    assert "no unfinished game" in play([], "--resume").err


def test_a_line_for_a_board_that_has_moved_on_elsewhere_is_dropped(play):
    def script(_):
        yield "1122"
        (other := Record("games.db").resume()).guess("1344")
        Record("games.db").save(other)
        yield from ("5555", "3632")

    out = play(script, *SECRET).out
    assert "moved on elsewhere" in out and "broke the code in 3" in out and "5 5 5 5" not in out
    assert [(t.games, t.wins) for t in Record("games.db").tallies()] == [(1, 1)]


def test_the_game_goes_on_without_a_record(play, tmp_path):
    assert play(["3632"], *SECRET, "--no-record").status == 0
    assert not (tmp_path / "games.db").exists()
    (tmp_path / "games.db").write_text("not a database")
    game = play(["1122", "3632"], *SECRET)
    assert game.err.count("not recorded") == 1 and "You broke the code" in game.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--role", "keep", "--secret", "1234"], "--secret is for"),
        (["--secret", "12"], "has 2 pegs"),
        (["--guesses", 0], "limit of guesses"),
        (["--time-limit", -1], "time limit"),
        (["--resume", "--lies", 1], "give no others"),
        (["--role", "keep", SLIP], "for --role assist"),
        (["-"], "give the board as a file"),
        (["--game", "fibble", "--ending", "certain"], "the ending is hit"),
        (["--role", "break", "--rule", "certified", "--pegs", 2], "no certificate"),
    ],
)
def test_bad_options_are_refused_before_the_game(play, options, cause):
    game = play([], *options)
    assert (game.status, game.out) == (2, "")
    assert cause in game.err


def test_a_move_that_passes_the_time_limit_ends_as_unknown(play):
    game = play([], "--engine", "sat", "--time-limit", 0)
    assert game.status == 3 and "time limit" in game.err


def test_an_endless_line_is_refused(play):
    game = play(["1" * 20_000], *SECRET)
    assert game.status == 2 and "at most 10,000 characters" in game.err


def test_windows_lines_and_stray_bytes_in_an_ascii_terminal():
    command = [sys.executable, "-m", "cpmind", "play", "--no-record", *SECRET]
    typed, env = b"11\xff2\r\n3632\r\n", os.environ | {"PYTHONIOENCODING": "ascii"}
    game = subprocess.run(command, input=typed, env=env, capture_output=True, check=True)
    assert b"3 6 3 2  4A0B" in game.stdout and b"in 1 guess" in game.stdout


def test_pegs_in_colour_still_show_their_symbols(play, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    out = play(["RGBY"], "--symbols", "RGBY", "--secret", "RGBY").out
    styles = dict(re.findall(r"\x1b\[([\d;]+)m ([RGBY]) \x1b\[0m", out))
    assert sorted(styles.values()) == ["B", "G", "R", "Y"]


def test_an_older_game_is_resumed_by_its_id(play):
    play(["1122"], *SECRET)
    play(["5555"], "--secret", "1234")
    assert "1 other unfinished game" in play([], "--resume").err
    older = Record("games.db").unfinished()[-1].id[:6]
    assert "it was 3632" in play(["3632"], "--resume", older).out


def test_a_bound_that_a_mend_voids_is_explained_and_undo_brings_it_back(play):
    def script(player):
        yield from (str(cpmind.score("3632", player.guess)) for _ in range(2))
        yield from ("mend 1 0A0B", "undo")
        yield from keeping("3632")(player)

    out = play(script, "--rule", "certified", "--lies", 1).out
    assert out.count("My bound of 7 no longer holds") == 1 and "within my bound of 7" in out


def test_a_hidden_win_is_named_as_the_reason(play):
    options = ("--role", "keep", "--pegs", 1, "--colors", 2, "--lies", 1, "--ending", "hit")
    out = play(["0 0", "0 0", "save"], *options).out
    assert "row 2 denied it, and in this game a win is never hidden" in out
    assert "No code fits with" not in out
    assert cpmind.read_board("board-1.txt").ending == "hit"
    out = play(["0 0", "secret 1", "resign"], *options).out
    assert "Row 1 is no ordinary lie" in out and "You gave up" in out


def test_assist_takes_any_guess_or_just_the_score_of_its_own(play):
    def script(player):
        yield from ("1122 1A0B", "1 3 4 4", "0 black, 1 white", "3,5,2,6: 1 2")
        while "Solved" not in player.getvalue():
            yield str(cpmind.score("3632", re.findall(r"Try  (.*)", player.getvalue())[-1]))

    out = play(script, "--role", "assist", "--lies", 1).out
    assert "3  3 5 2 6  ●○○·  1A2B" in out and "the code is 3632" in out
    assert [(tally.role, tally.wins) for tally in Record("games.db").tallies()] == [("assist", 1)]


def test_assist_starts_from_a_board_and_names_its_slip(play):
    lines = ["codes", "suspects", "trust 3", "undo", "mend 3 1444 0A0B", "suspects", "remove 1"]
    out = play(lines, SLIP).out
    assert "3632  if row 3 is wrong" in out and "1444 should score 0A0B, not 0A1B" in out
    assert "0A1B   trusted" in out and "No row need be wrong." in out
    assert "5  5 5 2 1" in play([], "--resume").out


def test_assist_says_which_part_of_a_line_is_wrong(play):
    out = play(
        ["1129 1A0B", "1122 1X", "1122 3 3", "trust 1", "codes some"], "--role", "assist"
    ).out
    assert "'9' is not one of" in out and "'1X' is not a score" in out
    assert re.findall(r"row (\d)>", out) == list("11111")


def test_assist_names_the_bad_peg_of_a_guess_that_is_spaced_out(play):
    out = play(["1 1 2 9 1A0B", "red red blue blue 1 black"], "--role", "assist").out
    assert "'9' is not one of" in out and "'red' is not one of" in out


@pytest.mark.parametrize(("options", "goes_on"), [((), True), (("--lies", 0), False)])
def test_assist_with_no_board_allows_for_a_slip_unless_the_lies_are_stated(play, options, goes_on):
    out = play(["6332 2A2B", "1444 0A1B"], "--role", "assist", *options).out
    assert ("assuming 1 wrong row" in out, "No code fits" in out) == (goes_on, not goes_on)
    assert ("assuming 1 wrong row" in play([], "--resume").out) == goes_on


def test_a_command_that_would_be_played_as_a_word_is_listed_with_its_slash(play):
    Path("words.txt").write_text("BOARD\nCRANE\n")
    out = play(["help"], "--game", "wordle", "--codes", "words.txt").out
    assert "undo, /board, save" in out and "  /board " in out


@pytest.fixture
def words(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    return ("--codes", "words.txt")


@pytest.mark.parametrize("lies", [(), ("--lies", 0)])
def test_assist_says_when_the_list_lacks_the_word_and_takes_its_win(play, words, lies):
    options = ("--role", "assist", "--feedback", "marks", *lies, *words)
    out = play(["CRANE GGG--", "CRAZY GGGGG"], *options).out  # and it lacks a Z, too
    assert out.startswith("Wordle, with 5 words") and "may be missing from the list" in out
    assert "Solved in 2 guesses: the code is CRAZY." in out and "Every score was" not in out


@pytest.mark.parametrize("role", ["keep", "assist"])
@pytest.mark.parametrize("game", [("--game", "fibble"), ("--game", "wordle", "--hard")])
@pytest.mark.parametrize("secret", ["GRACE", "NIGHT", "GEESE"])
def test_a_whole_word_game_ends_on_its_all_green_row(play, role, game, secret):
    def script(player):
        for row in range(9):
            guess = re.findall(r"(?:I guess|Try)  (.*)", player.getvalue())[-1].replace(" ", "")
            marks = list(cpmind.rules.game.NAMED_GAMES["wordle"].score(secret, guess).marks)
            if "fibble" in game and guess != secret:
                marks[row % 5] = "Y-"[marks[row % 5] == "Y"]
            yield "".join(marks)
            if guess == secret:
                return

    out = play(script, "--role", role, *game, "--codes", LIST).out
    assert f"code is {secret}." in out and "wrong row" not in out
    assert [tally.wins for tally in Record("games.db").tallies()] == [1]


@pytest.mark.parametrize("denial", ["no", "GRADE GGGGG"])
def test_five_greens_that_did_not_win_can_be_taken_back(play, denial):
    options = ("--role", "assist", "--game", "fibble", "--codes", LIST)
    out = play(["GRAPE GGGGG", denial, "board"], *options).out
    assert "1  G R A P E  win" in out and "1  G R A P E  GGGGG" in out


def test_a_breaker_keeps_to_hard_mode_and_may_list_the_codes(play):
    options = ("--game", "wordle", "--hard", "--codes", LIST, "--secret", "GRADE")
    out = play(["TRACE", "LIGHT", "codes", "GRADE"], *options).out
    assert "needs R at place 2" in out and "BRAVE  DRAPE" in out and "in 2 guesses" in out
    assert [tally.helped for tally in Record("games.db").tallies()] == [1]


def test_a_word_game_by_its_name_alone_has_the_dictionary(play, cli):
    out = play(["codes", "resign"], "--game", "wordle").out
    words = cpmind.Game(feedback="marks", pegs=5, symbols="A-Z", words="en")
    assert words.is_secret(tuple(re.search(r"The code was (\w+)", out)[1]))
    assert "in 6 guesses" in out and "The command is /codes" in out
    assert "You break Wordle" in cli("stats").out
    assert "any 5 letters" in play([], "--game", "wordle", "--symbols", "A-Z").out


def test_a_rare_word_may_be_guessed_and_be_the_secret(play):
    play(["MOULD", "ZZZZZ"], "--game", "wordle", "--words", "en", "--secret", "manga")
    assert "You broke the code in 2 guesses: it was MANGA." in play(["MANGA"], "--resume").out


@pytest.mark.parametrize("codemaker", ["honest", "random", "adaptive"])
@pytest.mark.parametrize("game", ["wordle", "fibble"])
def test_breaking_a_word(play, words, game, codemaker):
    out = play(["zzzzz", *WORDS], "--game", game, *words, "--codemaker", codemaker).out
    secret = re.search(r"You broke the code in .*: it was (\w+)", out)[1]
    assert "ZZZZZ is not in the list" in out
    assert f"in {9 if game == 'fibble' else 6} guesses." in out
    *rows, last = re.findall(r"^ +\d+  ([A-Z ]{9})  (\S+)", out, re.M)
    assert last[1] == ("win" if game == "fibble" else "GGGGG")
    for guess, marks in rows:
        true = cpmind.rules.game.NAMED_GAMES[game].score(secret, guess).marks
        assert sum(map(str.__ne__, marks, true)) == (game == "fibble")


@pytest.mark.parametrize("role", ["keep", "assist"])
@pytest.mark.parametrize("options", [("--game", "fibble"), ("--feedback", "total")])
def test_cpmind_finds_a_word_whose_win_is_announced(play, words, role, options):
    def script(player):
        for _ in WORDS * 2:
            if (
                guess := re.findall(r"(?:I guess|Try)  (.*)", player.getvalue())[-1]
            ) == "R E A C T":
                break
            marks = cpmind.rules.game.NAMED_GAMES["wordle"].score("REACT", guess).marks
            false = "YG"[marks[0] == "Y"] + marks[1:]
            yield false if "fibble" in options else 5 - marks.count("-")
        yield "win"

    assert re.search("code is REACT", play(script, "--role", role, *options, *words).out)


def test_a_rule_of_one_s_own_plays_and_is_not_named_in_the_record(play, tmp_path):
    (tmp_path / "stubborn.py").write_text("def rule(board):\n    return '6543'\n")
    assert play(["0 0"], "--rule", "stubborn:rule").out.count("I guess  6 5 4 3") == 2
    resumed = play([], "--resume").out
    assert "I guess  6 5 4 3" not in resumed and "your own rule" in resumed


def test_a_promise_carries_its_condition_where_the_lies_are_assumed(play):
    rows = ["1122 1A0B", "1344 0A1B", "3526 1A2B"]
    assumed, stated = (play(rows, "--role", "assist", *it).out for it in ([], ["--lies", "0"]))
    assert assumed.count("At worst") == assumed.count("included, if no row") == 4
    assert stated.count("At worst") == 4 and "if no row" not in stated


def test_a_game_is_resumed_though_the_record_cannot_be_written(play):
    play(["1122"], *SECRET)
    with closing(sqlite3.connect("games.db", isolation_level=None)) as database:
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON games BEGIN SELECT RAISE(ABORT, 'full'); END"
        )

        def script(_):
            yield "1344"
            database.execute("DROP TRIGGER full")
            yield "3632"

        game = play(script, "--resume")
    assert game.err.count("not recorded") == 1 and "broke the code in 3" in game.out
    assert [(it.games, it.wins) for it in Record("games.db").tallies()] == [(1, 1)]
