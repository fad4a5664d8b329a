"""Check a cpmind certificate with nothing but Python's standard library.

    python check_certificate.py FILE

It exits with 0 if the file proves its claim, and with 1 if it does not or is damaged. It follows
certificates.md, refutations.md, static.md and average.md in docs/, and the lemmas of proofs.md. It
shares no code with cpmind, computes in whole numbers only, and is plain rather than quick.

A set of codes is a whole number, whose bit i stands for code i. A position is a tuple of such sets:
entry s holds the candidates that have s or more spare lies.
"""

import itertools
import json
import lzma
import operator
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from math import comb
from pathlib import Path
from typing import Any

Code = tuple[int, ...]
Answer = Any  # a pair of counts, a total, a string of marks, or any text
Candidates = tuple[int, ...]
Sizes = tuple[int, ...]  # how many candidates have s or more spare lies
Renaming = tuple[Code, dict[int, int]]  # the old place of each peg, and the new names of symbols
REPLIES, PAIR, TRANSLATION, PIGEONHOLE, VOLUME, TWIN = range(6)

HEADER_KEYS = {"format", "version", "game", "board", "ending", "depth", "evidence", "answers"}
HEADER_KEYS |= {"nodes", "edges", "finishers", "bounds", "symmetries", "twins"}
GAME_KEYS = {"pegs", "symbols", "repeats", "feedback", "lies"}
GAME_KEYS |= {"codes_size", "guess_list_size", "max_slip", "false_marks"}
FEEDBACKS = ("black-white", "black", "total", "marks")
NO_ROWS = {"rows": [], "trust": [], "fix": [], "forbid": [], "min_lies": 0}


class Rejected(Exception):
    pass


def insist(holds: object, flaw: str) -> None:
    if not holds:
        raise Rejected(flaw)


# The rules


