"""What each role of `cpmind play` asks for, and its own commands."""

from contextlib import suppress

from cpmind.cli.play_dialogue import Dialogue
from cpmind.codes.explain import explain
from cpmind.errors import InputError
from cpmind.play.loop import KeepingMatch, ScoredMatch, State
from cpmind.play.session import Role
from cpmind.report import commentary
from cpmind.report.explanation import suspect_lines
from cpmind.report.suggestion import advice
from cpmind.report.words import list_lines
from cpmind.rules import Answer, Clue, Code, Marks
from cpmind.rules.spelling.scores import parse_score
from cpmind.rules.wider import admitting, as_played
from cpmind.text.rows import blame_a_part, guess_in, row_in, spelt_out


class _Hinted(Dialogue):
    _hinted: Code | None = None

    def _hint(self) -> None:
        hint = self._session.hint()
        self._hinted = hint.guess
        if hint.guess is not None:
            self._screen.say("Try  ", self._screen.pegs(hint.guess))
        self._screen.say(" ".join(advice(hint)))


class _Mended(Dialogue):
    _match: ScoredMatch
    _greens: Answer | None = None  # what was typed for the last row, if it is only taken for a win

    def _meant(self, row: int, guess: Code, score: Answer) -> Answer:
        if row < self._rows:  # the game went on, so it was no win
            return score
        meant = as_played(self._match.board.first_rows(row - 1), Clue(guess, score)).score
        self._greens = None if meant == score else score
        return meant

    def _denies_win(self, line: str) -> bool:
        if not (self._greens and self._has_won and line.lower() in ("n", "no")):
            return False
        self._session.mend(self._rows, self._greens)
        return True

    @property
    def _has_won(self) -> bool:
        return self._rows > 0 and self._game.scoring.is_win(self._match.board.clues[-1].score)

    def _show_doubts(self) -> None:
        if self._match.state is State.PLAYING:
            self._screen.say_all(list_lines(self._match.board), "yellow")
        if self._greens and self._has_won:
            self._screen.say("I take that row for the win. If it was none, type no.")

    def _show_clash(self) -> None:
        if (clash := self._match.clash()) is not None:
            self._screen.say()
            self._screen.say_all(commentary.clash_report(self._match.board, clash), "bold")
            self._show_rows(dict.fromkeys(clash.suspects, "<- suspect"))

    def _mend(self, argument: str) -> None:
        row, *rest = argument.split(maxsplit=1) or [""]
        if not rest:
            example = self._game.scoring.example
            raise InputError(f"give a row and its new score, as in: mend 2 {example}")
        self._change(number := _row_number(row), rest[0])
        self._screen.row(number, self._session.clue(number), "mended")

    def _change(self, row: int, text: str) -> None:
        guess = self._session.clue(row).guess
        self._session.mend(row, self._meant(row, guess, parse_score(text, self._game)))


class Breaking(_Hinted):
    own_commands = ("hint", "resign")

    def _prompt(self) -> str:
        return "Enter to stop> " if self._match.over else f"guess {self._rows + 1}> "

    def _is_move(self, line: str) -> bool:
        try:
            admitting(self._game, line).playable(line)
        except InputError:
            return False
        return True

    def _move(self, line: str) -> None:
        if self._match.over:
            self._done = True
        elif line:
            self._session.guess(spelt_out(line, self._game))

    def _show_state(self) -> None:
        if self._match.over:
            self._show_end(scores=self._game.lies > 0)
            self._done = not self._screen.typed  # a script has nothing more to say


