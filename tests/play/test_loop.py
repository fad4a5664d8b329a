import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmind import Game, InputError, Score
from cpmind.advise.codebreakers import Codebreaker
from cpmind.advise.rules import CODEMAKERS, RULES
from cpmind.certificate.file import read_certificate
from cpmind.certificate.shipped import shipped_paths
from cpmind.play.loop import BreakingMatch, State, play_game
from cpmind.play.session import Role, Session, Setup
from cpmind.rules import Ending
from cpmind.support import Budget
from tests.brute import small_game
from tests.play import oracle

STRATEGIES = [path for path in shipped_paths() if "-at-most-" in path.name]
QUICK_RULES = [rule for rule, facts in RULES.items() if rule != "certified" and not facts.listed]


@pytest.mark.parametrize("path", STRATEGIES, ids=lambda path: path.stem)
def test_certified_never_passes_its_bound(path):
    certificate = read_certificate(path)
    lengths, lies = [], 0
    for ending in Ending if certificate.ending is Ending.CERTAIN else [certificate.ending]:
        breaker = Codebreaker(certificate.game, rule="certified", ending=ending)
        assert breaker.bound <= certificate.depth
        for seed, codemaker in enumerate(["random"] * 12 + ["adaptive"]):
            match = play_game(breaker, codemaker, None, seed, Budget())
            assert match.state is State.SOLVED
            lengths.append(len(match.board.clues) - breaker.bound)
            lies += len(match.lies())
    assert max(lengths) <= 0
    assert (lies > 0) == (certificate.game.lies > 0)


@pytest.mark.parametrize("rule", QUICK_RULES)
@given(oracle.games(most_lies=4), oracle.endings, st.sampled_from(CODEMAKERS), st.integers(0, 99))
@settings(max_examples=15)
def test_every_rule_finds_the_secret_just_when_the_rules_say(rule, game, ending, codemaker, seed):
    engine = "sat" if rule == "consistent" else None
    breaker = Codebreaker(game, rule=rule, ending=ending, engine=engine, seed=seed)
    match = BreakingMatch(game, ending=ending, codemaker=codemaker, seed=seed, limit=200)
    while not match.over:
        assert match.secret is None
        match.guess(breaker.guess(match.board, Budget()))
        assert match.over == oracle.is_over(match.board, ending)
    assert list(oracle.spare_lies(match.board, ending)) == [match.secret]


@pytest.mark.parametrize("codemaker", CODEMAKERS)
@given(st.data(), oracle.games(), oracle.endings, st.booleans())
@settings(max_examples=25)
def test_a_codemaker_keeps_a_consistent_secret_through_undo(codemaker, data, game, ending, held):
    codes = st.sampled_from(list(game.codes()))
    secret = data.draw(codes) if held else None
    match = BreakingMatch(game, ending=ending, codemaker=codemaker, secret=secret, seed=1)
    for guess in data.draw(st.lists(codes | st.none(), max_size=8)):
        if match.board.clues and (guess is None or match.over):
            match.undo()
        elif guess is not None:
            match.guess(guess)
    if not match.over:
        match.resign()
    assert match.secret in oracle.spare_lies(match.board, ending)
    assert match.secret == secret or not held
    assert not match.lies() or codemaker != "honest"


@pytest.mark.parametrize("ending", Ending)
@pytest.mark.usefixtures("too_large")
def test_the_adaptive_codemaker_needs_no_list(ending):
    game = small_game(3, 4, lies=1)
    match = play_game(Codebreaker(game, ending=ending), "adaptive", None, 1, Budget())
    assert list(oracle.spare_lies(match.board, ending)) == [match.secret]


def test_the_adaptive_codemaker_drives_knuth_to_his_worst_case():
    match = play_game(Codebreaker(Game(), rule="minimax"), "adaptive", None, 0, Budget())
    assert len(match.board.clues) == 5


def test_a_typo_costs_no_turn_and_the_limit_ends_the_game():
    match = BreakingMatch(Game(), secret="3632", limit=2)
    with pytest.raises(InputError):
        match.guess("1129")
    assert match.guess("1122") == Score(1, 0)
    assert (match.guesses_left, match.candidates_left) == (1, 256)
    match.guess("1344")
    assert (match.state, match.secret) == (State.OUT_OF_GUESSES, tuple("3632"))
    with pytest.raises(InputError, match="over"):
        match.guess("3632")


def keeping(game, **how):
    session = Session(Setup(role=Role.KEEP, game=game, **how))
    return session, session.match


def score_truly(session, secret):
    while (match := session.match).state is State.PLAYING:
        session.answer(match.game.score(secret, match.next_guess()))


def test_a_lie_is_told_back_with_the_true_score():
    session, match = keeping(Game(lies=1), rule="certified")
    opening = match.next_guess()
    session.answer(Score(3, 1))
    score_truly(session, "3632")
    (lie,) = match.lies()
    assert match.secret == tuple("3632")
    assert (lie.row, lie.given, lie.true) == (1, Score(3, 1), Game().score("3632", opening))


@pytest.mark.parametrize("rule", ["auto", "certified", "first"])
def test_a_clash_is_named_and_can_be_mended(rule):
    session, match = keeping(Game(), rule=rule)
    session.answer(Game().score("3632", match.next_guess()))
    guess = match.next_guess()
    session.answer(Score(3, 1))
    assert (match.state, match.clash().rows) == (State.CLASH, (2,))
    with pytest.raises(InputError, match="mend a row"):
        match.next_guess()
    session.mend(2, Game().score("3632", guess))
    score_truly(session, "3632")
    assert (match.secret, match.lies(), match.clash()) == (tuple("3632"), (), None)


def test_after_undo_the_same_guess_comes_again():
    session, match = keeping(Game(), rule="consistent", engine="sat")
    guess = match.next_guess()
    with pytest.raises(InputError, match="whole score"):
        session.answer(Score(1))
    session.answer(Score(0, 0))
    assert match.next_guess() != guess
    session.undo()
    assert match.next_guess() == guess
