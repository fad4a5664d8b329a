"""From readings to answers. The feedback and the other rows settle "2", "4B", "-" or no score."""

import re
from collections.abc import Sequence
from functools import cache

from cpmind.errors import Cure, InputError
from cpmind.rules import Answer, Feedback, Score
from cpmind.rules.spelling.grammar import BY_FEEDBACK, NO_SCORE, Form, Grammar, Reading, bare
from cpmind.rules.spelling.scores import answer
from cpmind.rules.spelling.vocabulary import COLOURS, EXACT, MISPLACED
from cpmind.support import quoted
from cpmind.text.paste.rows import Found

_DASH = (
    "may be nothing right (write 0A0B) or not known (write ?)",
    Cure("scores", "-=misplaced", "if each dash is a misplaced peg"),
)
_KEY_PEGS = {Form.MARKS, Form.SIGNS, Form.DASHES}
_PLACES_OR_COUNTS = (
    Cure("feedback", Feedback.MARKS, "if each is about the peg in its place"),
    Cure("feedback", Feedback.BLACK_WHITE, "if they only count"),
)
_ORDERS = "first=exact first=misplaced first=total second=total"
ORDERS = [Cure("scores", order) for order in _ORDERS.split()]


class Scores:
    """The answers of a board's rows. There is one fewer if the last row has none yet."""

    def __init__(self, rows: Sequence[Found], grammar: Grammar, false_marks: int, listed: bool):
        self._rows, self._grammar, self._pegs = rows, grammar, len(rows[0].code) if rows else 0
        self.warnings: list[str] = []
        texts = {bare(row.score) for row in rows if row.scored}
        # A dash that starts every score only parts it from the guess.
        written = [row.score.lstrip(" \t:;,|") for row in rows if bare(row.score) not in ("", "-")]
        self._dashed = bool(written) and all(re.match(r"-\s+\S", it) for it in written)
        readings = list(map(self._undashed, rows))
        self._distinct, self._forms = set(readings), {reading.form for reading in readings}
        self._two_digits = self._pegs <= 9 and all(re.fullmatch(r"\d\d", it) for it in texts)
        paired = "first" in grammar.chosen or (len(texts) > 1 and max(texts) >= "10")
        self._packed = self._two_digits and paired and not grammar.counts_once  # "12" is 1A2B
        self.feedback = grammar.feedback or self._feedback(listed)
        if rows and self._is_pending(rows[-1]):
            readings.pop()
        settled = cache(lambda it: self._settled(it, false_marks))
        pairs = zip(rows, readings, strict=False)
        self.answers = [self._of_row(row, it, settled(it)) for row, it in pairs]
        self._check_as_a_whole()

    def _undashed(self, row: Found) -> Reading:
        reading, text = row.reading, bare(row.score)
        if reading.form in (Form.SIGNS, Form.DASHES) and (dash := re.match(r"-\s+(\S.*)", text)):
            if self._dashed or (len(dash[1]) > 1 and " " not in dash[1]):
                return self._grammar.read(dash[1], self._pegs) or reading
        elif self._dashed and text == "-":
            return reading.doubted(*_DASH)  # it may be the dash before no marks
        return reading

    def _feedback(self, listed: bool) -> Feedback | None:
        """Return the feedback, if the guesses and all the scores show that it is not the usual."""
        rows = [row for row in self._rows if row.scored and row.reading.form is not Form.WIN]
        readings, tiled = {row.reading for row in rows}, Form.TILES in self._forms
        if tiled or (rows and all(it.tiles for it in readings)):
            unsorted = not all(re.fullmatch("G*Y*-*", it.tiles) for it in readings)
            taught = bool(self._grammar.chosen)
            if (unsorted and (tiled or taught)) or self._are_words(listed):
                return Feedback.MARKS
            grey = re.search(r"(?i)[⬛⬜]|^[a-z]\W*[b.]{5}", rows[0].code[0] + rows[0].score)
            if tiled or (grey and not taught):
                cause = "the marks may be key pegs, or tiles"
                raise InputError(cause, rows[0].line, cures=_PLACES_OR_COUNTS)
        full = rows and all(re.fullmatch(f"[-+_.]{{{self._pegs}}}", bare(it.score)) for it in rows)
        if full and not self._grammar.chosen and self._are_words(listed):
            cure = Cure("scores", "+=exact,-=misplaced,_=absent")
            raise InputError("each sign may be about its letter", rows[0].line, cures=[cure])
        exact = all(it.form is Form.WORDS and it.score[1] is None for it in readings)
        sure = not any("?" in row.score or row.reading.doubt for row in rows)
        return Feedback.BLACK if exact and sure and any(it.score[0] for it in readings) else None

    def _are_words(self, listed: bool) -> bool:
        """Whether the guesses are words, and not such letters as stand for colours."""
        words = ["".join(row.code).lower() for row in self._rows if len(row.code[0]) == 1]
        letters = set("".join(words))
        colours = letters <= set("abcdefgh") or letters <= {it[0] for it in COLOURS} - set("lst")
        spelt = all(re.fullmatch(r"(?=.*[aeiouy])[^\W\d]{4,}", it) for it in words)
        return bool(words) and "".join(letters).isalpha() and (listed or (spelt and not colours))

    def _is_pending(self, row: Found) -> bool:
        key_pegs = self._forms & _KEY_PEGS and self.feedback != Feedback.MARKS
        if row.reading.form is Form.EMPTY and key_pegs:
            cause = "the last row has no marks, which may be a score of nothing (write 0)"
            raise InputError(f"{cause} or no score yet (write ?)", row.line)
        if pending := not row.scored and (len(self._rows) > 1 or row.reading.form is Form.UNKNOWN):
            self.warnings.append(f"line {row.line} has no score yet, and is left out")
        return pending

    def _settled(self, reading: Reading, false_marks: int) -> Answer | Reading:
        if self.feedback != Feedback.MARKS or reading.form is Form.EMPTY:
            reading = self._grammar.turned(self._in_context(reading), self._pegs)
        if reading.form is Form.EMPTY and reading.doubt:
            return reading
        return answer(reading, self.feedback, self._pegs, false_marks)

    def _of_row(self, row: Found, reading: Reading, settled: Answer | Reading) -> Answer:
        written = row.score.strip(" \t:;,|")
        if isinstance(settled, Reading):
            subject = "the score " * row.scored + quoted(written or row.gap.join(row.code))
            raise InputError(f"{subject} {settled.doubt}", row.line, cures=settled.cures)
        if reading.form is Form.EMPTY:
            self.warnings.append(f"line {row.line} has no marks, and is read as 0A0B")
        elif reading.form is Form.CLASH or settled == (self._pegs + 1, 0) != reading.score:
            said = f"the counts of {quoted(written)} do not add up, so it stands as {settled}"
            self.warnings.append(f"line {row.line}: {said}, which no code gives either")
        return settled

    def _in_context(self, reading: Reading) -> Reading:
        forms, nothing = self._forms, reading._replace(score=Score(0, 0))
        match reading.form:
            case Form.EMPTY:
                holes = forms & _KEY_PEGS == {Form.MARKS, Form.DASHES}
                spelt = holes or any(it.score == (0, 0) for it in self._distinct)
                below = any("\n" in row.link for row in self._rows)
                if forms & _KEY_PEGS and not spelt and not below:
                    return nothing
                doubt = "has no score; write one as in 1122 1A0B, or ? if it is not known"
                many = sum(not row.scored for row in self._rows) > 2
                return reading.doubted(doubt, *[Cure("codes", "FILE", "for a list")] * many)
            case Form.SIGNED if self.feedback == Feedback.BLACK and not reading.score.exact:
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
            case Form.DASHES if Form.SIGNS not in forms:
                # A dash is a misplaced peg beside plus signs, and an empty hole beside other marks.
                worded = (row.score for row in self._rows if row.reading.form is Form.WORDS)
                halves = (len(re.findall(r"\d+", it)) == 1 for it in worded)
                dropped = forms & {Form.SIGNED, Form.LONE_B} or any(halves)
                if forms & {Form.MARKS, Form.TILES} or (reading.score.misplaced == 1 and dropped):
                    return nothing
                runs = {it.score.misplaced for it in self._distinct if it.form is Form.DASHES}
                sure = forms <= {Form.DASHES, Form.NUMBER, *NO_SCORE} and runs - {1, self._pegs}
                return reading if sure and not self._dashed else reading.doubted(*_DASH)
            case Form.LONE_B:
                count, letters = reading.score[1], {m for it in self._distinct for m in it.letters}
                if (self.feedback == Feedback.BLACK and not letters) or letters == {MISPLACED}:
                    return Reading(Form.WORDS, Score(count, 0))
                if letters == {EXACT} or count == 0:
                    return Reading(Form.WORDS, reading.score)
                cures = (Cure("scores", "B=misplaced"), Cure("scores", "B=exact"))
                return reading.doubted(f"may be 0A{count}B, or black pegs or bulls", *cures)
        return reading

    def _check_as_a_whole(self) -> None:
        """Doubt scores that could each be meant, but hardly all of them."""
        if Form.TILES in self._forms and self.feedback != Feedback.MARKS:
            self.warnings.append(f"the feedback is {self.feedback}, so the marks are only counted")
        if Form.TRIPLE in self._forms:
            self.warnings.append("three counts are read as exact, misplaced and absent")
        if self.feedback not in (None, Feedback.BLACK_WHITE) or len(self.answers) < 2:
            return
        pegs, line, usual = self._pegs, self._rows[0].line, not self._grammar.chosen
        sums = [(it.exact or 0) + (it.misplaced or 0) for it in self.answers]
        pairs = usual and self._forms <= {Form.PAIR, *NO_SCORE}
        if pairs and all(it.misplaced == pegs for it in self.answers) and max(sums) > pegs:
            raise InputError(f"every score may be one count out of {pegs}", line, cures=BY_FEEDBACK)
        if (pairs or self._packed) and 2 * sum(total > pegs for total in sums) > len(sums):
            cause = f"read as {pegs} pegs and a pair of counts, most rows have an impossible score"
            raise InputError(cause, line, cures=ORDERS[2:])
        if usual and set(sums) == {pegs} and len({frozenset(row.code) for row in self._rows}) > 1:
            said = "every score adds up to the pegs: if a mark stands for an empty hole"
            self.warnings.append(f"{said}, state it among the scores, as WORD=absent")
