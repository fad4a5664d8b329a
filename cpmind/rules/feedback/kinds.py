"""The built-in feedbacks, by name. A new one takes a line of each list here, and a file."""

from enum import StrEnum

from cpmind.rules.feedback.black import Black
from cpmind.rules.feedback.black_white import BlackWhite
from cpmind.rules.feedback.marks import PegByPeg
from cpmind.rules.feedback.scoring import Scoring
from cpmind.rules.feedback.total import InCommon


class Feedback(StrEnum):
    """What an answer tells; see docs/rules.md."""

    BLACK_WHITE = "black-white"
    BLACK = "black"
    TOTAL = "total"
    MARKS = "marks"


SCORINGS: dict[Feedback, type[Scoring]] = {
    Feedback.BLACK_WHITE: BlackWhite,
    Feedback.BLACK: Black,
    Feedback.TOTAL: InCommon,
    Feedback.MARKS: PegByPeg,
}
