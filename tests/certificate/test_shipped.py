from cpmind import Game, read_certificate, write_certificate
from cpmind.certificate import shipped
from cpmind.certificate.follow import follow
from cpmind.game import Ending
from tests.brute import small_game
from tests.certificate.plans import best_certificate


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
    found = {ending: shipped.shipped_strategy(game, ending) for ending in Ending}
    assert {ending: follow(found[ending], (), ending).guarantee for ending in Ending} == {
        "certain": 6,
        "identify": 5,
        "hit": 5,
    }
    assert set(follow(found["certain"], ()).guess) <= set("RGB")
    others = [{"lies": 0}, {"lies": 11}, {"lies": 1, "repeats": False}]
    for rules in [*others, {"lies": 1, "feedback": "black"}]:
        assert shipped.shipped_strategy(small_game(2, 3, **rules)) is None


def test_every_shipped_file_is_named_for_what_it_claims():
    paths = shipped.shipped_paths()
    assert [shipped.file_name(read_certificate(path)) for path in paths] == [p.name for p in paths]
