"""Formats 2 and 3: boards, lists, tables and liars, and the lines between the formats."""

import json
import lzma
import random
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Game, InputError, Score
from cpmind.certificate.file import from_bytes, to_bytes
from cpmind.certificate.model import Certificate, StaticStrategy

SAMPLES = Path(__file__).parent.parent / "data" / "formats"
BOARD, LISTS = ((SAMPLES / f"certificate-2-{it}.cert").read_bytes() for it in ("board", "lists"))


def header_of(data):
    return json.loads(data.partition(b"\n")[0])


def changed(data, part=None, **changes):
    header, body = header_of(data), data[:-4].partition(b"\n")[2]
    (header[part] if part else header).update(changes)
    data = json.dumps(header).encode() + b"\n" + body
    return data + zlib.crc32(data).to_bytes(4, "little")


def test_the_samples_prove_what_they_say():
    board, lists = (cpmind.verify(from_bytes(data)) for data in (BOARD, LISTS))
    assert (board.valid, board.board.trust, board.board.clues[1].score) == (True, (1,), (None, 1))
    assert (lists.valid, lists.game.size, len(lists.game.guess_list)) == (True, 6, 2)


@pytest.mark.parametrize("name", ["strategy", "finishers", "static", "refutation"])
def test_format_1_is_written_again_as_the_newest(name):
    data = (SAMPLES / f"certificate-1-{name}.cert").read_bytes()
    written = to_bytes(from_bytes(data))
    assert header_of(written)["version"] == 3
    assert cpmind.verify(from_bytes(written)) == cpmind.verify(from_bytes(data))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("certificate-3-*")), ids=lambda it: it.stem)
def test_format_3_is_valid_and_is_written_again_as_it_was(path):
    certificate = from_bytes(path.read_bytes())
    assert cpmind.verify(certificate).valid
    assert header_of(to_bytes(certificate)) == header_of(path.read_bytes())


@pytest.mark.parametrize("name", ["table", "own"])
def test_a_changed_table_is_refused_or_judged(name):
    line, _, body = (SAMPLES / f"certificate-3-{name}.cert").read_bytes()[:-4].partition(b"\n")
    dice, outcomes = random.Random(0), set()
    for _ in range(300):
        columns = bytearray(lzma.decompress(body))
        columns[dice.randrange(len(columns))] = dice.choice(b'\0\1\2 1"[]_\xff')
        data = line + b"\n" + lzma.compress(columns, preset=0)
        try:
            verdict = cpmind.verify(from_bytes(data + zlib.crc32(data).to_bytes(4, "little")))
            outcomes.add(verdict.valid)
        except InputError:
            outcomes.add(None)
    assert outcomes == {True, False, None}


def test_a_board_with_nothing_on_it_is_the_whole_game():
    certificate = cpmind.bounds(Board(Game(pegs=2, colors=2)), engine="sat").upper_certificate
    assert certificate.board is None
    assert "board" not in header_of(to_bytes(certificate))


def test_a_long_list_leaves_the_header_short_enough_for_any_reader():
    game = Game(pegs=5, colors=7, codes=list(Game(pegs=5, colors=7).codes())[:16_000])
    data = to_bytes(Certificate(game, "identify", 0, StaticStrategy(())))
    assert data.index(b"\n") < 1000
    assert from_bytes(data).game == game


def test_a_board_too_long_for_the_header_is_refused(monkeypatch):
    clue = cpmind.Clue(("1", "1"), Score(0, 0))
    board = Board(Game(pegs=2, colors=2), (clue,) * 9000)
    monkeypatch.setattr("cpmind.certificate.header.MAX_HEADER_BYTES", 100_000)
    with pytest.raises(InputError, match="header has at most 100,000 bytes"):
        to_bytes(Certificate(board.game, "identify", 0, StaticStrategy(()), board))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (changed(BOARD, hint=1), "the key 'hint'"),
        (changed(BOARD, "game", false_marks=1), "only format 3"),
        (changed(BOARD, "board", max_lies=1), "the key 'max_lies'"),
        (changed(BOARD, version=1), "only format 2"),
        (changed(LISTS, version=1), "only format 2"),
        (changed(BOARD, "game", max_slip=1), "only format 3"),
        (changed(BOARD, "board", rows=[["12", [0, 0]]]), "no valid rows"),
        (changed(BOARD, "board", rows=[[["1", "9"], [0, 0]]]), "not one of the symbols"),
        (changed(BOARD, "board", rows=[[["1", "1"], [0]]]), "not written as the format says"),
        (changed(BOARD, "board", trust=[3]), "a trusted row"),
        (changed(LISTS, "game", codes_size=10**9), "the length of a list"),
        (changed(LISTS, "game", codes_size=5), "damaged"),
        (changed(LISTS, "game", symbols=["A"]), "a symbol that the game has not"),
        (changed(LISTS, answers=[[1, 0]]), "marks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_crafted_file_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        from_bytes(data)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.sampled_from(["1", "_", "win", "G-Y", 0.5]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)


@given(st.sampled_from(list(header_of(BOARD)["board"])), ANYTHING, ANYTHING)
def test_a_changed_board_never_crashes(key, value, score):
    for changes in ({key: value}, {"rows": [[["1", "2"], score]]}, {"fix": [[1, score]]}):
        try:
            verdict = cpmind.verify(from_bytes(changed(BOARD, "board", **changes)))
        except InputError:
            continue
        assert verdict.worst <= verdict.depth if verdict.valid else verdict.reason
