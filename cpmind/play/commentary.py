"""What the terminal and the page say about a game, as plain sentences."""

from collections.abc import Sequence

from cpmind.game import Ending, Game
from cpmind.notation.plain import format_score
from cpmind.play.loop import Clash, Lie, Match, State
from cpmind.play.session import Role, Session
from cpmind.play.suggest import Suggestion
from cpmind.strategy.codes import is_win
from cpmind.words import counted, named_rows

_ENDINGS = {
    Ending.CERTAIN: "The game ends when one code is left and it was the last guess.",
    Ending.IDENTIFY: "The game ends when one code is left; it need not be played.",
    Ending.HIT: "The game ends when the code is guessed, and a win is never hidden or faked.",
}


def opening(session: Session) -> list[str]:
    match, game = session.match, session.match.game
    wrong = f"Up to {counted(game.lies, 'score')}" if game.lies > 1 else "One score"
    if session.setup.role is Role.KEEP:
        lines = ["Think of a code, and score each of my guesses."]
        lines += [f"{wrong} may be wrong, by a lie or a slip."] if game.lies else []
        lines += [f"I need at most {_guesses(session.bound)}."] if session.bound else []
    else:
        lines = [f"Break my code in {_guesses(match.limit or 0)}."]
        if session.opponent == "adaptive" and session.setup.secret is None:
            lines.append("I may swap it for any other that fits my scores.")
        if game.lies and session.opponent == "honest":
            lines.append("I will not lie, but you must allow for it.")
        elif game.lies:
            lines.append(f"{wrong} may be {'lies' if game.lies > 1 else 'a lie'}.")
    if game.lies or match.ending is Ending.IDENTIFY:
        lines.append(_ENDINGS[match.ending])
    return lines


def standing(match: Match) -> str:
    """Say what is left, in a game that goes on."""
    left, facts = match.candidates_left, []
    if left is not None:
        facts.append(f"{counted(left, 'code')} {'fits' if left == 1 else 'fit'}")
    if match.guesses_left is not None:
        facts.append(f"{_guesses(match.guesses_left)} left")
    return ", ".join(facts)


def doubt(match: Match) -> str | None:
    """Say why the game goes on after a winning score."""
    clues = match.board.clues
    if match.state is State.PLAYING and clues and is_win(match.game, clues[-1].score):
        return "That winning score may be a lie, so the game goes on until one code is left."
    return None


def verdict(session: Session) -> str:
    """Say how a game that is over ended."""
    match, guesses = session.match, _guesses(len(session.match.board.clues))
    code = "" if match.secret is None else match.game.text(match.secret)
    if session.setup.role is Role.BREAK:
        if session.solved:
            return f"You broke the code in {guesses}: it was {code}."
        why = "You gave up" if match.state is State.RESIGNED else "No guess is left"
        return f"{why}. The code was {code}."
    if not session.solved:
        return f"I did not break your code in {guesses}."
    bound = f", within my bound of {session.bound}" if session.bound else ""
    return f"Your code is {code}. That took {guesses}{bound}."


def wrong_scores(game: Game, lies: Sequence[Lie]) -> list[str]:
    return [
        f"Row {lie.row} ({game.text(lie.guess)}) was scored {format_score(lie.given, game)}, "
        f"and its true score is {format_score(lie.true, game)}."
        for lie in lies
    ] or ["Every score was true."]


def clash_report(game: Game, clash: Clash | None) -> list[str]:
    allowed = f"with at most {counted(game.lies, 'wrong score')}" if game.lies else "every score"
    lines = [f"No code fits {allowed}."]
    if clash is not None and clash.rows:
        lines.append(conflict(clash.rows))
    if clash is not None and clash.suspects:
        lines.append(f"Look again at {named_rows(clash.suspects)}.")
    elif clash is not None and not clash.rows:
        lines.append("Under the ending hit, a win may be neither hidden nor faked.")
    return lines


def conflict(rows: Sequence[int]) -> str:
    cannot = {1: "cannot be true", 2: "cannot both be true"}.get(len(rows), "cannot all be true")
    return f"{named_rows(rows).capitalize()} {cannot}."


def advice(hint: Suggestion) -> list[str]:
    """Say why a guess is good."""
    if hint.guess is None:
        return ["No guess was found in time."]
    if hint.candidates == 1:
        return ["It is the only code that fits."]
    lines = ["It could be the code." if hint.is_candidate else "It cannot win, but tells a lot."]
    if hint.parts and not hint.sampled:
        lines.append(
            f"It cuts {counted(hint.candidates or 0, 'code')} into "
            f"{counted(len(hint.parts), 'part')}, the largest of {hint.parts[0].candidates:,}."
        )
    if hint.guarantee is not None:
        lines.append(f"At worst it takes {_guesses(hint.guarantee)}, this one included.")
    return lines


def _guesses(number: int) -> str:
    return counted(number, "guess", "es")
