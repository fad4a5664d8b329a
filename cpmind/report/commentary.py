"""What the terminal and the page say about a game, as plain sentences."""

from collections.abc import Sequence
from dataclasses import replace

from cpmind.play.clash import Clash
from cpmind.play.loop import KeepingMatch, Lie, Match, State
from cpmind.play.session import Role, Session
from cpmind.report.common import codes_fit, conflict_sentence, on_condition, only_false_marks
from cpmind.report.words import list_lines, word_game_name
from cpmind.rules import OUT, Board, Code, Ending, Game
from cpmind.rules.feedback.table import AnswerTable
from cpmind.rules.game import NAMED_GAMES
from cpmind.rules.scores import IN_PLACE
from cpmind.rules.wider import admitting
from cpmind.support import counted
from cpmind.support.words import count_guesses, named_rows, some_of

_ENDINGS = {
    Ending.CERTAIN: "The game ends when one code is left and it was the last guess.",
    Ending.IDENTIFY: "The game ends when one code is left; it need not be played.",
    Ending.HIT: "The game ends when the code is guessed, and a win is never hidden or faked.",
}
_NAMES = {"mastermind": "Mastermind", "super": "Super Mastermind", "ab": "Bulls and Cows"}
_TITLES = {NAMED_GAMES[key]: title for key, title in _NAMES.items()}
NO_FALSE_WIN = "in this game a win is never hidden or faked"
DOUBTED_WIN = "That winning score may be a lie, so the game goes on until one code is left."


def game_name(game: Game) -> str:
    """Return what players call a game, with its size and its lies."""
    title = _TITLES.get(game.with_lies(0))
    return word_game_name(game) or (f"{title}: {game}" if title else str(game))


def name_legend(game: Game) -> str:
    """Spell out a name such as MM(4,6)."""
    name, symbols = str(game).partition(")")[0], counted(len(game.symbols), "symbol")
    return f"{name}) means {counted(game.pegs, 'peg')} from {symbols}, {_repeats(game)}."


def _repeats(game: Game) -> str:
    return "which may repeat" if game.repeats else "all different"


def code_rule(game: Game) -> str:
    return "and is on the list" if game.code_list else _repeats(game)


def table_legend(table: AnswerTable) -> list[str]:
    kinds = {"secrets": table.secrets, "questions": table.questions, "answers": table.replies}
    return [f"The {kind} are {some_of(names)}." for kind, names in kinds.items()]


def score_legend(game: Game) -> list[str]:
    scoring = game.scoring
    if scoring.calls_user:
        return [f"Among the answers are {some_of(list(map(str, scoring.well_formed())))}."]
    if count := game.false_marks:
        false = f"{counted(count, 'mark')} {'are' if count > 1 else 'is'} false"
        return [scoring.legend, f"In every row exactly {false}."]
    return [scoring.legend] if scoring.legend else []


def opening(session: Session) -> list[str]:
    match, game = session.match, session.match.game
    wrong = f"Up to {counted(game.lies, 'score')}" if game.lies > 1 else "One score"
    if session.setup.role is Role.KEEP:
        lines = ["Think of a code, and score each of my guesses."]
        lines += [f"{wrong} may be wrong, by a lie or a slip."] if game.lies else []
        lines += [f"I need at most {count_guesses(session.bound)}."] if session.bound else []
    elif session.setup.role is Role.ASSIST:
        lines = ["Type each guess that you play with its score, or just the score of my guess."]
        if "lies" in match.board.assumed and not only_false_marks(game):
            lines.append("I assume as few wrong scores as the rows allow.")
        elif game.lies:
            lines.append(f"{wrong} may be wrong.")
    else:
        lines = [f"Break my code in {count_guesses(match.limit or 0)}."]
        if session.opponent == "adaptive" and session.setup.secret is None:
            lines.append("I may swap it for any other that fits my scores.")
        if game.lies and session.opponent == "honest":
            lines.append("I will not lie, but you must allow for it.")
        elif game.lies:
            lines.append(f"{wrong} may be {'lies' if game.lies > 1 else 'a lie'}.")
    if session.rule_lost:
        lines.append("The record does not hold your own rule, so I go on with the default.")
    if game.hard:
        lines.append("A guess keeps each green in its place, and holds each yellow.")
    if slip := game.liar.slip_limit:
        lines.append(f"No wrong score is off by more than {slip}.")
    if game.false_marks and session.setup.role is not Role.BREAK:
        lines.append(f'For the right guess, type "win" or {IN_PLACE * game.pegs}.')
    elif game.scoring.announces_win and match.ending is Ending.HIT:
        lines.append('The right guess is answered with "win", and no other is.')
    elif game.lies or match.ending is Ending.IDENTIFY:
        lines.append(_ENDINGS[match.ending])
    return lines


def standing(match: Match) -> str:
    """Say what is left, in a game that goes on."""
    facts = [] if (left := match.candidates_left) is None else [codes_fit(left)]
    if "lies" in match.board.assumed and match.game.lies:
        facts.append(f"assuming {counted(match.game.lies, 'wrong row')}")
    if match.guesses_left is not None:
        facts.append(f"{count_guesses(match.guesses_left)} left")
    return ", ".join(facts)