class Rules:
    def __init__(self, game: dict[str, Any], hit: bool, columns: "Columns") -> None:
        self.feedback, self.lies, self.hit = game["feedback"], game["lies"], hit
        self.max_slip, self.false_marks = game.get("max_slip", 0), game.get("false_marks", 0)
        self.own = self.feedback in ("own", "table")
        insist(self.own or self.feedback in FEEDBACKS, "unknown feedback")
        insist(not (self.own and self.max_slip), "a slip has no size in this game")
        insist(not self.false_marks or (hit and self.feedback == "marks"), "its false marks")
        # The lemmas need one answer to be true, and every other to cost one lie.
        self.plain = not (self.false_marks or (self.lies and self.max_slip))
        listed = {"codes_size", "guess_list_size"} & {*game}
        self.symmetric = not (self.own or listed or self.feedback == "marks")
        if self.feedback == "table":
            self.read_table(columns)
        else:
            self.read_codes(game, columns)
        self.numbers = {code: number for number, code in enumerate(self.guesses)}
        for codes in (self.secrets, self.guesses):
            insist(len({*codes}) == len(codes), "a code is listed twice")
        self.copies, self.parts = cache(self._copies), cache(self._parts)
        self.costs = cache(self._costs)

    def read_codes(self, game: dict[str, Any], columns: "Columns") -> None:
        self.pegs, self.symbols = game["pegs"], game["symbols"]
        every = itertools.product(range(len(self.symbols)), repeat=self.pegs)
        self.secrets = columns.codes(game.get("codes_size", 0), self.pegs) or [
            code for code in every if game["repeats"] or len(set(code)) == self.pegs
        ]
        self.guesses = self.secrets + columns.codes(game.get("guess_list_size", 0), self.pegs)
        if self.own:
            names = columns.names()
            others = [self.code(guess) for guess in names["others"]]
            self.read_cells(self.guesses + others, names["answers"], columns)

    def read_table(self, columns: "Columns") -> None:
        """It has one peg, whose symbols are the secrets and then the other questions."""
        names = columns.names()
        self.pegs, self.symbols = 1, [*dict.fromkeys(names["secrets"] + names["questions"])]
        self.secrets, questions = (
            [self.code([name]) for name in names[key]] for key in ("secrets", "questions")
        )
        self.guesses = sorted(questions) if {*self.secrets} <= {*questions} else questions
        self.read_cells(questions, names["answers"], columns)

    def read_cells(self, guesses: list[Code], answers: list[str], columns: "Columns") -> None:
        insist(all(isinstance(answer, str) for answer in answers), "an answer is no text")
        self.places = {secret: number for number, secret in enumerate(self.secrets)}
        cells = (answers[cell] for cell in columns.plain(len(guesses) * len(self.secrets)))
        self.table = {guess: [next(cells) for _ in self.secrets] for guess in guesses}
        insist(len(self.table) == len(guesses), "a code is listed twice")

    @cached_property
    def digits(self) -> dict[str, int]:
        return {"_": -1} | {symbol: number for number, symbol in enumerate(self.symbols)}

    def code(self, symbols: list[str]) -> Code:
        return tuple(self.digits[symbol] for symbol in symbols)

    def score(self, secret: Code, guess: Code) -> Answer:
        if self.own:
            return self.table[guess][self.places[secret]]
        if self.feedback == "marks":
            return marks(secret, guess)
        exact = sum(map(operator.eq, secret, guess))
        shared = len(self.copies(secret) & self.copies(guess))
        if self.feedback == "total":
            return shared
        return exact, None if self.feedback == "black" else shared - exact

    def cost(self, given: Answer, true: Answer) -> int:
        """Return the lies that an answer costs; if it is barred, more than the game allows."""
        if self.own:
            return int(given != true)
        if self.feedback == "marks":
            slip = abs(sum(map(operator.ne, given, true)) - self.false_marks)
        else:  # a half that is not known is taken to be true
            pairs = [(given, true)] if self.feedback == "total" else zip(given, true, strict=True)
            offs = [a - b for a, b in pairs if a is not None]
            slip = max(map(abs, [*offs, sum(offs)]))
        return int(self.lies + 1 if slip > (self.max_slip or slip) else min(slip, 1))

    @cached_property
    def offered(self) -> list[Answer]:
        """Every answer that a liar who is not plain might give."""
        counts = range(self.pegs + self.max_slip + 1)
        if self.feedback == "marks":
            return list(map("".join, itertools.product("-YG", repeat=self.pegs)))
        if self.feedback == "black-white":
            return [(a, b) for a in counts for b in counts if a + b in counts]
        return [count if self.feedback == "total" else (count, None) for count in counts]

    def _costs(self, true: Answer) -> list[tuple[Answer, int]]:
        costs = ((given, self.cost(given, true)) for given in self.offered)
        return [(given, cost) for given, cost in costs if cost <= self.lies]

    def every_outcome(self, position: Candidates, guess: int) -> dict[Answer, Candidates]:
        """Return what each answer leaves, where the liar is not plain."""
        left: dict[Answer, list[int]] = {}
        for code in members(position[0] & ~(self.hit << guess)):
            spare = spare_of(position, code)
            for given, cost in self.costs(self.score(self.secrets[code], self.guesses[guess])):
                for level in range(spare - cost + 1):
                    left.setdefault(given, [0] * len(position))[level] |= 1 << code
        return {answer: tuple(levels) for answer, levels in left.items()}

    def _copies(self, code: Code) -> frozenset[tuple[int, int]]:
        """Tell the copies of a symbol apart, so that two codes share as many as they both have."""
        return frozenset((symbol, code[:place].count(symbol)) for place, symbol in enumerate(code))

    def _parts(self, guess: int) -> dict[Answer, int]:
        """Map each answer to the secrets that truly give it, commonest first; no win under hit."""
        parts: dict[Answer, int] = {}
        for number, secret in enumerate(self.secrets):
            if not (self.hit and number == guess):
                answer = self.score(secret, self.guesses[guess])
                parts[answer] = parts.get(answer, 0) | 1 << number
        return dict(sorted(parts.items(), key=lambda item: -item[1].bit_count()))

    def true_answers(self, position: Candidates, guess: int) -> list[Answer]:
        return [answer for answer, part in self.parts(guess).items() if part & position[0]]

    def after(self, position: Candidates, guess: int, answer: Answer) -> Candidates:
        """A candidate stays if the answer is true for it, or at the cost of a spare lie."""
        true = self.parts(guess).get(answer, 0)
        pairs = zip(position, fewer_lies(position), strict=True)
        levels = [level & true | above for level, above in pairs]
        return tuple([level & ~(1 << guess) for level in levels] if self.hit else levels)

    def outcomes(self, position: Candidates, guess: int) -> Iterator[Candidates]:
        for answer, part in self.parts(guess).items():
            if part & position[0]:
                yield self.after(position, guess, answer)

    def image(self, code: int, places: Code, names: dict[int, int]) -> int:
        symbols = (self.guesses[code][place] for place in places)
        return self.numbers[tuple(names.get(symbol, symbol) for symbol in symbols)]

    @cached_property
    def answers(self) -> int:
        """The game's true answers, with the win under hit. If many, the most of any one guess."""
        parts = list(map(self.parts, range(len(self.guesses))))
        count = len({answer for own in parts for answer in own}) + self.hit
        return max(map(len, parts)) + self.hit if self.own or count > 243 else count

    def is_win(self, answer: Answer) -> bool:
        """Whether an answer ends the game, which only happens under hit."""
        if self.own or self.false_marks or self.feedback == "total":  # the win is announced
            return self.hit and (answer is True if self.own else answer == "win")
        return self.hit and answer in ((self.pegs, 0), (self.pegs, None), "G" * self.pegs)


