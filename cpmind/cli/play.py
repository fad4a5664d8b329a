"""`cpmind play`: the game in the terminal."""

import shlex
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from cpmind.advise.rules import CODEMAKERS
from cpmind.cli.boards import BoardSource, board_options
from cpmind.cli.options import ending_option, own_feedback_label, seed_option
from cpmind.cli.output import say_all, warn
from cpmind.cli.stats import no_record_option, record_option
from cpmind.cli.suggest import RULES_HELP, engine_option, own_rule_option
from cpmind.errors import InputError
from cpmind.rules.options import GameOptions
from cpmind.support import Budget, counted

if TYPE_CHECKING:
    from cpmind.play.session import Setup

_WORD_GAME_ROWS = {"wordle": 6, "fibble": 9}


@click.command("play", epilog=RULES_HELP)
@click.option(
    "--role",
    type=click.Choice(["break", "keep", "assist"]),
    help="You break the code, keep it, or get help with a game elsewhere.  "
    "[default: break; with --rule or --engine, keep; with a BOARD, assist]",
)
@board_options
@ending_option
@click.option(
    "--codemaker",
    metavar=f"[{'|'.join(CODEMAKERS)}]",
    help="Tells the truth, lies at random (random:0.1 gives the chance), or stays as hard as it "
    "can.  [default: random; with no lies, honest]",
)
@click.option("--secret", metavar="CODE", help="The code to break, chosen by a friend.")
@click.option(
    "--guesses",
    "limit",
    type=int,
    metavar="N",
    help="The most guesses.  [default: for you 10, and 3 more a lie; for cpmind no limit]",
)
@own_rule_option
@engine_option
@seed_option
@click.option("--time-limit", type=float, metavar="SECONDS", help="For each of cpmind's moves.")
@click.option(
    "--resume",
    is_flag=False,
    flag_value="",
    metavar="[ID]",
    help="Go on with the last unfinished game, or with one that `cpmind stats` lists.",
)
@click.option(
    "--review", is_flag=False, flag_value="", metavar="[ID]", help="Grade the last finished game."
)
@record_option
@no_record_option
def command(
    source: BoardSource,
    time_limit: float | None,
    resume: str | None,
    review: str | None,
    record: str | None,
    no_record: bool,
    **choices: Any,
) -> int:
    """Play in the terminal: break a code, keep one, or get help with a game elsewhere.

    Type `help` in the game for hints, undo, saving and mending a row.

    \b
    Examples:
      cpmind play --lies 1 --codemaker adaptive
      cpmind play --role keep --game ab --lies 1
      cpmind play --role assist --lies 1
    """
    from cpmind.cli.play_dialogue import review_of
    from cpmind.cli.play_roles import DIALOGUES
    from cpmind.play.record import Record
    from cpmind.play.session import Session

    Budget.of(time_limit)  # refuses a bad limit now, and not at every move
    given = {name: value for name, value in choices.items() if value is not None}
    label = own_feedback_label()
    own = source.stated.feedback if label else None
    if resume is None and review is None:
        session = Session(_setup(source, given), time_limit=time_limit)
    elif given or source != BoardSource(GameOptions(feedback=own)) or no_record:
        raise InputError("the game and its options come from the record: give no others")
    elif review is not None:
        say_all(review_of(Record(record).resume(review, over=True, time_limit=time_limit, own=own)))
        return 0
    else:
        session = Record(record).resume(resume or "", time_limit=time_limit, own=own)
        if not resume and (others := len(Record(record).unfinished()) - 1):
            warn(f"`cpmind stats` lists {counted(others, 'other unfinished game')}.")
    needed = (it for it in (("--record", record), ("--feedback", label)) if it[1])
    again = "".join(f" {flag} {shlex.quote(str(it))}" for flag, it in needed)
    dialogue = DIALOGUES[session.setup.role]
    return dialogue(session, None if no_record else Record(record), again).run()


def _setup(source: BoardSource, given: dict[str, Any]) -> "Setup":
    from cpmind.play.loop import GUESSES_A_LIE
    from cpmind.play.session import Role, Setup
    from cpmind.rules.wider import with_alphabet

    if source.means_words and not (source.path or "secret" in given):
        source = replace(source, stated=replace(source.stated, words="en"))
    stated, has_board = source.stated, source != BoardSource(source.stated)
    for_maker = given.keys() & {"codemaker", "secret"}
    keeping = given.keys() & {"rule", "engine"} and not for_maker
    role = Role(given.pop("role", "assist" if has_board else "keep" if keeping else "break"))
    if role is not Role.BREAK and for_maker:
        raise InputError(f"--{min(for_maker)} is for a game in which you break the code")
    if role is not Role.ASSIST and has_board:
        raise InputError("a board and its options are for --role assist")
    if source.path == "-":
        raise InputError("the game reads its moves from stdin, so give the board as a file")
    board = source.read(required=False) if role is Role.ASSIST else None
    if board is not None and not source.given and stated.lies is None:
        board = replace(board, assumed=("lies",))  # as on a board that does not state them
    game = stated.build() if board is None else board.game
    if stated.symbols is None and stated.colors is None:
        game = with_alphabet(game)
        board = board and replace(board, game=game)
    if role is Role.BREAK and game.code_list and stated.game in _WORD_GAME_ROWS:
        given.setdefault("limit", _WORD_GAME_ROWS[stated.game] + GUESSES_A_LIE * game.lies)
    ending = given.pop("ending", None) or (board and board.ending) or stated.ending
    ending = game.ending(ending, played=True)
    return Setup(role=role, game=game, ending=ending, board=board, **given)
