"""One score, as a player types it in a game whose rules are known."""

from cpmind.errors import InputError
from cpmind.rules.feedback.kinds import Feedback
from cpmind.rules.game import Game
from cpmind.rules.scores import ABSENT, IN_PLACE, Answer, Marks, Score, Total
from cpmind.rules.spelling.grammar import BY_FEEDBACK, NO_SCORE, Form, Grammar, Reading, bare
from cpmind.support import quoted
from cpmind.support.typed import tidy


def parse_score(text: str, game: Game) -> Answer:
    """Read one answer, or raise InputError if it has no meaning or several."""
    scoring, example = game.scoring, game.scoring.example
    if not isinstance(game.feedback, Feedback):
        return scoring.checked(text)
    reading = Grammar(game.feedback).read(tidy(text), game.pegs)
    if reading is None or reading.form in (*NO_SCORE, Form.TRIPLE):
        raise InputError(f"{quoted(text)} is not a score: write it as in {example}")
    read = answer(reading, game.feedback, game.pegs, game.false_marks)
    unsure = reading.form is Form.LONE_B or (bare(text) == "-" and reading.form is Form.DASHES)
    unsure |= reading.form is Form.TILES and not isinstance(read, Marks)
    if unsure or isinstance(read, Reading):
        raise InputError(f"{quoted(text)} can be read in several ways: write it as in {example}")
    return scoring.checked(read)


def answer(reading: Reading, feedback: str | None, pegs: int, false_marks: int) -> Answer | Reading:
    """Return the answer that a reading is under a feedback, or the reading with its doubt."""
    won = reading.form is Form.WIN
    if feedback == Feedback.MARKS:
        if won or reading.tiles:
            return reading.score if won and false_marks else Marks(reading.tiles or IN_PLACE * pegs)
        if reading.score == (0, 0) and reading.form is Form.WORDS and not reading.doubt:
            return Marks(ABSENT * pegs)
        return reading.doubted(f"is not {pegs} marks, each G, Y or -")
    if feedback == Feedback.TOTAL and not won:
        if reading.lone is not None or reading.cures == BY_FEEDBACK[1:]:
            return Total(reading.score.misplaced or 0 if reading.lone is None else reading.lone)
        if None in reading.score or reading.form is Form.LONE_B:
            return reading.doubted("does not say how many symbols are in common")
        return reading if reading.doubt else Total(sum(half or 0 for half in reading.score))
    if feedback == Feedback.BLACK and reading.lone is not None:
        return Score(reading.lone, 0)
    return reading if reading.doubt else reading.score
