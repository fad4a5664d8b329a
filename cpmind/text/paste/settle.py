"""From readings to answers. The feedback and the other rows settle "2", "4B", "-" or no score."""

import re
from collections.abc import Sequence

from cpmind.errors import Cure, InputError
from cpmind.rules import Answer, Feedback, Marks, Score
from cpmind.rules.scores import IN_PLACE
from cpmind.rules.spelling.grammar import (
    BY_FEEDBACK,
    NO_SCORE,
    Form,
    Grammar,
    Reading,
    bare,
    from_counts,
)
from cpmind.rules.spelling.scores import answer
from cpmind.rules.spelling.vocabulary import EXACT, MISPLACED, OPPOSITE
from cpmind.support import quoted
from cpmind.text.paste.rows import Found

_DASH_FIRST = re.compile(r"-\s+(?=\S)")
_DASH = (
    "may be nothing right (write 0A0B) or not known (write ?)",
    Cure("scores", "-=misplaced", "if each dash is a misplaced peg"),
)
_KEY_PEGS = {Form.MARKS, Form.SIGNS, Form.DASHES}
ORDERS = [
    Cure("scores", order)
    for order in ("first=exact", "first=misplaced", "first=total", "second=total")
]


class Scores:
    """The answers of a board's rows. There is one fewer if the last row has none yet."""

    def __init__(
        self, rows: Sequence[Found], grammar: Grammar, feedback: str | None, false_marks: int
    ) -> None:
        self._rows, self._grammar, self._pegs = rows, grammar, len(rows[0].guess.code)
        self.warnings: list[str] = []
        # A dash that starts every score only parts it from the guess.
        written = [row.score.lstrip(" \t:;,|") for row in rows if bare(row.score) not in ("", "-")]
        self._dashed = bool(written) and all(map(_DASH_FIRST.match, written))
        self._readings = readings = list(map(self._undashed, rows))
        self._distinct = set(readings)
        self.forms = {reading.form for reading in self._distinct}
        self._halves_dropped = not self.forms.isdisjoint((Form.SIGNED, Form.LONE_B)) or any(
            row.reading.form is Form.WORDS and len(re.findall(r"\d+", row.score)) == 1
            for row in rows
        )
        scores = {bare(row.score) for row in rows if row.reading.form not in NO_SCORE}
        self._two_digits = self._pegs <= 9 and all(re.fullmatch(r"\d\d", it) for it in scores)
        self._packed = self._are_pairs_packed(scores)
        self.feedback = feedback or self._feedback()
        if self._is_pending(rows[-1], readings[-1]):
            readings.pop()
        settled = {reading: self._settled(reading, false_marks) for reading in self._distinct}
        self.answers = [
            self._of_row(*pair, settled[pair[1]]) for pair in zip(rows, readings, strict=False)
        ]
        self._check_as_a_whole(false_marks)

    def _undashed(self, row: Found) -> Reading:
        reading, text = row.reading, bare(row.score)
        if reading.form in (Form.SIGNS, Form.DASHES) and (dash := _DASH_FIRST.match(text)):
            rest = text[dash.end() :]
            if self._dashed or (len(rest) > 1 and " " not in rest):
                return self._grammar.read(rest, self._pegs) or reading
        elif self._dashed and text == "-":
            return reading.doubted(*_DASH)  # it may be the dash before no marks
        return reading

    def _are_pairs_packed(self, scores: set[str]) -> bool:
        """Whether "12" is 1A2B: every score has two digits, and no count could be so large."""
        if self._grammar.counts_once or not self._two_digits:
            return False
        return "first" in self._grammar.chosen or (len(scores) > 1 and max(scores) >= "10")

    def _feedback(self) -> Feedback | None:
        """Return the feedback, if the scores show that it is not the usual one."""
        scored = [it for it in self._distinct if it.form not in (*NO_SCORE, Form.WIN)]
        tiles = [it.tiles for it in scored]
        in_order = all(re.fullmatch("G*Y*-*", it) for it in tiles)
        if Form.TILES in self.forms and in_order and not self._are_words():
            first = next(row for row in self._rows if row.reading.form is Form.TILES)
            cures = (
                Cure("feedback", Feedback.MARKS, "if each is about the peg in its place"),
                Cure("feedback", Feedback.BLACK_WHITE, "if they only count"),
            )
            raise InputError("the marks of every row are sorted", first.line, cures=cures)
        if Form.TILES in self.forms or (self._grammar.chosen and all(tiles) and not in_order):
            return Feedback.MARKS
        if all(it.form is Form.WORDS and it.score.misplaced is None for it in scored):
            asked = any("?" in row.score for row in self._rows if row.reading.form not in NO_SCORE)
            sure = not asked and not any(it.doubt for it in scored)
            return Feedback.BLACK if sure and any(it.score.exact for it in scored) else None
        return None

    def _are_words(self) -> bool:
        words = ["".join(row.guess.code) for row in self._rows]
        return len(words) < 5 and all(
            re.fullmatch(r"(?i)(?=.*[aeiouy])[^\W\d]{5,}", it) for it in words
        )

    def _is_pending(self, row: Found, reading: Reading) -> bool:
        if reading.form not in NO_SCORE:
            return False
        key_pegs = self.forms & _KEY_PEGS and self.feedback != Feedback.MARKS
        if reading.form is Form.EMPTY and key_pegs:
            raise InputError(
                "the last row has no marks, which may be a score of nothing (write 0) or no"
                " score yet (write ?)",
                row.line,
            )
        if len(self._rows) > 1 or reading.form is Form.UNKNOWN:
            self.warnings.append(f"line {row.line} has no score yet, and is left out")
            return True
        return False

    def _settled(self, reading: Reading, false_marks: int) -> Answer | Reading:
        if self.feedback != Feedback.MARKS or reading.form is Form.EMPTY:
            reading = self._turned(self._in_context(reading))
        if reading.form is Form.EMPTY and reading.doubt:
            return reading
        return answer(reading, self.feedback, self._pegs, false_marks)

    def _of_row(self, row: Found, reading: Reading, settled: Answer | Reading) -> Answer:
        if isinstance(settled, Reading):
            guess = quoted("".join(row.guess.code))
            subject = guess if reading.form is Form.EMPTY else f"the score {_written(row)}"
            raise InputError(f"{subject} {settled.doubt}", row.line, cures=settled.cures)
        if reading.form is Form.EMPTY:
            self.warnings.append(f"line {row.line} has no marks, and is read as 0A0B")
        elif reading.form is Form.CLASH or settled == (self._pegs + 1, 0) != reading.score:
            self.warnings.append(
                f"line {row.line}: the counts of {_written(row)} do not add up, so it"
                f" stands as {settled}, which no code gives either"
            )
        return settled

    def _in_context(self, reading: Reading) -> Reading:
        forms, black = self.forms, self.feedback == Feedback.BLACK
        match reading.form:
            case Form.EMPTY if forms & _KEY_PEGS and not self._spells_out_nothing():
                return reading._replace(score=Score(0, 0))
            case Form.EMPTY:
                return reading.doubted(
                    "has no score: write one as in 1122 1A0B, or ? if it is not known"
                )
            case Form.SIGNED if black and not reading.score.exact:
                return reading.doubted("has a minus sign, and the feedback is a count")
            case Form.NUMBER if self._packed:
                return Reading(Form.PAIR, Score(*divmod(reading.lone or 0, 10)))
            case Form.NUMBER if Form.PAIR in forms and not self._grammar.counts_once:
                return reading.doubted("is one number among pairs: write both halves")
            case Form.NUMBER if (reading.lone or 0) > max(self._pegs, 9):
                return reading.doubted("may be two counts", ORDERS[0])
            case Form.NUMBER if reading.doubt and self._two_digits:
                return reading.doubted("may be two counts, or one", ORDERS[0], *BY_FEEDBACK)
            case Form.HOLES if forms & {Form.WORDS, Form.PAIR, Form.SIGNED}:
                return reading.doubted(_DASH[0])
            case Form.DASHES:
                return self._dashes(reading)
            case Form.LONE_B:
                return self._lone_b(reading)
        return reading

    def _spells_out_nothing(self) -> bool:
        holes = self.forms & _KEY_PEGS == {Form.MARKS, Form.DASHES}
        return holes or any(it.score == (0, 0) for it in self._distinct)

    def _dashes(self, reading: Reading) -> Reading:
        """A dash is a misplaced peg beside plus signs, and an empty hole beside other marks."""
        if Form.SIGNS in self.forms:
            return reading
        if self.forms & {Form.MARKS, Form.TILES} or (
            reading.score.misplaced == 1 and self._halves_dropped
        ):
            return reading._replace(score=Score(0, 0))
        runs = {it.score.misplaced for it in self._distinct if it.form is Form.DASHES}
        only_dashes = self.forms <= {Form.DASHES, Form.NUMBER, *NO_SCORE}
        sure = only_dashes and not self._dashed and runs - {1, self._pegs}
        return reading if sure else reading.doubted(*_DASH)

    def _lone_b(self, reading: Reading) -> Reading:
        count = reading.score.misplaced
        letters = {meaning for it in self._distinct for meaning in it.letters}
        if (self.feedback == Feedback.BLACK and not letters) or letters == {MISPLACED}:
            return Reading(Form.WORDS, Score(count, 0))
        if letters == {EXACT} or count == 0:
            return Reading(Form.WORDS, reading.score)
        cures = (Cure("scores", "B=misplaced"), Cure("scores", "B=exact"))
        return reading.doubted(f"may be 0A{count}B, or black pegs or bulls", *cures)

    def _turned(self, reading: Reading) -> Reading:
        """Give the halves of a score, as it is usually read, the meanings that were chosen."""
        chosen = self._grammar.chosen
        if not chosen.keys() & {"first", "second"}:
            return reading
        first = chosen.get("first") or OPPOSITE.get(chosen["second"], EXACT)
        second = chosen.get("second") or OPPOSITE.get(first, EXACT)
        if first is second:
            raise InputError(f"the first and second half of a score cannot both be {first}")
        counts = dict(zip((first, second), reading.score, strict=True))
        return reading if reading.doubt else from_counts(reading.form, counts, self._pegs)

    def _check_as_a_whole(self, false_marks: int) -> None:
        """Doubt scores that could each be meant, but hardly all of them."""
        pegs, line = self._pegs, self._rows[0].line
        if Form.TILES in self.forms and self.feedback != Feedback.MARKS:
            self.warnings.append(f"the feedback is {self.feedback}, so the marks are only counted")
        if Form.TRIPLE in self.forms:
            self.warnings.append("three counts are read as exact, misplaced and absent")
        if false_marks and self.answers[-1:] == [Marks(IN_PLACE * pegs)]:
            self.warnings.append(
                "the last row is all green, and one of its marks false: write win if it won"
            )
        if self.feedback not in (None, Feedback.BLACK_WHITE) or len(self.answers) < 2:
            return
        sums = [(it.exact or 0) + (it.misplaced or 0) for it in self.answers]
        pairs = self.forms <= {Form.PAIR, *NO_SCORE} and not self._grammar.chosen
        if pairs and all(it.misplaced == pegs for it in self.answers) and max(sums) > pegs:
            raise InputError(f"every score may be one count out of {pegs}", line, cures=BY_FEEDBACK)
        if (pairs or self._packed) and 2 * sum(total > pegs for total in sums) > len(sums):
            cause = f"read as {pegs} pegs and a pair of counts, most rows have an impossible score"
            raise InputError(
                f"{cause}: give each row its score, as in 1122 1A0B", line, cures=ORDERS[2:]
            )
        if self._grammar.chosen:
            return
        if set(sums) == {pegs} and len({frozenset(row.guess.code) for row in self._rows}) > 1:
            self.warnings.append(
                "every score adds up to all the pegs: if a mark or a word stands for an empty"
                " hole, state it among the scores, as WORD=absent"
            )


def _written(row: Found) -> str:
    return quoted(row.score.strip(" \t:;,|"))
