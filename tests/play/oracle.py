"""The greedy rules and whole games, written plainly, to test the real ones against."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import strategies as st

from cpmind import Board, Clue, Score
from cpmind.rules import Ending, Marks
from cpmind.rules.scores import Total
from cpmind.strategy.greedy.ranking import SPARE_LIE_WEIGHT
from tests import brute
from tests.certificate.plans import all_scores, open_scores

endings = st.sampled_from(list(Ending))


@st.composite
def games(draw, most_codes=27, most_lies=2):
    sizes = [(p, c, r) for p in (1, 2, 3, 4) for c in (2, 3, 4, 5) for r in (True, False)]
    sizes = [(p, c, r) for p, c, r in sizes if 1 < (c**p if r else math.perm(c, p)) <= most_codes]
    feedback = draw(st.sampled_from(["black-white", "black-white", "black"]))
    lies = draw(st.integers(0, most_lies))
    return brute.small_game(*draw(st.sampled_from(sizes)), feedback, lies)


@st.composite
def boards(draw, games, most_rows=3):
    """Rows that mostly tell the truth about some secret."""
    game = draw(games)
    codes = st.sampled_from(list(game.codes()))
    board, secret = Board(game), draw(codes)
    for guess in draw(st.lists(codes, max_size=most_rows)):
        scores = [brute.true_score(game, secret, guess)] * 20 + all_scores(game)
        board = board.with_clue(guess, draw(st.sampled_from(scores)))
    return board


def spare_lies(board, ending):
    """Map each candidate to its spare lies."""
    game, spare = board.game, {}
    for code in filter(board.is_consistent, game.codes()):
        wins = [(row.guess == code, row.score == game.score(code, code)) for row in board.clues]
        if ending != "hit" or all(true == said for true, said in wins):
            spare[code] = game.lies - len(board.wrong_rows(code))
    return spare


def is_over(board, ending):
    left = list(spare_lies(board, ending))
    played = [clue.guess for clue in board.clues]
    if len(left) != 1:
        return False
    return {"identify": True, "certain": played[-1:] == left, "hit": left[0] in played}[ending]


def boards_after(board, guess, ending):
    """Yield the board after each score, even one that no code gives, that leaves a candidate."""
    game = board.game
    for score in dict.fromkeys([*open_scores(game, ending), game.score(guess, guess)]):
        if spare_lies(longer := board.with_clue(guess, Score(*score)), ending):
            yield longer


def longest_games(choose, board, ending, *, honest=False):
    """Map each candidate to the most guesses that `choose(board)` takes if it is the secret."""
    spare = spare_lies(board, ending)
    longest = {code: 0 for code in spare if not honest or spare[code] == board.game.lies}
    if longest and not is_over(board, ending):
        for longer in boards_after(board, choose(board), ending):
            for code, rest in longest_games(choose, longer, ending, honest=honest).items():
                longest[code] = max(longest[code], 1 + rest)
    return longest


_COSTS = {
    "minimax": lambda parts: max(map(sum, parts)),
    "squares": lambda parts: sum(sum(part) ** 2 for part in parts),
    "entropy": lambda parts: round(sum(sum(part) * math.log2(sum(part)) for part in parts), 9),
    "parts": lambda parts: sum(sum(part) - max(part) for part in parts),
}


def ranked_guess(rule, game, spare, *, candidates_only=False):
    """Where a win is announced, the ending is taken to be hit."""

    def cost(guess):
        parts = defaultdict(list)
        for code, lies in spare.items():
            if code != guess or not game.scoring.announces_win:
                for answer in truthful(game, code, guess):
                    parts[answer].append(Fraction(SPARE_LIE_WEIGHT) ** (lies - max(spare.values())))
        idle = len(spare) > 1 and max(map(len, parts.values())) == len(spare)
        return idle, _COSTS[rule](parts.values()), -spare.get(guess, -1)

    return min(spare if candidates_only else game.guesses(), key=cost)


def truthful(game, code, guess):
    if not game.false_marks:
        return [brute.true_score(game, code, guess)]
    return [it for it in any_answers(game) if not brute.slip(game, code, Clue(guess, it))]


@cache
def any_answers(game):
    """Every answer that is off by up to 2, whether or not a code gives it. No announced win."""
    counts = range(game.pegs + 3)
    return {
        "black-white": [Score(a, b) for a in counts for b in counts],
        "black": list(map(Score, counts)),
        "total": list(map(Total, counts)),
        "marks": [Marks("".join(marks)) for marks in product("GY-", repeat=game.pegs)],
    }[game.feedback]


@cache
def following(game, ending, position, guess):
    """Return the positions, each a frozenset of (code, spare), that leave something to do."""
    found = set()
    for costs in _lie_costs(game, ending, guess):
        left = frozenset(
            (code, spare - costs[code]) for code, spare in position if spare >= costs[code]
        )
        if left and [code for code, _ in left] != [guess]:
            found.add(left)
    return found


@cache
def _lie_costs(game, ending, guess):
    """For each answer but a win under hit, the lies that it costs each code."""

    def cost(code, answer):
        slip = brute.slip(game, code, Clue(guess, answer))
        barred = slip > (game.max_slip or slip) or (ending == "hit" and code == guess)
        return math.inf if barred else int(slip > 0)

    answers = (it for it in any_answers(game) if ending != "hit" or it != game.scoring.win)
    costs = {tuple(cost(code, answer) for code in game.codes()) for answer in answers}
    return [dict(zip(game.codes(), each, strict=True)) for each in costs]


@cache
def wins_any(game, ending, position, depth, candidates_only=False):
    """Plain minimax, for a game of any kind."""
    if len(position) == 1:
        return depth >= (ending != "identify")
    return depth > 0 and any(
        all(
            wins_any(game, ending, left, depth - 1, candidates_only)
            for left in sorted(following(game, ending, position, guess), key=len, reverse=True)
        )
        for guess in (dict(position) if candidates_only else game.guesses())
    )


def longest_of(choose, game, ending, position):
    """The most guesses that a function from a position to a guess takes, in a game of any kind."""

    @cache
    def longest(position):
        if len(position) == 1:
            return int(ending != "identify")
        return 1 + max(map(longest, following(game, ending, position, choose(position))), default=0)

    return longest(position)
