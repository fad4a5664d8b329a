import pytest

from cpmind import Game, InputError, read_certificate, write_certificate
from cpmind.certificate import shipped
from cpmind.certificate.file import shipped_strategy
from cpmind.rules import Ending
from tests.brute import small_game
from tests.certificate.plans import best_certificate, follow


def test_a_strategy_is_found_by_the_shape_of_its_game(tmp_path, monkeypatch):
    monkeypatch.setattr(shipped, "FOLDER", tmp_path)
    for ending in ("certain", "hit"):
        certificate = best_certificate(small_game(2, 3, lies=1), ending)
        write_certificate(certificate, tmp_path / shipped.file_name(certificate))
    assert [path.name for path in shipped.shipped_paths()] == [
        "mm-2-3-lies-1-certain-at-most-6.cert",
        "mm-2-3-lies-1-hit-at-most-5.cert",
    ]
    game = Game(pegs=2, symbols="RGB", lies=1)
    found = {ending: shipped_strategy(game, ending) for ending in Ending}
    assert {ending: follow(found[ending], (), ending).guarantee for ending in Ending} == {
        "certain": 6,
        "identify": 5,
        "hit": 5,
    }
    assert set(follow(found["certain"], ()).guess) <= set("RGB")
    others = [{"lies": 0}, {"lies": 11}, {"lies": 1, "repeats": False}]
    for rules in [*others, {"lies": 1, "feedback": "black"}]:
        assert shipped_strategy(small_game(2, 3, **rules)) is None


def test_a_shipped_certificate_is_read_by_its_name_unless_a_file_has_it(tmp_path, monkeypatch):
    name = "mm-4-6-lies-0-certain-at-most-5"
    monkeypatch.chdir(tmp_path)
    assert read_certificate(name).game == read_certificate(f"{name}.cert").game == Game()
    with pytest.raises(InputError, match=f"did you mean {name}"):
        read_certificate(name.replace("5", "4"))
    with pytest.raises(InputError, match="cannot read"):
        read_certificate(tmp_path / name)
    write_certificate(best_certificate(small_game(1, 2), "hit"), name)
    assert read_certificate(name).game == small_game(1, 2)


def test_every_shipped_file_is_named_for_what_it_claims():
    paths = shipped.shipped_paths()
    assert [shipped.file_name(read_certificate(path)) for path in paths] == [p.name for p in paths]
