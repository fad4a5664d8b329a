"""Formulations of one's own, the settings of engines, and CnfModel."""

import random
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cpmind
from cpmind import Board, Formulation, Game, InputError, Status
from cpmind.codes import export
from cpmind.codes.engines import open_engine
from cpmind.model.conditions import Query
from cpmind.model.formulation import FaultyFormulation
from cpmind.model.sat_solver import SOLVERS
from cpmind.model.settings import EngineSettings, engine_choice
from cpmind.support import Budget
from examples.formulations import Backtracking, ByMin, Unary
from tests.brute import candidates, slip, small_game
from tests.codes.boards import boards, brute_force, varied_boards, with_rows, wrong_rows
from tests.codes.test_export import codes_of_cpsat, codes_of_dimacs, optimum_of_wcnf
from tests.rules.test_own_games import Mixed, random_board, random_table

BOARD = cpmind.parse_board("lies: 1\n2246 0A2B\n6332 2A2B\n1444 0A1B\n3341 1A1B")
WIDE = Board(small_game(12, 10)).with_clue("012345678901", "1A6B")
TEMPLATES = [ByMin, Unary, Backtracking]


def is_lie(game, code, clue):
    return bool(Board(game, (clue,)).wrong_rows(code))


class Nogoods(Formulation):
    """For any game: each code that a row is wrong for makes it a lie. That holds one way only."""

    engine = "sat"

    def add_row(self, row, clue):
        for code in self.game.codes():
            if is_lie(self.game, code, clue):
                self.forbid([self.peg[peg] for peg in enumerate(code, 1)], self.lie[row])

    def forbid(self, pegs, lie):
        self.model.add_clause([lie, *(-peg for peg in pegs)])


class CpNogoods(Nogoods):
    engine = "cpsat"

    def forbid(self, pegs, lie):
        self.model.add_bool_or([lie, *(~peg for peg in pegs)])


def counting(board):
    """It heeds the lies alone."""
    return (it for it in board.game.codes() if len(board.wrong_rows(it)) <= board.game.lies)


def heeding(board):
    return filter(board.is_consistent, board.game.codes())


every_kind = pytest.mark.parametrize("own", [Nogoods, CpNogoods, counting, heeding])


@every_kind
@settings(max_examples=40)
@given(board=varied_boards(), data=st.data())
def test_any_question_of_any_game_is_answered_as_by_enumeration(own, board, data):
    game, rows = board.game, board.clues
    some = st.lists(st.sampled_from(rows), max_size=2).map(tuple) if rows else st.just(())
    pegs = st.lists(st.tuples(st.integers(1, game.pegs), st.sampled_from(game.symbols)), max_size=1)
    query = Query(
        lies=data.draw(st.none() | st.integers(0, 2)),
        slip=data.draw(st.none() | st.integers(0, 3)),
        true=data.draw(some),
        wrong=tuple(filter(None, [data.draw(some)])),
        unlike=tuple(it for it in data.draw(some) if not game.scoring.is_announced(it.score)),
        forbid=tuple(data.draw(pegs)),
    )
    with open_engine(board, own, EngineSettings(audit=False)) as engine:
        expected = {code: wrong_rows(board, code) for code in candidates(board)}
        assert with_rows(engine.codes(Budget())) == expected
        assert {*engine.codes(Budget(), query)} == {
            *open_engine(board, "enum").codes(Budget(), query)
        }
        assert engine.count(Budget()) == len(expected)


@every_kind
@settings(max_examples=12)
@given(board=varied_boards())
def test_explain_says_what_enumeration_says(own, board):
    ours, theirs = (cpmind.explain(board, engine=it) for it in (own, "enum"))
    for fact in ("status", "fewest_lies", "must_be_wrong", "may_be_wrong", "corrections", "unique"):
        assert getattr(ours, fact) == getattr(theirs, fact)
    if theirs.likeliest:
        assert (
            sum(slip(board.game, ours.likeliest, it) for it in board.clues) == theirs.likeliest.slip
        )


@every_kind
@pytest.mark.parametrize("seed", range(6))
def test_games_of_ones_own(own, seed):
    dice = random.Random(seed)
    game = Game(pegs=2, colors=3, feedback=[Mixed(), Mixed().score][seed % 2], lies=1)
    board = random_board(random_table(dice, 1)[0] if seed > 2 else game, dice, 3)
    expected = set(cpmind.consistent_codes(board, engine="enum"))
    assert {*cpmind.consistent_codes(board, engine=own, likely=True)} == expected


