"""Text as people type and save it: from bytes, and with what only looks different tidied."""

import re
import unicodedata

from cpmind.errors import InputError

MAX_BYTES = 16_000_000
MAX_LINE_LENGTH = 10_000
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_NOT_TEXT = re.compile("[\0-\6]|^(?:%PDF|{\\\\rtf)")
_LINE_END = re.compile("\r{1,3}\n|[\r\x0b\x85\u2028\u2029]")
_LOOKALIKES = {
    "": "\ufeff\u200b\u200e\u200f\u2060\u202a\u202c\u2066\u2069\u00ad\x1a`",
    "-": "‐‑‒–—―−➖",
    "+": "➕",
    '"': "“”„«»「」",
    "'": "‘’",
    ",": "、",
    ".": "。",
    "|": "│┃║",
    "[": "【",
    "]": "】",
}
_TIDY = {ord(odd): plain for plain, odds in _LOOKALIKES.items() for odd in odds}
_ARROW = re.compile("[→⇒⟶➔➜➝➞➡⇨►▶👉]\ufe0f?")
_STYLE = re.compile(r"\x1b\[[\d;]{0,30}[mK]|\*\*(?=\w)|(?<=[\w:])\*\*")
_SHORTCODE = re.compile(r":(?:large_)?([a-z]{3,9})_(?:circle|square|heart):")  # :red_circle:


def decode(data: str | bytes, max_bytes: int = MAX_BYTES) -> str:
    """Return the text of a file, with every line ended by a line feed."""
    if len(data) > max_bytes:
        raise InputError(f"the input is larger than the limit of {max_bytes:,} bytes")
    if isinstance(data, bytes):
        from charset_normalizer import from_bytes

        # Its best() prefers whatever is most like prose, and so takes emoji for Windows-1252.
        fits = from_bytes(data, threshold=100, cp_isolation=_ENCODINGS)
        data = str(min(fits, key=lambda it: _ENCODINGS.index(it.encoding), default="\0"))
    if _NOT_TEXT.search(data):
        raise InputError(
            "the input is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark: if it"
            " has another encoding, or is a workbook or a document, save it as text or CSV in UTF-8"
        )
    return _LINE_END.sub("\n", data).lstrip("\ufeff")


def tidy(text: str, *, arrows: bool = True) -> str:
    """Replace what only looks different: widths, dashes, quotes, arrows, bold and colour."""
    text = _STYLE.sub("", unicodedata.normalize("NFKC", text).translate(_TIDY))
    return _SHORTCODE.sub(r" \1 ", _ARROW.sub(" -> ", text) if arrows else text)