def marks(secret: Code, guess: Code) -> str:
    pairs = list(zip(secret, guess, strict=True))
    left, result = [held for held, played in pairs if held != played], ""
    for held, played in pairs:
        result += "G" if held == played else "Y" if played in left else "-"
        if result[-1] == "Y":
            left.remove(played)
    return result


def as_answer(stored: Any) -> Answer:
    return tuple(stored) if isinstance(stored, list) else stored


def after_rows(rules: Rules, board: dict[str, Any]) -> tuple[Candidates, bool]:
    """Return the position that a board leaves, and whether its game may already be over."""
    rows = [(rules.code(guess), as_answer(answer)) for guess, answer in board["rows"]]
    fix, forbid = ({(at, rules.digits[it]) for at, it in board[key]} for key in ("fix", "forbid"))
    levels = [0] * (rules.lies + 1)
    for number, secret in enumerate(rules.secrets):
        pegs, wrong, possible = set(enumerate(secret, 1)), set(), True
        for row, (guess, answer) in enumerate(rows, 1):
            tells_win = not isinstance(answer, tuple) or answer[0] is not None
            if rules.hit and tells_win and (guess == secret) != rules.is_win(answer):
                possible = False
            if not rules.is_win(answer) and (
                cost := rules.cost(answer, rules.score(secret, guess))
            ):
                wrong.add(row)
                possible &= cost <= rules.lies
        possible &= fix <= pegs and not forbid & pegs and wrong.isdisjoint(board["trust"])
        counted = [row for row in wrong if row <= board.get("min_lies_rows", row)]
        if possible and len(counted) >= board["min_lies"]:
            for spare in range(rules.lies - len(wrong) + 1):
                levels[spare] |= 1 << number
    if rules.hit:
        return tuple(levels), any(rules.is_win(answer) for _, answer in rows)
    return tuple(levels), [rules.secrets[it] for it in members(levels[0])] == [
        g for g, _ in rows[-1:]
    ]


def fewer_lies(position: Candidates) -> Candidates:
    return (*position[1:], 0)


def sizes_of(position: Candidates) -> Sizes:
    return tuple(map(int.bit_count, position))


def by_spare(sizes: Sizes) -> list[int]:
    """Count the candidates that have exactly 0, 1, 2... spare lies."""
    return [size - above for size, above in zip(sizes, (*sizes[1:], 0), strict=True)]


def two_largest(sizes: Sizes) -> int:
    """Add the spare lies of the two candidates that have the most."""
    return sum(min(size, 2) for size in sizes[1:])


def members(codes: int) -> list[int]:
    return [bit.start() for bit in re.finditer("1", bin(codes)[::-1])]


def spare_of(position: Candidates, code: int) -> int:
    """Return -1 for a code that is no candidate."""
    return sum(level >> code & 1 for level in position) - 1


# The file


class Columns:
    def __init__(self, packed: bytes) -> None:
        self.data, self.at = lzma.decompress(packed, lzma.FORMAT_XZ), 0

    def plain(self, length: int) -> list[int]:
        """A byte above 127 says that its number has a higher digit, in the plane that follows."""
        digits, self.at = self.data[self.at : self.at + length], self.at + length
        insist(len(digits) == length, "a column is cut short")
        more = sum(digit > 127 for digit in digits)
        higher = iter(self.plain(more) if more else ())
        return [digit - 128 + 128 * next(higher) if digit > 127 else digit for digit in digits]

    def codes(self, count: int, pegs: int) -> list[Code]:
        symbols = self.plain(count * pegs)
        return [tuple(symbols[at : at + pegs]) for at in range(0, len(symbols), pegs)]

    def names(self) -> Any:
        return json.loads(bytes(self.plain(self.plain(1)[0])))

    def ranked(self, length: int) -> list[int]:
        values = self.plain(self.plain(1)[0])
        return [values[rank] for rank in self.plain(length)]

    def targets(self, nodes: int, edges: int) -> list[int]:
        """A 0 is the next node that has not been used, and k is the k-th most reused node."""
        again, unused = self.plain(nodes), itertools.count()
        reused = sorted((node for node in range(nodes) if again[node]), key=lambda n: -again[n])
        return [reused[k - 1] if k else next(unused) for k in self.plain(edges)]


def edges_by_node(degrees: list[int], edges: list[Any]) -> list[list[Any]]:
    """Share out edges, each of which ends with its target. Children come before their parents."""
    insist(sum(degrees) == len(edges), "the nodes and edges do not add up")
    coming = iter(edges)
    nodes = [list(itertools.islice(coming, degree)) for degree in degrees]
    insist(all(edge[-1] < node for node, own in enumerate(nodes) for edge in own), "a cycle")
    return nodes


# Strategies


