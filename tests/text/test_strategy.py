import os
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmind import Game, InputError, LimitReached, verify
from cpmind.rules import Ending
from cpmind.support import Budget
from cpmind.text.strategies.document import format_strategy, parse_strategy
from cpmind.text.strategies.graphviz import format_graphviz
from tests.brute import small_game
from tests.certificate.plans import best_certificate, compacted

FORMATS = Path(__file__).parent.parent / "data" / "formats"
TEXT = "9 (33: 0, 0, 4A; 4 (13); 1)\n\nA = (11: 0, 0, 1; 2 (13*); 1)\n"
GREENWELL = ["1221", "2354", "3311", "4524", "5656", "6643"]
best = cache(best_certificate)


def read(text, **options):
    return parse_strategy(text, options, Budget())


def worst(text, **options):
    return verify(read(text, **options).certificate).worst


@pytest.mark.parametrize(
    "game",
    [
        small_game(1, 1),
        small_game(1, 3, lies=2),
        small_game(2, 4),
        small_game(2, 3, lies=1),
        small_game(2, 3, repeats=False),
        small_game(3, 2, feedback="black", lies=1),
        Game(pegs=2, symbols="red,box,x"),
        Game(pegs=2, symbols="xX🔴"),
    ],
    ids=str,
)
@pytest.mark.parametrize("ending", Ending)
def test_a_strategy_comes_back_from_its_expression(game, ending):
    certificate = best(game, ending, lemmas=game.size % 2 == 1)
    if ending is Ending.CERTAIN:
        certificate = compacted(certificate)
    text = format_strategy(certificate, Budget())
    written = read(text)
    assert (written.certificate.game, written.warnings) == (game, ())
    assert verify(written.certificate).worst == certificate.depth
    assert format_strategy(replace(written.certificate, depth=certificate.depth), Budget()) == text


def test_a_classic_strategy_is_written_with_no_header():
    written = read(TEXT)
    assert (written.certificate.game, written.depth) == (small_game(2, 3), None)
    assert written.assumed == ("pegs", "symbols", "repeats", "lies")
    assert format_strategy(written.certificate, Budget()) == TEXT


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        "9(33:0,0,4A;4(13);1)A=(11:0,0,1;2(13);1)",
        "9 (33: 0, 0, 4 (11x); 0, 4 (13); 1)",
        "9 (33: 0, 0, 4 (11: 0, 0, 1; 2; 1); 4 (13); 1)",
        "9 B\nB = (33: 0, 0, 4A; 4 (13); 1) # the root\nA = 4 (11X)",
        "Pegs: 2\nColors = 3\n" + TEXT,
        "９（33：0，0，4（11x）；4（13）；1）",
    ],
)
def test_the_published_forms_are_read(text):
    assert read(text).warnings == ()
    assert worst(text) == 4


def test_format_1_still_opens():
    written = read((FORMATS / "strategy-1.txt").read_bytes())
    assert (written.certificate.game, written.depth) == (small_game(2, 2, lies=1), 5)
    assert verify(written.certificate).valid