@pytest.mark.parametrize("own", TEMPLATES)
@settings(max_examples=30)
@given(board=boards())
def test_the_templates_equal_brute_force(own, board):
    whole = tuple(it for it in board.clues if None not in it.score)
    board = replace(board, clues=whole, trust=[it for it in board.trust if it <= len(whole)])
    assert with_rows(cpmind.consistent_codes(board, engine=own)) == brute_force(board)


@pytest.mark.parametrize("own", [*TEMPLATES, heeding, ByMin(implied=False)])
def test_it_plays_whole_games_and_sets_puzzles(own):
    game = Game(pegs=3, colors=3, lies=1)
    played = cpmind.evaluate(game, engine=own, codemaker="random", sample=3)
    assert (played.rule, played.games) == ("consistent", 3)
    assert BOARD.is_consistent(cpmind.suggest(BOARD, engine=own).guess)
    (puzzle,) = cpmind.generate(game, engine=own, seed=1).puzzles
    assert list(candidates(puzzle.board)) == [puzzle.secret]


def test_an_object_is_copied_for_each_model():
    class Keeping(Formulation):
        def __init__(self):
            self.rows = []

        def add_row(self, row, clue):
            self.rows.append(clue)

        def codes(self, board):
            assert tuple(self.rows) == board.clues
            return heeding(board)

    assert cpmind.explain(BOARD, engine=(given := Keeping())).fewest_lies == 1
    assert given.rows == []


def test_free_variables_do_not_keep_a_listing_from_ending():
    class Loose(ByMin):
        def add_row(self, row, clue):
            super().add_row(row, clue)
            self.model.new_int_var(0, 10**6, "")

    assert with_rows(cpmind.solve(BOARD, engine=Loose, limit=None).codes) == brute_force(BOARD)


def test_times_and_sizes_are_reported():
    with_sum, without = (cpmind.solve(BOARD, engine=ByMin(it)).statistics for it in (True, False))
    assert with_sum["constraints"] == without["constraints"] + 1
    assert min(with_sum[f"{part}_seconds"] for part in ("build", "solve", "check")) > 0
    assert cpmind.solve(BOARD, engine=Backtracking).statistics["nodes"] > 6


@settings(max_examples=15)
@given(board=varied_boards())
def test_exports_are_of_the_formulation(board):
    expected, budget = set(candidates(board)), Budget()
    for engine in (Nogoods, "sat:cardinality=totalizer"):
        assert {*dict(codes_of_dimacs(export.dimacs_text(board, budget, engine)))} == expected
        ours, plain = (
            optimum_of_wcnf(export.wcnf_text(board, budget, it)) for it in (engine, "sat")
        )
        assert (ours and ours[0]) == (plain and plain[0])
    for engine in (CpNogoods, "cpsat:counts=min"):
        assert {*dict(codes_of_cpsat(export.cpsat_text(board, budget, engine)))} == expected


class NoRepeats(ByMin):
    def start(self):
        super().start()
        for count in self.count.values():
            self.model.add(count <= 1)


class NoLies(Unary):
    def add_row(self, row, clue):
        super().add_row(row, clue)
        self.model.add_clause([-self.lie[row]])


@dataclass
class Stating(Formulation):
    engine: str
    does: object = None

    def add_row(self, row, clue):
        self.does(self)


@pytest.mark.parametrize(
    ("own", "fault"),
    [
        (NoRepeats, "missed"),
        (NoLies, "missed"),
        (lambda board: [], "missed"),
        (lambda board: [*heeding(board)][1:], "missed"),
        (lambda board: [*heeding(board)] * 2, "twice"),
        (lambda board: board.game.codes(), "gave 1111 .* does not fit"),
        (lambda board: [(0, 1, 2, 3)], "no code"),
        (lambda board: [None], "no code"),
        (lambda board: None, "TypeError"),
        (lambda board: 1 / 0, r"ZeroDivisionError.*test_formulations.py, line \d+"),
        (lambda board: sys.exit(1), "SystemExit"),
        (Stating("sat", lambda it: None), "does not fit"),
        (Stating("cpsat", lambda it: None), "does not fit"),
        (Stating("sat", lambda it: it.model.add_clause([10**9])), "not a variable"),
        (Stating("sat", lambda it: it.peg[0, "1"]), "KeyError"),
        (Stating("sat", lambda it: it.lie[99]), "KeyError"),
        (Stating("cpsat", lambda it: it.model.minimize(it.lie[1])), "objective"),
        (Stating("z3", None), "not cpsat, sat or None"),
        (Formulation, "needs `codes`"),
        (type("Needy", (ByMin,), {"__init__": lambda self, size: None}), "missing 1 required"),
    ],
)
def test_a_fault_is_named_and_gives_no_answer(own, fault):
    with pytest.raises(FaultyFormulation, match=fault):
        cpmind.solve(BOARD, engine=own, limit=0, count=True)


