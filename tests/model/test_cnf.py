import itertools

import pytest
from pysat.formula import CNF

from cpmind import LimitReached, Status
from cpmind.model.cnf import ENCODINGS, Cnf
from cpmind.model.sat_solver import SatSolver
from cpmind.support import Budget

HOLDS = {"at_most": int.__le__, "at_least": int.__ge__, "exactly": int.__eq__}


def assignments(literals):
    """Yield each way to set the literals, with how many it makes true."""
    for signs in itertools.product((1, -1), repeat=len(literals)):
        yield [sign * x for sign, x in zip(signs, literals, strict=True)], signs.count(1)


def allows(solver, assumptions):
    return solver.solve(Budget(), assumptions) is Status.YES


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("relation", HOLDS)
def test_a_cardinality_constraint_allows_just_what_it_says(encoding, relation):
    for size in (0, 1, 4, 7):
        for bound in range(-1, size + 2):
            cnf = Cnf(encoding)
            literals = [cnf.variable() * (-1) ** i for i in range(size)]
            excuse = cnf.variable()
            getattr(cnf, relation)(literals, bound, unless=[excuse])
            solver = SatSolver(cnf)
            for values, true in assignments(literals):
                assert allows(solver, [*values, -excuse]) == HOLDS[relation](true, bound)
                assert allows(solver, [*values, excuse])


@pytest.mark.parametrize("size", range(8))
def test_a_count_is_forced_in_both_directions(size):
    for cap in range(size + 2):
        cnf = Cnf()
        literals = [cnf.variable() for _ in range(size)]
        count = cnf.count(literals, cap)
        assert len(count) == min(size, cap)
        solver = SatSolver(cnf)
        for values, true in assignments(literals):
            assert allows(solver, values)
            for k, at_least in enumerate(count, 1):
                assert not allows(solver, [*values, -at_least if true >= k else at_least])


def test_dimacs_names_the_variables_and_reads_back(tmp_path):
    cnf = Cnf()
    peg = cnf.group("peg", "the place holds the symbol")
    cnf.add(peg[1, "red"], -peg[2, "blue"])
    cnf.add(-peg[1, "red"])
    cnf.write_dimacs(tmp_path / "a.cnf", ["two\nlines"])
    text = (tmp_path / "a.cnf").read_text()
    assert "c two\nc lines\n" in text
    assert "c var 2 peg[2,blue]\np cnf 2 2\n" in text
    assert CNF(from_string=text).clauses == [[1, -2], [-1]]


def test_writing_out_of_time_leaves_no_file(tmp_path):
    with pytest.raises(LimitReached):
        Cnf().write_dimacs(tmp_path / "a.cnf", budget=Budget.of(0))
    assert not list(tmp_path.iterdir())
