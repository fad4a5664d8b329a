"""The shape that every graph of evidence must have, before anything that it says is believed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate.model import (
    Bound,
    Certificate,
    ListRefutation,
    Numbers,
    Reason,
    Refutation,
    StaticStrategy,
    Strategy,
    TotalRefutation,
)
from cpmind.errors import InputError, LimitReached
from cpmind.rules import Game
from cpmind.rules.feedback.table import MAX_CELLS
from cpmind.rules.hard import refuse_hard
from cpmind.support import check_range

MAX_CODES = 65_536
MAX_GUESSES = 2**20
MAX_SPARE = 127
MAX_DEPTH = 1_000_000
MAX_ANSWERS = 65_535
MAX_STATIC_GUESSES = 4096
MAX_FINISHERS = 4096
MAX_PARTINGS = 10**8  # the pairs of a static refutation, times the guesses of its game
MAX_WEIGHT = 2**20  # of such a pair
MAX_RENAMINGS = 100_000  # as symmetries, and as many for twins
# With no symmetry to go by, finding a game's answers takes every guess against every secret.
MAX_PAIRS = 2**28
MAX_FACTS = 2**26  # guesses times pegs times symbols
MAX_ANSWER_NUMBER = 3**15


def spans(firsts: Numbers, lengths: Numbers) -> NDArray[np.intp]:
    """Return `range(first, first + length)` for each pair, joined."""
    ends = np.cumsum(lengths, dtype=np.intp)
    indices: NDArray[np.intp] = np.repeat(firsts - (ends - lengths), lengths)
    indices += np.arange(len(indices))
    return indices


def starts_of(lengths: Numbers) -> NDArray[np.int64]:
    """Return where each of a row of runs starts, and then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def damaged(fault: str) -> InputError:
    return InputError(f"the certificate is damaged: {fault}")


def require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise damaged(fault)


def check_shape(certificate: Certificate) -> None:
    """Raise InputError unless every number is in range and the graph has no cycle."""
    game, evidence = certificate.game, certificate.evidence
    check_fits(game)
    check_range("the depth", certificate.depth, 0, MAX_DEPTH)
    match evidence:
        case StaticStrategy():
            check_range("the number of guesses", len(evidence.guesses), 0, MAX_STATIC_GUESSES)
            for guess in evidence.guesses:
                game.playable(guess)
        case Strategy():
            _check_strategy(evidence, game.guess_count)
        case Refutation():
            _check_refutation(evidence, game.guess_count)
            _check_what_is_named(evidence, game)
        case ListRefutation():
            _check_list_refutation(evidence, game)


def _check_strategy(strategy: Strategy, codes: int) -> None:
    nodes, answers = len(strategy.guesses), strategy.branch_answers
    _check_kinds("iu", strategy.guesses, strategy.finishers)
    _check_kinds("b", strategy.repeats)
    parents = _check_edges(strategy, nodes, answers, strategy.branch_targets)
    require(_below(strategy.guesses, codes), "a guess is not a code of the game")
    check_range("the number of finishers", len(strategy.finishers), 0, MAX_FINISHERS)
    require(_below(strategy.finishers, codes), "a guess is not a code of the game")
    require(len(strategy.repeats) == nodes, "its columns differ in length")
    require(not strategy.repeats[parents].any(), "a node that repeats its guess has branches")
    rising = (answers[1:] > answers[:-1]) | (parents[1:] != parents[:-1])
    require(rising.all(), "the branches of a node are not in rising order of answer")


def _check_refutation(refutation: Refutation, codes: int) -> None:
    entries = len(refutation.reasons)
    guesses, targets = refutation.reply_guesses, refutation.reply_targets
    _check_kinds("iu", refutation.reasons, guesses)
    _check_edges(refutation, entries, refutation.reply_answers, targets)
    require(entries > 0, "a refutation has no entry")
    require(len(guesses) == len(targets), "its columns differ in length")
    require(np.isin(refutation.reasons, list(Reason)).all(), "an entry has an unknown reason")
    twins, degrees = refutation.reasons == Reason.TWIN, np.diff(refutation.starts)
    of_twins = np.repeat(twins, degrees)
    require(_below(guesses[~of_twins], codes), "a guess is not a code of the game")
    require(_below(guesses[of_twins], len(refutation.twins)), "a twin has no renaming")
    single = (degrees[twins] == 1).all() and not twins[targets[of_twins]].any()
    require(single, "a twin must lead to exactly one entry, which is no twin")
    if isinstance(refutation, TotalRefutation):
        _check_kinds("iu", refutation.totals)
        require(len(refutation.totals) == entries, "its columns differ in length")
        require(_below(refutation.totals, MAX_DEPTH + 2), "a number is too large")
        require(not (refutation.reasons.any() or refutation.bounds), "a total cites a lemma")