def doubt(match: Match) -> str | None:
    """Say why the game goes on after a winning score."""
    clues = match.board.clues
    if match.state is State.PLAYING and clues and match.game.scoring.is_win(clues[-1].score):
        return DOUBTED_WIN
    return None


def lost_bound(session: Session) -> str | None:
    """Say why cpmind no longer promises a number of guesses."""
    match = session.match
    if not isinstance(match, KeepingMatch) or (row := match.strays_at(match.board)) is None:
        return None
    back = session.edits and match.strays_at(session.edits[-1][1]) is None
    return (
        f"My bound of {match.promise} no longer holds: with the scores as they stand, "
        f"I would have played another guess in row {row}.{' Undo brings it back.' * bool(back)}"
    )


def closing(session: Session, *, scores: bool) -> list[str]:
    """Give the verdict, and where they could be wrong, the true `scores`."""
    match, lines = session.match, [_verdict(session), *list_lines(session.match.board)]
    if match.secret is not None and not session.disputed:
        lines += _false_marks(match.board, match.secret)
        lines += _wrong_scores(match.game, match.lies()) if match.lies() or scores else []
    return lines


def for_secret(session: Session, code: Code) -> list[str]:
    """Tell a keeper who has shown the code which scores were wrong."""
    board, game, lies = session.match.board, session.match.game, session.match.lies(code)
    board = replace(board, game=admitting(game, code))
    lines = [*["Then I did not find your code."] * session.disputed, *_wrong_scores(game, lies)]
    lies = tuple(sorted(lies, key=lambda it: board.spare_after(it.row, code, 1) != OUT))
    if lies and board.ending is Ending.HIT and game.scoring.win in (lies[0].given, lies[0].true):
        lines.append(f"Row {lies[0].row} is no ordinary lie: {NO_FALSE_WIN}.")
    if board.spare_lies(code) == OUT and lies and game.scoring.ways == 1:
        example = f"mend {lies[0].row} {game.scoring.text(lies[0].true)}"
        lines.append(f"That is more than the game allows. To go on, type: {example}")
    return lines


def _verdict(session: Session) -> str:
    """Say how a game that is over ended."""
    match, guesses = session.match, count_guesses(len(session.match.board.clues))
    code = "" if match.secret is None else match.game.text(match.secret)
    if session.setup.role is Role.BREAK:
        if session.solved:
            return f"You broke the code in {guesses}: it was {code}."
        why = "You gave up" if match.state is State.RESIGNED else "No guess is left"
        return f"{why}. The code was {code}."
    if session.setup.role is Role.ASSIST:
        return solved_sentence(match.board, match.secret) if match.secret else "No guess is left."
    if session.disputed:
        return f"I did not find your code: your scores led to {code}."
    if match.state is State.RESIGNED:
        return f"You gave up after {guesses}."
    if not session.solved:
        return f"I did not break your code in {guesses}."
    bound = f", within my bound of {session.bound}" if session.bound else ""
    return f"Your code is {code}. That took {guesses}{bound}."


def solved_sentence(board: Board, secret: Code) -> str:
    game, guesses = board.game, count_guesses(len(board.clues))
    won = board.clues and game.scoring.is_win(board.clues[-1].score)
    sentence = f"Solved in {guesses}: the code is {game.text(secret)}."
    return sentence if won else on_condition(sentence, game, board.assumed)


def _wrong_scores(game: Game, lies: Sequence[Lie]) -> list[str]:
    if not lies and game.false_marks:
        return ["No row had too many false marks, or too few."]
    return [
        f"Row {lie.row} ({game.text(lie.guess)}) was scored {game.scoring.text(lie.given)}, "
        f"and its true score is {game.scoring.text(lie.true)}."
        for lie in lies
    ] or ["Every score was true."]


def _false_marks(board: Board, secret: Code) -> list[str]:
    """Give the true marks of the rows that had just as many false ones as the game asks for."""
    game, lies = board.game, board.wrong_rows(secret)
    return [
        f"Row {row} ({game.text(clue.guess)}) showed {clue.score}, "
        f"and its true marks are {game.score(secret, clue.guess)}."
        for row, clue in enumerate(board.clues, 1)
        if game.false_marks and row not in lies and not game.scoring.is_win(clue.score)
    ]


def _cause(board: Board, clash: Clash) -> str:
    game = board.game
    if clash.won:
        code = board.clues[clash.won - 1].guess
        no_code = "is not on the list of codes" if game.code_list else "cannot be a code"
        fault = "does not fit the rows" if game.is_secret(code) else no_code
        return f"Row {clash.won} is a win, which is never faked, but {game.text(code)} {fault}."
    if row := max(clash.hidden, default=None):
        guess = game.text(board.clues[row - 1].guess)
        return f"{guess} would fit, but row {row} denied it, and {NO_FALSE_WIN}."
    allowed = f"with at most {counted(game.lies, 'wrong score')}" if game.lies else "every score"
    return f"No code fits {allowed}."


def clash_report(board: Board, clash: Clash) -> list[str]:
    lines = [*list_lines(board), _cause(board, clash)]
    if clash.rows:
        lines.append(conflict_sentence(clash.rows))
    if clash.suspects:
        lines.append(f"Look again at {named_rows(clash.suspects)}.")
    return lines
