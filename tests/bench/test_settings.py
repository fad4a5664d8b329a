import pytest

from cpmind import InputError
from cpmind.bench.instances import Contender, Job
from cpmind.bench.settings import board_settings, check_contender, strategy_settings


def test_settings_go_to_cpmind_or_else_to_the_solver():
    settings = board_settings(Contender.parse("sat:redundant=no:cardinality=totalizer:elim=0"))
    assert (settings.redundant, settings.cardinality) == (False, "totalizer")
    assert settings.parameters == {"elim": 0}


@pytest.mark.parametrize(
    ("label", "task", "cause"),
    [
        ("sat:cardinality=abacus", Job.ONE, "abacus"),
        ("sat:redundent=no", Job.ONE, "redundent"),
        ("sat:redundant=maybe", Job.ONE, "maybe"),
        ("sat:elim=often", Job.ONE, "often"),
        ("cpsat:counts=fingers", Job.ONE, "fingers"),
        ("cpsat:hurry=1", Job.ONE, "hurry"),
        ("enum:hurry=1", Job.ONE, "enum"),
        ("search:hurry=1", Job.EXISTS, "hurry"),
        ("search:workers=many", Job.EXISTS, "many"),
        ("search:without=luck", Job.EXISTS, "luck"),
    ],
)
def test_a_wrong_setting_is_named(label, task, cause):
    with pytest.raises(InputError, match=cause):
        check_contender(Contender.parse(label), task)


def test_the_search_takes_its_own_settings():
    contender = Contender.parse("search:k=3:without=pair+memo")
    check_contender(contender, Job.EXISTS)
    settings = strategy_settings(contender)
    assert (settings.k, settings.without, settings.workers) == (3, {"pair", "memo"}, 1)
