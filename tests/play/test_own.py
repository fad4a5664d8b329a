import pytest

from cpmind import Board, Game, InputError, consistent_codes, evaluate, suggest
from cpmind.advise.rules import RULES, Rule
from tests.brute import small_game
from tests.play import oracle


def likeliest(board):
    spare = oracle.spare_lies(board, board.ending)
    return max(spare, key=spare.get)


@pytest.mark.parametrize("ending", ["certain", "identify", "hit"])
@pytest.mark.parametrize("codemaker", ["honest", "random", "worst"])
def test_a_function_does_as_well_as_the_rule_that_it_copies(ending, codemaker):
    game, how = small_game(2, 2, lies=1), {"ending": ending, "codemaker": codemaker}
    own = evaluate(game, rule=likeliest, **how)
    assert own.histogram == evaluate(game, rule=Rule.FIRST, **how).histogram
    assert own.rule == f"{__name__}:likeliest"


def test_it_is_asked_even_for_the_last_candidate():
    def fixed_opening(board):
        rows = len(board.clues)
        return ["11", "12", "22"][rows] if rows < 3 else next(consistent_codes(board))

    assert evaluate(small_game(2, 2), rule=fixed_opening).histogram == {1: 1, 2: 1, 3: 1, 4: 1}


def test_its_suggestion_has_parts_and_promises_nothing():
    answer = suggest(Board(Game()), rule=lambda board: "1122")
    assert (answer.guess, answer.guarantee, len(answer.parts)) == (tuple("1122"), None, 13)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda board: "17", "returned a bad code: .*not one of the symbols"),
        (lambda board: "123", "returned a bad code: .*3 pegs"),
        (lambda board: None, "returned NoneType, and not a code"),
        (lambda board: 1 / 0, "raised ZeroDivisionError"),
        (lambda board: "11", "has not ended a game after 109 guesses; its last was 11"),
        ("os:getcwd", "must be one of"),
        (5, "must be one of"),
    ],
)
@pytest.mark.parametrize("codemaker", ["worst", "random"])
def test_a_bad_rule_gets_a_clear_error(rule, cause, codemaker):
    with pytest.raises(InputError, match=cause):
        evaluate(small_game(2, 3, lies=1), rule=rule, codemaker=codemaker)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: suggest(Game()), "the board must be of type Board"),
        (lambda: suggest(Board(Game()), certificate=3), "the certificate must be of type"),
        (lambda: suggest(Board(Game()), candidates_only="no"), "candidates_only must be"),
        (lambda: evaluate(Board(Game())), "the game must be of type Game"),
        (lambda: evaluate(Game(), seed="1"), "the seed must be"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_every_rule_is_in_the_table():
    assert list(RULES) == list(Rule)
