"""Damaged and hostile input is read or refused; nothing else may happen."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import InputError, parse_board
from cpmind.support.typed import MAX_BYTES
from tests.text.pastes import SAME_BOARD

PIECES = [*"019AB \t\n,;|\"'#:-+.?_([{}])=²٣ß\x1b\u0301\ud800", "guess", "black", "lies", "🔴", ""]
EDITS = st.lists(
    st.tuples(st.integers(0, 200), st.integers(0, 3), st.sampled_from(PIECES)), max_size=3
)


def assert_read_or_refused(text):
    try:
        parse_board(text)
    except InputError as error:
        assert str(error).isprintable()
        assert len(str(error)) < 1000


@settings(max_examples=600)
@given(st.sampled_from(SAME_BOARD), EDITS)
def test_a_damaged_board_never_crashes(text, edits):
    for at, length, piece in edits:
        at %= len(text) + 1
        text = text[:at] + piece + text[at + length :]
    assert_read_or_refused(text)


@given(st.binary(max_size=60))
def test_bytes_never_crash(data):
    assert_read_or_refused(data)


@pytest.mark.parametrize("unit", ["1 ", "a(", '",', "1:", "one ", "\u0316\u0301", "ﷺ", "\x1b["])
@pytest.mark.parametrize("start", ["", "1122 ", "symbols: "])
def test_long_runs_never_crash(start, unit):
    assert_read_or_refused(f"{start}{unit * (9000 // len(unit))}x\n1122 1A0B")


@pytest.mark.parametrize("junk", "xX!*%\x07")
@pytest.mark.parametrize("row", ["1344 0A1B", "1 3 4 4 (0, 1)", "1344: one is right but misplaced"])
def test_a_damaged_row_is_never_dropped_in_silence(row, junk):
    for at in range(len(row) + 1):
        damaged = row[:at] + junk + row[at:]
        for text in (f"{damaged}\n1122 1A0B\n3526 1A2B", f"1122 1A0B\n3526 1A2B\n{damaged}"):
            with suppress(InputError):
                assert len(parse_board(text).clues) == 3, text


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b" " * (MAX_BYTES + 1), "bytes"),
        (lambda: "\r" * 400_000, "lines"),
        (lambda: "1122 1A0B\n" * 120_000, "100,000 rows"),
        (lambda: "[" + '["1122", 1, 0],' * 100_001 + "]", "100,000 rows"),
        (lambda: "1122 1A0B\n" + "1 " * 6000, "10,000 characters"),
        (lambda: '{"guess": "' + "1" * 20_000 + '", "exact": 1}', "10,000 characters"),
        (lambda: '{"guess": ' + "[" * 100_000, "nested"),
        (lambda: "1" * 129 + " 1A0B", "128 pegs"),
        (lambda: "".join(f"s{n} s0 1A0B\n" for n in range(129)), "128 symbols"),
        (lambda: f"trust: {'1 ' * 4000}\n" * 40, "side constraints"),
        (lambda: "just words\n" * 101 + "1122 1A0B", "cannot read"),
    ],
)
def test_past_a_limit_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        parse_board(make())