def test_numbers_and_marks_are_never_believed():
    written = read("My plan\n" + TEXT.replace("4 (13)", "\n1 (33)"))
    assert written.warnings == (
        "line 1 was read as a title: 'My plan'",
        "line 2: 33 with the answer 1A0B leaves 4, and the text says 1",
        "line 3: 33 has no list, and does not tell its 4 candidates apart",
    )
    assert not verify(written.certificate)
    assert worst("9 (33x)") is None
    assert worst(TEXT.replace("4 (13)", "2")) is None
    assert worst(TEXT, lies=1) is None
    assert worst("depth: 3\n" + TEXT) is None
    assert worst("depth: 3\n" + TEXT, ending="identify") == 3


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        (TEXT.replace("A =", "B ="), "plan A is used here and never given", 1),
        (TEXT + "A = (11)", "plan A is given twice", 4),
        (TEXT.replace("2 (13*)", "2A"), "leads back to itself", 3),
        (TEXT.replace("0, 0, 1;", "0, 1;"), "has 4 entries, and the game has 5 answers", 3),
        (TEXT.replace("13*", "14"), "'4' is not one of the symbols", 3),
        (TEXT.replace("11:", "11!:"), "takes no list", 3),
        (TEXT.replace("; 2 ", "; two "), "expected a number of candidates, not 'two", 3),
        (TEXT[:-3], "the text ends", 3),
        (TEXT + "\nThe end", "expected a plan such as", 5),
        ("9 (11: " + "0, " * 5000, "too many entries", 1),
        ("9 (11: " * 5000, "nested more than 200 deep", 1),
        ("\n10 (11)", "starts with 10 codes", 2),
        ("format: 2\n" + TEXT, "format 1, not 2", 1),
        ("pegs: 2\nlie: 1\n" + TEXT, "did you mean lies", 2),
        ("deph: 1\n" + TEXT, "did you mean depth", 1),
        ("fix: 1=1\n" + TEXT, "fix is for boards", 1),
        ("lies: one\n" + TEXT, "whole number", 1),
        ("lies: 1\nlies: 2\n" + TEXT, "given twice", 2),
        ("ending: soon\n" + TEXT, "ending must be one of", 1),
        ("1221\n2357\n", "'7' is not one of the symbols", 2),
        ("122l\n2354\n", "'l' is not one of the symbols", 1),
        ("1221\nand so on\n", "pegs", 2),
        ("game: ab\n1234\n123\n", "leading zeros", 3),
        ("1111\n" * 5000, "at most 4,096 guesses", 4097),
        ("", "no list of guesses", None),
        ("ending: hit\n1221", "counted under identify", None),
        ("pegs: 9\n111111111", "at most 65,536 codes", None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_text_names_its_cause_and_line(text, cause, line):
    with pytest.raises(InputError, match=cause) as caught:
        read(text)
    assert caught.value.line == line


@given(st.integers(0, len(TEXT)), st.integers(0, 3), st.text("0129AB():,;=*x! \n#", max_size=3))
def test_no_edit_crashes_or_proves_too_much(at, dropped, added):
    try:
        written = read(TEXT[:at] + added + TEXT[at + dropped :], pegs=2, colors=3, ending="hit")
    except InputError:
        return
    assert verify(written.certificate).worst in (None, 3, 4, 5)


@pytest.mark.parametrize(
    "text",
    [
        " ".join(GREENWELL),
        ", ".join(GREENWELL) + "\n",
        "\r\n".join(GREENWELL).encode("utf-8-sig"),
        "Greenwell's list\nguess\n" + "\n".join(f'"{guess}",' for guess in GREENWELL),
        "\n".join(f"{n}. {guess}  # note" for n, guess in enumerate(GREENWELL, 1)),
        "\n".join(f"{n} ({', '.join(guess)})" for n, guess in enumerate(GREENWELL, 1)),
        "n;guess\n" + "\n".join(f"{n};{guess}" for n, guess in enumerate(GREENWELL, 1)),
        "\n".join("\t".join(guess) for guess in GREENWELL),
        str([list(guess) for guess in GREENWELL]),
    ],
)
def test_a_static_list_is_read_as_people_write_it(text):
    certificate = read(text).certificate
    assert ["".join(guess) for guess in certificate.evidence.guesses] == GREENWELL
    assert read(format_strategy(certificate, Budget())).certificate.evidence == certificate.evidence


def test_a_drawing_has_a_box_for_each_plan():
    certificate = read(TEXT, depth=4).certificate
    drawing = format_graphviz(certificate, Budget())
    assert (drawing.count(" left"), drawing.count("->")) == (4, 3)
    assert 'n0 -> n1 [label="0A0B"]' in drawing
    assert "11 ...\\n4 left" in format_graphviz(certificate, Budget(), levels=2)
    assert "->" not in format_graphviz(certificate, Budget(), levels=1)


@pytest.mark.parametrize(("boxes", "levels"), [(1, 9), (2, None), (3, None)])
def test_a_drawing_that_is_too_large_is_refused(boxes, levels, monkeypatch):
    monkeypatch.setattr("cpmind.text.strategies.graphviz.MAX_BOXES", boxes)
    with pytest.raises(InputError, match="--levels"):
        format_graphviz(read(TEXT).certificate, Budget(), levels)


def test_reading_and_writing_stop_at_the_time_limit():
    with pytest.raises(LimitReached):
        parse_strategy(TEXT, {}, Budget.of(0))
    with pytest.raises(LimitReached):
        format_strategy(read(TEXT).certificate, Budget.of(0))


@pytest.mark.skipif(
    not (shutil.which("dot") or os.getenv("CI")), reason="Graphviz is not installed"
)
def test_symbols_stay_text_in_a_drawing():
    game = Game(pegs=1, symbols=['"];x', "\\N", "&lt;"])
    drawing = format_graphviz(best(game, "hit"), Budget()).encode()
    svg = subprocess.run(["dot", "-Tsvg"], input=drawing, capture_output=True, check=True).stdout
    assert b">&quot;];x<" in svg
    assert b">\\N<" in svg