def _check_list_refutation(tree: ListRefutation, game: Game) -> None:
    _check_kinds("iu", *tree.columns)
    check_range("the number of dropped guesses", tree.dropped, 0, MAX_STATIC_GUESSES)
    (pairs, odd), width = divmod(len(tree.pairs), 2), game.pegs + len(game.symbols)
    check_range("the number of pairs", pairs, 0, MAX_PARTINGS // game.guess_count)
    nodes = len(tree.guesses) == len(tree.degrees) == len(tree.sizes) > 0
    weights = len(tree.weights) == len(tree.weighed) == tree.sizes.sum()
    whole = not odd and not len(tree.symmetries) % width
    require(nodes and weights and whole, "its columns differ in length")
    limits = game.size, width, game.guess_count, len(tree.guesses), pairs + 1, pairs, MAX_WEIGHT + 1
    require(all(map(_below, tree.columns, limits)), "a number is too large")
    check_renamings(game, "symmetries", len(tree.symmetries) // width)
    renamings = tree.symmetries.reshape(-1, width).tolist()
    require(all(is_renaming(game, it) for it in renamings), "a renaming is no permutation")


def _check_what_is_named(refutation: Refutation, game: Game) -> None:
    require(all(bound in list(Bound) for bound in refutation.bounds), "it names an unknown bound")
    for name, renamings in refutation.renamings.items():
        check_renamings(game, name, len(renamings))
        require(all(is_renaming(game, it) for it in renamings), "a renaming is no permutation")


def check_renamings(game: Game, name: str, count: int) -> None:
    check_range(f"the number of {name}", count, 0, MAX_RENAMINGS)
    require(game.symmetric or not count, f"it names {name}, and its game has none")


def is_renaming(game: Game, numbers: Sequence[int]) -> bool:
    """Whether the numbers are a permutation of the pegs, and then one of the symbols."""
    pegs, symbols = sorted(numbers[: game.pegs]), sorted(numbers[game.pegs :])
    return (pegs, symbols) == (list(range(game.pegs)), list(range(len(game.symbols))))


def _check_edges(
    graph: Strategy | Refutation, nodes: int, answers: Numbers, targets: Numbers
) -> NDArray[np.int32]:
    """Return the node that each edge leaves."""
    starts = graph.starts
    _check_kinds("i", starts, targets)
    _check_kinds("iu", answers)
    require(
        len(starts) == nodes + 1 and len(answers) == len(targets), "its columns differ in length"
    )
    degrees = np.diff(starts)
    require(starts[0] == 0 and starts[-1] == len(targets), "its nodes and edges do not add up")
    require(_below(degrees, len(targets) + 1), "its nodes and edges do not add up")
    require(len(set(graph.answers)) == len(graph.answers), "it lists an answer twice")
    require(len(graph.answers) <= MAX_ANSWERS, f"it lists more than {MAX_ANSWERS:,} answers")
    require(_below(answers, len(graph.answers)), "an edge has an answer that is not listed")
    parents = np.repeat(np.arange(nodes, dtype=np.int32), degrees)
    require(_below(targets, parents), "an edge leads out of the graph, or round in a cycle")
    return parents


def _check_kinds(kinds: str, *columns: object) -> None:
    """Evidence that is built by hand may hold anything, and `~` of a number is no negation."""
    for column in columns:
        right = isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype.kind in kinds
        require(right, "a column is not an array of the right type")


def _below(numbers: Numbers, limit: Numbers | int) -> bool:
    return bool(((numbers >= 0) & (numbers < limit)).all())


def check_fits(game: Game) -> None:
    """Raise InputError unless a certificate can be about this game."""
    game.check_built_in()
    refuse_hard(game, "a strategy that is searched for or certified")
    guesses, built_in = game.guess_count, game.scoring.built_in
    for count, most, things in (game.size, MAX_CODES, "codes"), (guesses, MAX_GUESSES, "guesses"):
        if count > most:
            raise InputError(f"the checker takes at most {most:,} {things}, and {game} has more")
    if game.lies > MAX_SPARE:
        raise InputError(f"the checker takes at most {MAX_SPARE} lies, not {game.lies:,}")
    if not game.symmetric and guesses * game.size > (pairs := MAX_PAIRS if built_in else MAX_CELLS):
        raise InputError(
            f"with no symmetry the checker takes at most {pairs:,} pairs of a guess and a secret, "
            f"and {game} has more"
        )
    facts = guesses * game.pegs * len(game.symbols) * built_in
    if facts > MAX_FACTS or game.scoring.top > MAX_ANSWER_NUMBER:
        raise InputError(f"the codes of {game} are too long for the checker")
    if not game.liar.plain:
        try:
            game.liar.every_answer()
        except LimitReached as limit:
            raise InputError(f"in {game}, {limit}") from None


def check_answers(game: Game, answers: int) -> None:
    if answers > MAX_ANSWERS:
        raise InputError(
            f"a certificate has at most {MAX_ANSWERS:,} answers, and {game} has {answers:,}"
        )