class Keeping(_Mended):
    own_commands = ("mend", "secret", "resign")
    _match: KeepingMatch
    _told: str | None = None  # about the bound

    def _prompt(self) -> str:
        if self._session.disputed:
            return "your code, mend ROW SCORE, undo, or Enter to stop> "
        if self._match.over:
            return "Enter if that is right, or type your code> "
        if self._match.state is State.CLASH:
            return "mend ROW SCORE, secret CODE, or undo> "
        return f"score {self._rows + 1}> "

    def _move(self, line: str) -> None:
        if self._denies_win(line):
            return
        if self._match.over:
            self._confirm(line)
        elif line:
            score = parse_score(line, self._game)
            guess = self._match.next_guess()
            self._session.answer(self._meant(self._rows + 1, guess, score))

    def _show_state(self) -> None:
        match, told = self._match, self._told
        self._told = commentary.lost_bound(self._session)
        if self._told and not told:
            self._screen.say(self._told)
        self._show_doubts()
        if match.over:
            self._show_end(scores=self._game.lies > 0 or self._game.scoring.ways == 1)
            # One slip too many can leave a board that fits some other code, so ask.
            confirmed = self._has_won and not self._greens and not self._screen.typed
            self._done = (confirmed and not self._session.disputed) or match.secret is None
        elif match.state is State.CLASH:
            self._show_clash()
        else:
            guess = match.next_guess()
            self._screen.say("I guess  ", self._screen.pegs(guess))

    def _confirm(self, line: str) -> None:
        agreed = line.lower() in ("", "y", "yes")
        if line.lower() in ("n", "no"):
            self._session.dispute()
            self._screen.say("Type your code, and I will show which scores were wrong.")
        elif agreed or self._code(line) == self._match.secret:
            if line:  # Enter alone leaves a dispute as it is
                self._session.dispute(False)
            self._done = True
        else:
            self._secret(line)

    def _code(self, text: str) -> Code:
        return admitting(self._game, code := spelt_out(text, self._game)).code(code)

    def _secret(self, argument: str) -> None:
        code, found = self._code(argument), self._match.secret
        if found is not None:
            self._session.dispute(code != found)
        self._screen.say_all(commentary.for_secret(self._session, code))


class Assisting(_Hinted, _Mended):
    own_commands = ("hint", "suspects", "mend", "trust", "remove")
    _played: Code | None = None  # a guess that waits for its score

    def _prompt(self) -> str:
        if self._match.over:
            return "Enter to stop, or mend a row> "
        if self._played is not None:
            return f"score of {self._game.text(self._played)}> "
        return f"row {self._rows + 1}> "

    def _is_move(self, line: str) -> bool:
        """A command that is a word as well, such as TRUST, is a move only if a score follows."""
        return row_in(line, self._game) is not None

    def _move(self, line: str) -> None:
        if self._denies_win(line):
            return
        if self._match.over and not line:
            self._done = True
        elif row := row_in(line, self._game):
            self._enter(row.guess, row.score)
        elif self._played is None and (guess := self._guess_alone(line)):
            self._played = guess
        elif line:
            self._score_alone(line)

    def _guess_alone(self, line: str) -> Code | None:
        """GYGGY could be a guess in a game of letters, but is meant as a score."""
        with suppress(InputError):
            if line.isalpha() and isinstance(parse_score(line, self._game), Marks):
                return None
        return guess_in(line, self._game)

    def _score_alone(self, line: str) -> None:
        try:
            score = parse_score(line, self._game)
        except InputError:
            if self._played is None:
                blame_a_part(line, self._game)
            raise
        if (guess := self._played or self._hinted) is None:
            raise InputError("give the guess before its score")
        self._enter(guess, score)

    def _enter(self, guess: Code, score: Answer) -> None:
        if self._greens and self._has_won:  # a further row shows that it was none
            self._session.mend(self._rows, self._greens)
        self._session.enter(guess, self._meant(self._rows + 1, guess, score))

    def _show_state(self) -> None:
        self._played = self._hinted = None
        self._show_doubts()
        if self._match.over:
            self._show_end(scores=self._game.lies > 0)
        elif self._match.state is State.CLASH:
            self._show_clash()
        else:
            self._hint()

    def _change(self, row: int, text: str) -> None:
        if whole := row_in(text, self._game):
            self._session.mend(row, self._meant(row, whole.guess, whole.score), whole.guess)
        else:
            super()._change(row, text)

    def _undo(self) -> None:
        if self._played is None:
            super()._undo()
        self._played = None

    def _trust(self, argument: str) -> None:
        self._session.trust(row := _row_number(argument))
        trusted = row in self._match.board.trust
        self._screen.row(row, self._session.clue(row), "trusted" if trusted else "not trusted")

    def _remove(self, argument: str) -> None:
        self._session.remove(_row_number(argument))
        self._board()

    def _suspects(self) -> None:
        why = explain(self._match.board, time_limit=self._match.time_limit)
        self._screen.say_all(suspect_lines(why))


DIALOGUES: dict[Role, type[Breaking | Keeping | Assisting]]
DIALOGUES = {Role.BREAK: Breaking, Role.KEEP: Keeping, Role.ASSIST: Assisting}


def _row_number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise InputError("give the number of a row")
    return int(text)