class StrategyCheck:
    def __init__(self, rules: Rules, header: dict[str, Any], columns: Columns) -> None:
        self.rules, nodes, answers = rules, header["nodes"], list(map(as_answer, header["answers"]))
        self.guesses, self.repeats = columns.ranked(nodes), columns.plain(nodes)
        if len(answers) > 255:
            listed = [[0] * degree for degree in columns.plain(nodes)]
            coming = iter(columns.plain(header["edges"]))
            listed = [[answers[next(coming)] for _ in own] for own in listed]
        else:
            masks = [columns.ranked(nodes) for _ in range(0, len(answers), 16)]
            listed = [
                [answer for i, answer in enumerate(answers) if masks[i // 16][node] >> i % 16 & 1]
                for node in range(nodes)
            ]
        targets = columns.targets(nodes, header["edges"])
        edges = list(zip(itertools.chain(*listed), targets, strict=True))
        self.branches = list(map(dict, edges_by_node(list(map(len, listed)), edges)))
        self.finishers = columns.plain(header.get("finishers", 0))
        self.rounds = lru_cache(1_000_000)(self._rounds)

    def _rounds(self, position: Candidates, node: int | None) -> int:
        """Return the most guesses until one candidate is left, or reject the strategy."""
        if position[0].bit_count() < 2:
            return 0
        rules = self.rules
        if node is None and rules.hit and not rules.plain:  # the candidates are played in turn
            return position[0].bit_count() - 1
        if node is None or self.repeats[node]:
            guesses = self.finishers if node is None else [self.guesses[node]]
            return self.repeating(position, guesses)
        guess, branches = self.guesses[node], self.branches[node]
        if rules.plain:  # by lemma 1, an answer that no candidate gives truly needs no branch
            answers = {*rules.true_answers(position, guess), *branches}
            outcomes = {answer: rules.after(position, guess, answer) for answer in answers}
        else:
            outcomes = rules.every_outcome(position, guess)
        return 1 + max(
            self.rounds(left, branches.get(answer))
            for answer, left in outcomes.items()
            if not rules.is_win(answer)
        )

    def repeating(self, position: Candidates, guesses: list[int]) -> int:
        """Lemma 2."""
        rules = self.rules
        codes = [rules.secrets[code] for code in members(position[0])]
        answers = ({rules.score(code, rules.guesses[guess]) for code in codes} for guess in guesses)
        insist(any(len(given) == len(codes) for given in answers), "a position has no plan")
        insist(not rules.hit, "lemma 2 does not hold under hit")
        return two_largest(sizes_of(position)) + 1


def check_static(rules: Rules, position: Candidates, guesses: list[int]) -> None:
    """Lemma 6."""
    codes = [
        (
            spare_of(position, code),
            [rules.score(rules.secrets[code], rules.guesses[g]) for g in guesses],
        )
        for code in members(position[0])
    ]
    for (s, first), (t, second) in itertools.combinations(codes, 2):
        insist(sum(map(operator.ne, first, second)) > s + t, "the list confuses two codes")


# Refutations


@cache
def weight(q: int, spare: int, r: int) -> int:
    return sum(comb(q, lies) * int((r - 1) ** lies) for lies in range(spare + 1))


def lost_by_pigeonhole(sizes: Sizes, q: int, r: int) -> bool:
    """Lemma 4, after lemma 3 has taken any number of lies."""
    counts = by_spare(sizes)
    for taken in range(len(counts)):
        left = max(q - 2 * taken, 0)
        if sum(n * weight(left, spare, r) for spare, n in enumerate(counts[taken:])) > r**left:
            return True
    return False


def lost_by_volume(sizes: Sizes, q: int, r: int) -> bool:
    """The bound under hit, with the spare lies cut down to any number j."""
    counts = by_spare(sizes)
    for j in range(len(counts)):
        room = sum(r ** (q - 1 - n) * weight(n, j, r) for n in range(q))
        if sum(n * weight(q - 1, min(spare, j), r) for spare, n in enumerate(counts)) > room:
            return True
    return False


@cache
def lost_by_counts(sizes: Sizes, q: int, r: int, hit: bool) -> bool:
    if sizes[0] < 2:
        return False
    if hit:
        return lost_by_volume(sizes, q, r)
    return two_largest(sizes) >= q or lost_by_pigeonhole(sizes, q, r)


def confuses(rules: Rules, guess: int, codes: int) -> bool:
    """Whether two of the codes, other than the guess, give it the same answer."""
    return any((part & codes).bit_count() > 1 for part in rules.parts(guess).values())


def plainly_lost(rules: Rules, position: Candidates) -> bool:
    """Under hit, with two guesses left. A liar is a candidate that has a spare lie."""
    size, liars = position[0].bit_count(), fewer_lies(position)[0]
    return size > 2 and (
        size > rules.answers
        or liars.bit_count() > 1
        or any(confuses(rules, liar, position[0]) for liar in members(liars))
    )


def triangles(rules: Rules, position: Candidates) -> Iterator[Code]:
    liars = fewer_lies(position)[0]
    for liar in members(liars):
        for part in rules.parts(liar).values():
            yield from ((liar, *two) for two in itertools.combinations(members(part & liars), 2))


def lost_by_triangle(rules: Rules, position: Candidates) -> bool:
    """Under hit, with three guesses left. Any one triangle decides."""
    for corners in triangles(rules, position):
        return all(
            any(plainly_lost(rules, left) for left in rules.outcomes(position, corner))
            for corner in corners
        )
    return False


def beaten_by_triangle(rules: Rules, position: Candidates, guess: int) -> bool:
    return any(lost_by_triangle(rules, left) for left in rules.outcomes(position, guess))


def is_ample(position: Candidates, q: int) -> bool:
    """Whether q + 2 candidates have q - 2 spare lies each, so that a loss in q is firm."""
    return sum(position[max(q - 2, 0) :][:1]).bit_count() >= q + 2


def firm_by_triangle(rules: Rules, position: Candidates) -> bool:
    """With three guesses left. Each corner must fail, even with any one other code missing."""

    def fails(left: Candidates, corners: int) -> bool:
        others = members(left[0] & ~corners)
        fewer = ((left[0] & ~(1 << code), left[1] & corners) for code in others)
        return bool(others) and all(plainly_lost(rules, each) for each in fewer)

    if is_ample(position, 3):
        return lost_by_triangle(rules, position)
    return any(
        all(
            any(fails(left, sum(1 << it for it in three)) for left in rules.outcomes(position, one))
            for one in three
        )
        for three in triangles(rules, position)
    )


def rings_of(rules: Rules) -> set[frozenset[int]]:
    """Lemma 7: a code, and the two that turn three of its pegs round."""
    rings = set()
    for a, b, c in itertools.combinations(range(rules.pegs), 3):
        turn = tuple({a: b, b: c, c: a}.get(peg, peg) for peg in range(rules.pegs))
        for code in range(len(rules.secrets)):
            turned = rules.image(code, turn, {})
            rings.add(frozenset((code, turned, rules.image(turned, turn, {}))))
    return rings


def read_renamings(rules: Rules, count: int, columns: Columns) -> list[Renaming]:
    pegs, symbols = list(range(rules.pegs)), list(range(len(rules.symbols)))
    rows = [
        (row[: rules.pegs], row[rules.pegs :]) for row in columns.codes(count, len(pegs + symbols))
    ]
    for places, names in rows:
        insist(rules.symmetric and (sorted(places), sorted(names)) == (pegs, symbols), "a renaming")
    return [(places, dict(enumerate(names))) for places, names in rows]


class RefutationCheck:
    def __init__(self, rules: Rules, header: dict[str, Any], columns: Columns) -> None:
        self.rules, nodes, edges = rules, header["nodes"], header["edges"]
        self.reasons, degrees = columns.plain(nodes), columns.plain(nodes)
        steps = (-(step + 1) // 2 if step % 2 else step // 2 for step in columns.plain(edges))
        guesses = list(itertools.accumulate(steps))
        answers = [as_answer(header["answers"][answer]) for answer in columns.plain(edges)]
        replies = zip(guesses, answers, columns.targets(nodes, edges), strict=True)
        self.replies = edges_by_node(degrees, list(replies))
        self.lost, self.firm = cache(self._lost), cache(self._firm)
        self.bounds = {*header.get("bounds", [])}
        ringed = rules.symmetric and not header["game"]["repeats"]
        allowed = {"triangle", "lifting"} if rules.hit else {"ring"} if ringed else set()
        insist(self.bounds <= allowed, "a bound does not hold")
        self.rings = rings_of(rules) if "ring" in self.bounds else set()
        self.symmetries, self.twins = None, []  # if none is named, the checker proposes some
        if header["version"] > 1:
            if header["version"] == 2 or header.get("symmetries", 0) is not None:
                self.symmetries = read_renamings(rules, header.get("symmetries", 0), columns)
            self.twins = read_renamings(rules, header.get("twins", 0), columns)
        for reason, own in zip(self.reasons, self.replies, strict=True):
            named = len(self.twins if reason == TWIN else rules.guesses)
            insist(all(0 <= guess < named for guess, _, _ in own), "a guess is out of range")
            if reason == TWIN:
                insist(len(own) == 1 and self.reasons[own[0][2]] != TWIN, "a twin's edge")

    def _lost(self, position: Candidates, q: int, entry: int) -> None:
        """Reject the refutation unless the entry shows that the position is lost in q."""
        hit, reason = self.rules.hit, self.reasons[entry]
        allowed = (REPLIES, VOLUME) if hit else (REPLIES, PAIR, TRANSLATION, PIGEONHOLE)
        insist(reason in (*allowed, TWIN), "a lemma does not suit the ending")
        insist(position[0].bit_count() > 1, "a position with one candidate is won")
        if reason == TWIN:
            self.lost(*self.twin(position, q, entry))
        elif q <= hit:
            return
        elif reason == REPLIES:
            self.every_guess_loses(position, q, self.replies[entry])
        elif reason == TRANSLATION:
            ((_, _, target),) = self.replies[entry]
            self.lost(fewer_lies(position), max(q - 2, 0), target)
        elif reason == PAIR:
            insist(two_largest(sizes_of(position)) >= q, "lemma 2 shows no loss")
        else:
            lemma = lost_by_volume if hit else lost_by_pigeonhole
            insist(lemma(sizes_of(position), q, self.base(position)), "the counts show no loss")

    def twin(self, position: Candidates, q: int, entry: int) -> tuple[Candidates, int, int]:
        ((number, _, target),) = self.replies[entry]
        renamed = (
            sum(1 << self.rules.image(code, *self.twins[number]) for code in members(level))
            for level in position
        )
        return tuple(renamed), q, target

    def _firm(self, position: Candidates, q: int, entry: int) -> None:
        """The entry has shown a loss in q. Reject it unless one more lie makes that q + 1."""
        rules, reason = self.rules, self.reasons[entry]
        if reason == TWIN:
            self.firm(*self.twin(position, q, entry))
        elif not is_ample(position, q):
            r = self.base(position)
            left = {it for it in members(position[0]) if not self.is_met(position, q, it, r)}
            walked = self.replies[entry] if reason == REPLIES and q > 1 else []
            replies = [reply for reply in walked if reply[0] in left]
            covered = orbits(rules, position, {it[0] for it in replies}, self.symmetries)
            insist(left <= covered, "a guess has no firm reply")
            for guess, answer, target in replies:
                self.firm(rules.after(position, guess, answer), q - 1, target)

    def is_met(self, position: Candidates, q: int, guess: int, r: int) -> bool:
        """Whether a bound shows that a guess loses, with one more lie and one more guess."""
        rules, lifted = self.rules, (position[0], *position[:-1])
        outcomes, every = list(rules.outcomes(lifted, guess)), range(len(rules.guesses))
        if any(lost_by_counts(sizes_of(left), q, r, True) for left in outcomes):
            return True
        if q != 4:
            return q == 3 and beaten_by_triangle(rules, lifted, guess)
        return any(firm_by_triangle(rules, it) for it in rules.outcomes(position, guess)) or any(
            all(beaten_by_triangle(rules, left, second) for second in every) for left in outcomes
        )

    def every_guess_loses(self, position: Candidates, q: int, replies: list[Any]) -> None:
        rules = self.rules
        for guess, answer, target in replies:
            insist(not rules.is_win(answer), "a reply ends the game")
            self.lost(rules.after(position, guess, answer), q - 1, target)
        covered = orbits(rules, position, {guess for guess, _, _ in replies}, self.symmetries)
        left = set(range(len(rules.guesses))) - covered
        for ring in self.rings:
            spares = [spare_of(position, code) for code in ring]
            if min(spares) >= 0 and sum(spares) + 2 >= q:
                codes = sum(1 << code for code in ring)
                splits = {it for it in left if len(rules.true_answers((codes,), it)) > 1}
                left = splits if sum(spares) + 2 == q else set()
        # The number of all answers serves as the base too, and takes no work to find.
        left = {it for it in left if not self.beaten(position, q, it, rules.answers - rules.hit)}
        r = self.base(position) if left else 0
        insist(all(self.beaten(position, q, guess, r) for guess in left), "a guess has no reply")

    def beaten(self, position: Candidates, q: int, guess: int, r: int) -> bool:
        """Whether some answer to a guess leaves a position that a bound shows to be lost."""
        for left in self.rules.outcomes(position, guess):
            if lost_by_counts(sizes_of(left), q - 1, r, self.rules.hit):
                return True
            if "triangle" in self.bounds and q == 4 and lost_by_triangle(self.rules, left):
                return True
        return False

    def base(self, position: Candidates) -> int:
        """Return the most true answers that any guess gets, wins aside under hit."""
        guesses = range(len(self.rules.guesses))
        return max(len(self.rules.true_answers(position, guess)) for guess in guesses)


class TotalCheck(RefutationCheck):
    """Each entry claims a total of guesses, over all the candidates of its position."""

    def __init__(self, rules: Rules, header: dict[str, Any], columns: Columns) -> None:
        super().__init__(rules, header, columns)
        insist(not any(self.reasons) and not self.bounds, "a total cites a lemma")
        self.totals, self.closing = columns.plain(header["nodes"]), header["ending"] != "identify"
        self.reaches, self.count = cache(self._reaches), cache(self._count)

    def _count(self, size: int, r: int) -> int:
        """Add up, for each number of guesses, the games that cannot have ended."""
        total, ended = size * (self.closing or size > 1), 1 if self.closing else r
        while ended < size:
            total, ended = total + size - ended, r * ended + self.closing
        return total

    def _reaches(self, codes: int, entry: int) -> None:
        rules, size = self.rules, codes.bit_count()
        cuts = [
            {it: part & codes for it, part in rules.parts(guess).items() if part & codes}
            for guess in range(len(rules.guesses))
        ]
        for guess, parts in enumerate(cuts):  # a guess that singles itself out ends that game
            cuts[guess] = {a: it for a, it in parts.items() if it != self.closing << guess}
        r = max(2, *map(len, cuts))
        bounds = [{a: self.count(it.bit_count(), r) for a, it in cut.items()} for cut in cuts]
        for guess, answer, target in self.replies[entry]:
            insist(cuts[guess].get(answer, 0).bit_count() > 1, "a listed part is too small")
            self.reaches(cuts[guess][answer], target)
            bounds[guess][answer] = self.totals[target]
        costly = {
            guess
            for guess, parts in enumerate(cuts)
            if codes in parts.values() or size + sum(bounds[guess].values()) >= self.totals[entry]
        }
        if len(costly) < len(cuts):
            costly = orbits(rules, (codes,), costly, self.symmetries)
        insist(len(costly) == len(cuts), "a guess is not shown to cost so much")


class ListCheck:
    """A search tree over static lists. Here a set of guesses is a whole number too."""

    def __init__(
        self, rules: Rules, header: dict[str, Any], columns: Columns, position: Candidates
    ) -> None:
        self.rules, self.position, nodes = rules, position, header["nodes"]
        self.dropped, numbers, names = columns.plain(3)
        pairs = columns.codes(numbers // 2, 2)
        self.named = read_renamings(rules, names // (rules.pegs + len(rules.symbols)), columns)
        guesses, degrees, sizes = (columns.plain(nodes) for _ in range(3))
        weights = zip(columns.plain(header["edges"]), columns.plain(header["edges"]), strict=True)
        weighed = ([next(weights) for _ in range(size)] for size in sizes)
        self.nodes = zip(guesses, degrees, weighed, strict=True)
        spares = [[spare_of(position, code) for code in pair] for pair in pairs]
        insist(all(a != b for a, b in pairs) and min(map(min, spares), default=0) >= 0, "a pair")
        self.needs = [s + t + 1 - self.dropped for s, t in spares]
        self.every = (1 << len(rules.guesses)) - 1
        rows = cache(lambda code: [rules.score(rules.secrets[code], it) for it in rules.guesses])
        differing = (map(operator.ne, rows(a), rows(b)) for a, b in pairs)
        self.parting = [sum(bit << guess for guess, bit in enumerate(it)) for it in differing]

    def refute(self, node: Any, played: list[int], open_: int, left: int) -> None:
        """Reject the tree unless no `left` more of the open guesses complete the list."""
        pairs = zip(self.needs, self.parting, strict=True)
        needs = [need - sum(parts >> it & 1 for it in played) for need, parts in pairs]
        for need, parts in zip(needs, self.parting, strict=True):
            open_ &= 0 if need > left else parts if 0 < need == left else -1
        weights = [(pair, weight) for pair, weight in node[2] if needs[pair] > 0]
        wanted = sum(weight * needs[pair] for pair, weight in weights)
        values = {g: sum(w for p, w in weights if self.parting[p] >> g & 1) for g in members(open_)}

        def worthy(guesses: int) -> int:
            rest = max(left - 1, 0) * max((values[it] for it in members(guesses)), default=0)
            return sum(1 << it for it in members(guesses) if values[it] + rest >= wanted)

        for _ in range(node[1] if left > 2 else 0):
            open_, child = worthy(open_), next(self.nodes, None)
            if child is None:
                raise Rejected("the tree ends too soon")
            self.refute(child, [*played, child[0]], open_, left - 1)
            keeping = [
                renaming
                for renaming in self.named
                if sorted(self.rules.image(it, *renaming) for it in played) == sorted(played)
            ]
            open_ &= ~sum(1 << it for it in orbits(self.rules, self.position, {child[0]}, keeping))
        open_ = worthy(open_)
        unparted = [parts for need, parts in zip(needs, self.parting, strict=True) if need > 0]
        for first in members(open_):
            insist(left == 2, "a guess is left that may lead to a list")
            missed = (parts for parts in unparted if not parts >> first & 1)
            seconds = itertools.accumulate(missed, operator.and_, initial=open_)
            insist(not all(seconds), "two guesses are left that may complete a list")


def orbits(
    rules: Rules, position: Candidates, guesses: set[int], named: list[Renaming] | None
) -> set[int]:
    """Lemma 5: return the guesses that symmetries of the position map these guesses to."""
    if not guesses or named == []:
        return guesses
    spare = {code: spare_of(position, code) for code in members(position[0])}
    if named is None:
        named = list(proposals(rules, spare)) if rules.symmetric else []
    symmetries = [
        proposal
        for proposal in named
        if all(spare.get(rules.image(code, *proposal)) == lies for code, lies in spare.items())
    ]
    reached = new = guesses
    while new:
        new = {rules.image(guess, *symmetry) for guess in new for symmetry in symmetries} - reached
        reached = reached | new
    return reached


def proposals(rules: Rules, spare: dict[int, int]) -> Iterator[Renaming]:
    """Yield orders of the pegs, each with new names for symbols. Nothing rests on this choice."""
    pegs, symbols = tuple(range(rules.pegs)), range(len(rules.symbols))
    amounts: Counter[tuple[int, int]] = Counter()
    for code, lies in spare.items():
        amounts.update(dict.fromkeys(enumerate(rules.secrets[code]), lies + 1))

    def by_profile(places: Code) -> list[int]:
        return sorted(symbols, key=lambda symbol: [amounts[place, symbol] for place in places])

    for a, b in itertools.combinations(symbols, 2):
        yield pegs, {a: b, b: a}
    pairs = itertools.combinations(pegs, 2)
    swaps = (tuple({a: b, b: a}.get(peg, peg) for peg in pegs) for a, b in pairs)
    for places in itertools.permutations(pegs) if rules.pegs <= 5 else swaps:
        yield places, dict(zip(by_profile(places), by_profile(pegs), strict=True))


# The claim


def check(data: bytes) -> str:
    """Return the claim that the file proves, or raise an error."""
    insist(zlib.crc32(data[:-4]).to_bytes(4, "little") == data[-4:], "the checksum is wrong")
    line, _, packed = data[:-4].partition(b"\n")
    header, columns = json.loads(line), Columns(packed)
    game, board = header["game"], header.get("board", NO_ROWS)
    insist(
        header["format"] == "cpmind-certificate" and header["version"] in (1, 2, 3), "its format"
    )
    known = (
        {*header} <= HEADER_KEYS
        and {*game} <= GAME_KEYS
        and {*board} - {"min_lies_rows"} == {*NO_ROWS}
    )
    insist(known, "the header has a key that is not known")

    ending, depth, kind, nodes = (header[key] for key in ("ending", "depth", "evidence", "nodes"))
    rules = Rules(game, ending == "hit", columns)
    guessable = rules.guesses[: len(rules.secrets)] == rules.secrets
    insist(guessable or ending == "identify", "the ending plays a secret that is no guess")
    start, over = after_rows(rules, board)
    # The guess that plays the secret once it is known.
    closing = {"certain": 1, "hit": 1, "identify": 0}[ending] if start[0] and not over else 0
    if kind == "strategy":
        rounds = StrategyCheck(rules, header, columns).rounds(start, nodes - 1 if nodes else None)
        insist(rounds + closing <= depth, "a game takes too long")
    elif kind == "static":
        insist(ending == "identify" and nodes <= depth, "the list does not fit the claim")
        check_static(rules, start, columns.plain(nodes))
    elif kind == "static-refutation":
        tree = ListCheck(rules, header, columns, start)
        insist(rules.plain and ending == "identify" and tree.dropped <= depth, "its claim")
        tree.refute(next(tree.nodes), [], tree.every, depth - tree.dropped)
    elif kind == "total-refutation":
        totals = TotalCheck(rules, header, columns)
        if depth >= closing:
            insist(rules.plain and not any(start[1:]), "an answer can be false")
            insist(start[0].bit_count() > 1 and totals.totals[-1] > depth, "the total is too low")
            totals.reaches(start[0], nodes - 1)
    else:
        insist(kind == "refutation", "unknown evidence")
        refutation = RefutationCheck(rules, header, columns)
        if depth >= closing:  # otherwise there is no guess with which to play the secret
            insist(rules.plain, "the lemmas need every false answer to cost one lie")
            if "lifting" in refutation.bounds:
                refutation.lost(fewer_lies(start), max(depth - 1, 0), nodes - 1)
                refutation.firm(fewer_lies(start), max(depth - 1, 0), nodes - 1)
            else:
                refutation.lost(start, max(depth - (ending == "certain"), 0), nodes - 1)
    insist(columns.at == len(columns.data), "the columns do not end where they should")
    claim = f"{'more than' if kind.endswith('refutation') else 'at most'} {depth} guesses"
    claim += " in total" * kind.startswith("total") + " fixed in advance" * kind.startswith(
        "static"
    )
    rows = f", after {json.dumps(board)}" if "board" in header else ""
    if rules.own:
        rows += f", with its table of {len(rules.secrets)} secrets and {len(rules.guesses)} guesses"
    return f"{claim}, ending {ending}, game {json.dumps(game)}{rows}"


def main(arguments: list[str]) -> int:
    sys.setrecursionlimit(10_000)
    try:
        insist(len(arguments) == 1, "give one certificate file")
        print("valid:", check(Path(arguments[0]).read_bytes()))
    except Exception as error:  # whatever goes wrong, nothing has been proved
        print(
            "INVALID:", error if isinstance(error, Rejected | OSError) else f"damaged ({error!r})"
        )
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
