import pytest

from cpmind import InputError
from cpmind.rules.symbols import alphabet, numbered_symbols


@pytest.mark.parametrize(
    ("colors", "symbols"), [(1, "1"), (9, "123456789"), (10, "0123456789"), (12, "0123456789AB")]
)
def test_numbered_symbols(colors, symbols):
    assert numbered_symbols(colors) == tuple(symbols)


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("RGBY", "R G B Y"),
        ("red, light blue", "red light-blue"),
        ("0-2A-C", "0 1 2 A B C"),
        ("9..11", "9 10 11"),
        ("a to c, x", "a b c x"),
        ("+-*", "+ - *"),
        ("❤️👍🏽🇫🇷👩‍🔬", "❤️ 👍🏽 🇫🇷 👩‍🔬"),
    ],
)
def test_alphabets(text, symbols):
    assert alphabet(text) == tuple(symbols.split())


def test_a_backward_range_is_refused():
    with pytest.raises(InputError, match="backwards"):
        alphabet("9-1")
