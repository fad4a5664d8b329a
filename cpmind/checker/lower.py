"""Checking a lower bound: whether its lemmas suit its claim, and which walk then takes it."""

from cpmind.certificate.model import Bound, Certificate, ListRefutation, Refutation, TotalRefutation
from cpmind.checker.lifting import Lift
from cpmind.checker.lists import ListWalk
from cpmind.checker.places import Place
from cpmind.checker.refutation import Unproved, Walk
from cpmind.checker.scorer import Scorer
from cpmind.checker.start import Opening
from cpmind.checker.totals import TotalWalk
from cpmind.rules import Ending
from cpmind.support import Budget, check_range
from cpmind.support.effort import Effort

MAX_DEPTH = 200
MAX_LIES = 15


def flaw_of(claim: Certificate, scorer: Scorer, opening: Opening, budget: Budget) -> str | None:
    """Return the first flaw, or None if `depth` guesses are proved too few."""
    evidence, ending = claim.evidence, claim.ending
    if claim.depth == 0 and ending.closing and opening.unplayed and not claim.static:
        return None  # the secret has yet to be played
    if not scorer.plain:
        return "a refutation rests on lemmas that need every false answer to cost one lie"
    assert isinstance(evidence, Refutation | ListRefutation)
    steps = len(
        evidence.degrees if isinstance(evidence, ListRefutation) else evidence.reply_targets
    )
    effort = Effort(
        budget, steps * (20 + scorer.guesses // 8) + scorer.size * scorer.guesses // 1000
    )
    start = Place(opening.codes, opening.spares, claim.depth, ())
    try:
        if isinstance(evidence, ListRefutation):
            if ending is not Ending.IDENTIFY:
                return f"a static strategy is counted under identify, not under {ending}"
            ListWalk(scorer, evidence, opening.position, effort).check(claim.depth)
        elif isinstance(evidence, TotalRefutation):
            TotalWalk(scorer, evidence, ending, effort).check_claim(start)
        else:
            _check_adaptive(evidence, scorer, start, ending, effort)
    except Unproved as flaw:
        return str(flaw)
    return None


def _check_adaptive(
    refutation: Refutation, scorer: Scorer, start: Place, ending: Ending, effort: Effort
) -> None:
    game, hit, root = scorer.game, ending is Ending.HIT, len(refutation.reasons) - 1
    check_range("the depth of a refutation", start.depth, 0, MAX_DEPTH)
    check_range("the lies of a refutation", game.lies, 0, MAX_LIES)
    for bound in refutation.bounds:
        if (bound == Bound.RING) == hit:
            raise Unproved(f"the {bound} bound does not suit this ending")
        if bound == Bound.RING and (game.repeats or not game.symmetric):
            raise Unproved("the ring bound does not suit this game")
    lifted = Bound.LIFTING in refutation.bounds
    # `certain` takes one guess more than `identify`.
    start = start.left(start.spares - lifted, lifted or ending is Ending.CERTAIN)
    Walk(scorer, refutation, hit, effort).check(root, start)
    if lifted:
        Lift(scorer, refutation, hit, effort).check(root, start)
