"""The rules of a game, each as one object. Importing them loads no numpy and no solver."""

from cpmind.rules.board import OUT, Board, Clue
from cpmind.rules.endings import Ending
from cpmind.rules.feedback.kinds import Feedback
from cpmind.rules.game import Game
from cpmind.rules.scores import Answer, Code, CodeLike, Marks, Score

__all__ = [
    "OUT",
    "Answer",
    "Board",
    "Clue",
    "Code",
    "CodeLike",
    "Ending",
    "Feedback",
    "Game",
    "Marks",
    "Score",
]
