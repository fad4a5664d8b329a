"""The terminal of `cpmind play`: pegs that read with or without colour, and lines typed in."""

import io
import sys
from collections.abc import Iterable
from contextlib import suppress

from rich.cells import cell_len
from rich.text import Text

from cpmind.cli.output import console, inert
from cpmind.errors import InputError
from cpmind.play.colours import colours_of
from cpmind.report.words import COLOURS
from cpmind.rules import Answer, Clue, Code, Game, Marks, Score
from cpmind.rules.feedback.scoring import WIN

MAX_LINE = 10_000
_MOST_MARKS = 16

_STYLES = {
    "red": "bright_white on red3",
    "blue": "bright_white on dodger_blue3",
    "yellow": "grey0 on gold1",
    "green": "bright_white on green4",
    "purple": "bright_white on purple3",
    "orange": "grey0 on dark_orange",
    "cyan": "grey0 on dark_turquoise",
    "pink": "grey0 on pink1",
    "brown": "bright_white on orange4",
    "grey": "grey0 on grey70",
    "white": "grey0 on grey100",
    "black": "bright_white on grey15",
}


class Screen:
    def __init__(self, game: Game) -> None:
        self._game, self._colours = game, colours_of(game)
        self._width = 0 if game.table else max(map(cell_len, game.symbols))
        for stream in (sys.stdin, sys.stdout):
            if isinstance(stream, io.TextIOWrapper):
                with suppress(io.UnsupportedOperation):
                    stream.reconfigure(errors="replace")  # a stray byte is a typo like any other
        self._console = console()
        self.typed = sys.stdin is not None and sys.stdin.isatty()
        if self.typed:
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` its editing keys and history)

    def say(self, *parts: str | Text, style: str = "") -> None:
        texts = (part if isinstance(part, Text) else inert(part) for part in parts)
        self._console.print(Text.assemble(*texts, style=style), soft_wrap=True)

    def say_all(self, lines: Iterable[str], style: str = "") -> None:
        for line in lines:
            self.say(line, style=style)

    def row(self, number: int, clue: Clue, note: str = "") -> None:
        pegs, score = self.pegs(clue.guess, clue.score), self._score(clue.score)
        self.say(f"{number:>3}  ", pegs, f"  {score}", Text(note and f"   {note}", "dim"))

    def pegs(self, code: Code, score: Answer | None = None) -> Text:
        """In plain text the symbols stand apart; in colour each has a peg around it.

        Where the score has a mark for each peg, that gives the colour.
        """
        colours = [self._colours.get(symbol, "grey") for symbol in code]
        if isinstance(score, Marks):
            colours = [COLOURS[mark] for mark in score.marks]
        margin = " " if self._console.color_system and not self._console.no_color else ""
        faces = (f"{margin}{it}{' ' * (self._width - cell_len(it))}{margin}" for it in code)
        pegs = map(Text, faces, (f"bold {_STYLES[it]}" for it in colours))
        return Text(" ").join(pegs)

    def ask(self, prompt: str) -> str:
        """Return the next line, or raise EOFError."""
        if self.typed:
            line = input(prompt)
        else:
            line = sys.stdin.readline(MAX_LINE + 1) if sys.stdin else ""
            if not line:
                raise EOFError
            if len(line) > MAX_LINE:
                raise InputError(f"a line has at most {MAX_LINE:,} characters")
            self.say(prompt, line.rstrip())  # so that a piped game reads like a typed one
        return line.lstrip("\ufeff").strip()

    def _score(self, score: Answer) -> str:
        pegs, exact, misplaced = self._game.pegs, score.exact or 0, score.misplaced or 0
        text = self._game.scoring.text(score)
        fits = isinstance(score, Score) and exact + misplaced <= pegs <= _MOST_MARKS
        if self._console.options.ascii_only or text == WIN or not fits:
            return text
        return f"{'●' * exact + '○' * misplaced:·<{pegs}}  {text}"
