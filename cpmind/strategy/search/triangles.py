"""The triangle bound under `hit`, as a sieve of the guesses when four are left.

A liar is a candidate with a spare lie. Three liars are a triangle if one of them, as a guess, gives
the other two the same answer. With three guesses left the next must then be one of the three
corners, so only those need a reply (docs/refutations.md). With four left, a guess is beaten if some
answer leaves such a triangle.

The sieve is quick because of killers: triangles whose corners fail by the liars alone, and those
outlast any answer. A killer beats every guess that gives its corners one answer, and is tested on
64 guesses at once. Only a guess that no killer beats is looked at by itself, which may find a new
killer. A double is a liar with two spare lies or more, and stays a liar whatever the answer.
"""

import numpy as np

from cpmind.strategy.runtime import lanes
from cpmind.strategy.runtime.blocked import BlockedTruths
from cpmind.strategy.runtime.jit import routine
from cpmind.strategy.runtime.lanes import WIDTH, bit_count, first_lane
from cpmind.strategy.search.state import LIARS, TRIANGLES, Workspace

DEPTH = 4
_BATCH = 8  # killers to apply before asking whether a guess is left
_PLENTY = 8  # unbeaten guesses, from which KWB expects a win and applies only the killers
_LIARS_WITH_DOUBLES = 32  # doubles make killers common, so fewer liars need comparing