def test_a_wrong_none_is_caught_where_the_codes_cannot_be_listed():
    board = Board(small_game(16, 16)).with_clue("0" * 16, "2A0B")
    for ask in (cpmind.solve, cpmind.explain, partial(cpmind.suggest, rule="consistent")):
        with pytest.raises(FaultyFormulation, match="missed"):
            ask(board, engine=NoRepeats)


def test_a_game_that_it_does_not_take_is_refused():
    with pytest.raises(InputError, match="does not take this board: it needs both") as caught:
        cpmind.solve(cpmind.parse_board("game: wordle\nCRANE G----"), engine=Unary)
    assert not isinstance(caught.value, FaultyFormulation)


def spin(_):
    while True:
        pass


def swallowing(board):
    with suppress(Exception):
        spin(board)
    return []


@pytest.mark.parametrize("own", [spin, swallowing, heeding, Stating("sat", spin)])
def test_the_time_limit_ends_it_with_unknown(own):
    answer = cpmind.solve(WIDE, engine=own, count=True, time_limit=0.1)
    assert (answer.status, answer.count) == (Status.UNKNOWN, None)


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_of_python_sat(solver):
    answer = cpmind.solve(BOARD, engine=f"sat:solver={solver}", limit=None)
    assert with_rows(answer.codes) == brute_force(BOARD)


def test_settings_go_to_the_formulation_then_to_cpmind_then_to_the_solver():
    label = "examples.formulations:ByMin: implied=no :lazy_rows=0:linearization_level=2"
    chosen = engine_choice(label, load=True).applied()
    assert (chosen.formulation(), chosen.lazy_rows) == (ByMin(implied=False), False)
    assert chosen.parameters == {"linearization_level": 2}


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("sat:cardinality=abacus", "abacus"),
        ("sat:redundent=no", "redundent.*it has solver"),
        ("sat:redundant=maybe", "yes or no"),
        ("sat:redundant=no:redundant=yes", "once"),
        ("sat:elim=often", "often"),
        ("sat:solver=z3", "glucose4"),
        ("sat:solver=glucose4:elim=0", "option of CaDiCaL"),
        ("cpsat:counts=fingers", "fingers"),
        ("cpsat:workers=0", "workers must be"),
        ("cpsat:hurry=1", "hurry"),
        ("enum:hurry=1", "enum"),
        ("examples.formulations:ByMin:implied=2", "yes or no"),
        ("examples.formulations:ByMin:counts=min", "it has implied"),
        ("examples.formulations:Clue", "nor a cpmind.Formulation"),
    ],
)
def test_a_wrong_setting_is_named(label, cause):
    with pytest.raises(InputError, match=cause):
        engine_choice(label, load=True)


def test_only_the_command_line_loads_a_name(cli):
    label, row = "examples.formulations:Unary", ("--clue", "1122 1A0B")
    with pytest.raises(InputError, match="the formulation itself"):
        cpmind.solve(BOARD, engine=label)
    answer = cli("solve", *row, "--engine", label, "--stats", "--all", "--json").json
    assert (
        answer["engine"],
        len(answer["codes"]) == answer["count"] > 0,
        answer["statistics"]["clauses"] > 0,
    ) == (label, True, True)
    for command in ("explain", "suggest", "export dimacs", "export wcnf"):
        assert cli(*command.split(), *row, "--engine", label).status == 0
    assert "does not make it" in cli("export", "cpsat", *row, "--engine", label).err


@settings(max_examples=30)
@given(board=varied_boards())
def test_a_cnf_model_takes_clauses_between_solves(board):
    cnf, first = cpmind.CnfModel(board), board.game.symbols[0]
    expected = {code: wrong_rows(board, code) for code in candidates(board)}
    assert with_rows(cnf.solve(limit=None).codes) == expected
    cnf.exactly((cnf.peg[place + 1, first] for place in range(board.game.pegs)), 1)
    cnf.at_least(cnf.lie.values(), 1)
    expected = {code: rows for code, rows in expected.items() if rows and code.count(first) == 1}
    assert with_rows(cnf.solve(limit=None).codes) == expected


def test_a_cnf_model_is_written_with_its_clauses(tmp_path):
    cnf = cpmind.CnfModel(BOARD)
    cnf.add_clause([cnf.lie[2]])
    cnf.write_dimacs(tmp_path / "board.cnf")
    expected = {code: rows for code, rows in brute_force(BOARD).items() if rows == (2,)}
    assert dict(codes_of_dimacs((tmp_path / "board.cnf").read_text())) == expected != {}