@routine
def sieve_by_triangles(s: Workspace, table: BlockedTruths) -> int:
    """Close the guesses that a triangle beats, and count the others. `group` comes first."""
    t, left = s.triangles, 0
    _compare_liars(s, table)
    t.found = 0

    # A liar that is guessed leaves the game, and a killer may need it.
    spared = 0
    for liar in range(t.liars):
        slot = s.game.slot_of[t.rows[liar] // np.uint64(WIDTH)]
        if s.position.open[DEPTH, slot // WIDTH] >> slot % WIDTH & 1:
            s.position.open[DEPTH, slot // WIDTH] ^= 1 << slot % WIDTH
            spared |= (not _is_beaten(s, table, t.columns[liar])) << liar

    for block in range(s.blocks):
        start, applied, kept = block * s.codes * WIDTH, 0, 0
        alive = s.position.open[DEPTH, block]
        while alive:
            if applied < t.found:
                last = min(applied + _BATCH, t.found)
                alive &= _escaping(s, table, start, applied, last)
                applied = last
            elif s.task.k and left >= _PLENTY:
                kept, left, alive = kept | alive, left + bit_count(alive), 0
            else:
                lane = first_lane(alive)
                alive &= alive - 1
                if not _is_beaten(s, table, np.uint64(start + lane)):
                    kept, left = kept | 1 << lane, left + 1
        s.position.open[DEPTH, block] = kept
        s.task.work += applied // 2

    while spared:
        slot = s.game.slot_of[t.rows[first_lane(spared)] // np.uint64(WIDTH)]
        s.position.open[DEPTH, slot // WIDTH] |= 1 << slot % WIDTH
        spared, left = spared & spared - 1, left + 1
    return left


@routine
def _compare_liars(s: Workspace, table: BlockedTruths) -> None:
    """Pick the liars, most spare lies first. `alike[h, x]` is those that answer h as x does."""
    t, size = s.triangles, s.position.sizes[DEPTH]
    doubles = size - s.sieve.firsts[2]
    t.liars = min(size - s.sieve.firsts[1], _LIARS_WITH_DOUBLES if doubles > 1 else LIARS)
    t.others = size - t.liars
    t.doubles = (1 << min(doubles, t.liars)) - 1
    for liar in range(t.liars):
        t.rows[liar] = row = s.sieve.rows[size - 1 - liar]
        slot = s.game.slot_of[row // WIDTH]
        t.columns[liar] = slot // WIDTH * s.codes * WIDTH + slot % WIDTH
    for h in range(t.liars):
        truths = _truths(s, table, t.columns[h])
        for x in range(t.liars):
            same = lanes.equal(truths, lanes.bytes_of(t.truths[x]))
            t.alike[h, x] = same & (1 << t.liars) - 1 & ~(1 << x)
            t.tested[h, x] = 0
    s.task.work += t.liars * t.liars


@routine
def _truths(s: Workspace, table: BlockedTruths, column: np.uint64) -> lanes.Lanes:
    """Return the liars' true answers to a guess, which are also left in `truths`."""
    t = s.triangles
    for liar in range(t.liars):
        t.truths[liar] = table[column + t.rows[liar]]
    return lanes.load(t.truths, 0)


@routine
def _escaping(s: Workspace, table: BlockedTruths, start: int, first: int, last: int) -> int:
    """Return the guesses of a block that none of some killers beats."""
    killers, beaten = s.triangles.killers, lanes.bytes_of(0)
    for i in range(np.uint64(first), np.uint64(last)):
        x, y = lanes.load(table, start + killers[i, 0]), lanes.load(table, start + killers[i, 1])
        z = lanes.load(table, start + killers[i, 2])
        beaten = lanes.count_equal(beaten, lanes.agreed(x, y), z)
    escaping: int = lanes.equal(beaten, lanes.bytes_of(0))
    return escaping


@routine
def _is_beaten(s: Workspace, table: BlockedTruths, column: np.uint64) -> bool:
    """Look for a triangle that beats one guess: first for a killer, and then for any."""
    t, truths = s.triangles, _truths(s, table, column)
    staying = (1 << t.liars) - 1 & ~lanes.equal(truths, lanes.bytes_of(s.answers - 1))
    s.task.work += 2 * t.liars
    for killers_only in (True, False):
        unseen = staying
        while unseen:
            answer = t.truths[np.uint64(first_lane(unseen))]
            truthful = lanes.equal(truths, lanes.bytes_of(answer))
            unseen &= ~truthful
            liars = staying & (truthful | t.doubles)
            if killers_only:
                if _finds_killer(s, liars, staying):
                    return True
                continue
            corners = _any_triangle(s, liars)
            if corners:
                _list_rest(s, table, column, answer, staying & ~liars)
                while corners and _corner_fails(s, table, first_lane(corners), liars):
                    corners &= corners - 1
                if not corners:
                    return True
    return False


@routine
def _finds_killer(s: Workspace, liars: int, staying: int) -> bool:
    """Test the triangles among some liars, but for those that have failed the test before."""
    t, apexes = s.triangles, liars
    while apexes:
        x, apexes = np.uint64(first_lane(apexes)), apexes & apexes - 1
        seconds = liars
        while seconds:
            y, seconds = np.uint64(first_lane(seconds)), seconds & seconds - 1
            thirds = t.alike[x, y] & seconds & ~t.tested[x, y]
            while thirds:
                z, thirds = np.uint64(first_lane(thirds)), thirds & thirds - 1
                if (
                    (_exposes(s, x, y, z, staying) or _exposes(s, x, z, y, staying))
                    and (_exposes(s, y, x, z, staying) or _exposes(s, y, z, x, staying))
                    and (_exposes(s, z, x, y, staying) or _exposes(s, z, y, x, staying))
                ):
                    _add_killer(s, x, y, z)
                    return True
                t.tested[x, y] |= 1 << np.int64(z)
    return False


@routine
def _exposes(s: Workspace, h: np.uint64, x: np.uint64, y: np.uint64, staying: int) -> bool:
    """Whether x's true answer to h leaves a lost position, if just x and y have a spare lie."""
    alike, other = s.triangles.alike, 1 << np.int64(y)
    part = alike[h, x] & staying
    if part & other and part != other:
        return True
    part |= other
    while part:
        w, part = np.uint64(first_lane(part)), part & part - 1
        if alike[x, w] & part:
            return True
    return False


@routine
def _any_triangle(s: Workspace, liars: int) -> int:
    """Return the corners of a triangle among some liars, or 0."""
    apexes = liars
    while apexes:
        x, apexes = first_lane(apexes), apexes & apexes - 1
        seconds = liars
        while seconds:
            y, seconds = first_lane(seconds), seconds & seconds - 1
            thirds = s.triangles.alike[x, y] & seconds
            if thirds:
                corners: int = 1 << x | 1 << y | 1 << first_lane(thirds)
                return corners
    return 0


@routine
def _list_rest(
    s: Workspace, table: BlockedTruths, column: np.uint64, answer: int, lied_about: int
) -> None:
    """List the candidates that an answer leaves with no spare lie."""
    t, size = s.triangles, np.uint64(0)
    while lied_about:
        t.rest[size], lied_about = t.rows[first_lane(lied_about)], lied_about & lied_about - 1
        size += np.uint64(1)
    for i in range(np.uint64(t.others)):
        t.rest[size] = row = np.uint64(s.sieve.rows[i])
        size += np.uint64(table[column + row] == answer)
    t.rest_size = int(size)
    s.task.work += t.others // 2


@routine
def _corner_fails(s: Workspace, table: BlockedTruths, corner: int, liars: int) -> bool:
    """Whether an answer to a corner leaves too many candidates, or a liar that confuses two."""
    t, others, room = s.triangles, liars & ~(1 << corner), s.answers
    pivots = others
    while pivots:
        x, pivots, room = first_lane(pivots), pivots & pivots - 1, room - 1
        seconds = others
        while seconds:
            y, seconds = first_lane(seconds), seconds & seconds - 1
            if t.alike[x, y] & seconds:
                return True
    s.task.work += t.rest_size
    t.tally[: s.answers] = 0
    for i in range(np.uint64(t.rest_size)):
        t.rest_truths[i] = answer = table[t.columns[corner] + t.rest[i]]
        t.tally[answer] += 1
        if t.tally[answer] > room:
            return True
    pivots = others
    while pivots:
        x, pivots = first_lane(pivots), pivots & pivots - 1
        if _part_is_lost(s, table, corner, x, others & ~(1 << x)):
            return True
    return False


@routine
def _part_is_lost(s: Workspace, table: BlockedTruths, corner: int, x: int, others: int) -> bool:
    """Whether the true answer of the liar x to a corner leaves a position that x does not win."""
    t, size = s.triangles, 1
    second_liar = others & t.alike[corner, x]
    answer = table[t.columns[corner] + t.rows[x]]
    t.tally[: s.answers] = 0
    while others:
        t.tally[table[t.columns[x] + t.rows[first_lane(others)]]] = 1
        others, size = others & others - 1, size + 1
    for i in range(np.uint64(t.rest_size)):
        if t.rest_truths[i] == answer:
            truth = table[t.columns[x] + t.rest[i]]
            if t.tally[truth]:
                return True
            t.tally[truth], size = 1, size + 1
    return second_liar != 0 and size > 2


@routine
def _add_killer(s: Workspace, x: np.uint64, y: np.uint64, z: np.uint64) -> None:
    """A double need not give the answer, so the last of the three stands in for it."""
    t, last = s.triangles, max(x, y, z)
    if t.found < TRIANGLES:
        for corner, liar in enumerate((x, y, z)):
            t.killers[t.found, corner] = t.rows[last if t.doubles >> np.int64(liar) & 1 else liar]
        t.found += 1
