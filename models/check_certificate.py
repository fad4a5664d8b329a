"""Check a cpmind certificate with nothing but Python's standard library.

    python check_certificate.py FILE

It exits with 0 if the file proves its claim, and with 1 if it does not or is damaged. It follows
docs/certificates.md and docs/refutations.md, whose lemmas docs/proofs.md proves. It shares no code
with cpmind, computes in whole numbers only, and prefers being plain to being quick.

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


def lost_by_triangle(rules: Rules, position: Candidates) -> bool:
    """Under hit, with three guesses left. Any one triangle decides."""
    liars = fewer_lies(position)[0]
    for liar in members(liars):
        for part in rules.parts(liar).values():
            if (part & liars).bit_count() > 1:
                return all(
                    any(plainly_lost(rules, left) for left in rules.outcomes(position, corner))
                    for corner in (liar, *members(part & liars)[:2])
                )
    return False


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
        self.lost, bounds = cache(self._lost), header.get("bounds", [])
        insist(bounds == [] or (bounds == ["triangle"] and rules.hit), "a bound does not hold")
        self.triangles = bool(bounds)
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
            ((number, _, target),) = self.replies[entry]
            renamed = (
                sum(1 << self.rules.image(code, *self.twins[number]) for code in members(level))
                for level in position
            )
            self.lost(tuple(renamed), q, target)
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

    def every_guess_loses(self, position: Candidates, q: int, replies: list[Any]) -> None:
        rules = self.rules
        for guess, answer, target in replies:
            insist(not rules.is_win(answer), "a reply ends the game")
            self.lost(rules.after(position, guess, answer), q - 1, target)
        covered = orbits(rules, position, {guess for guess, _, _ in replies}, self.symmetries)
        left = set(range(len(rules.guesses))) - covered
        # The number of all answers serves as the base too, and takes no work to find.
        left = {it for it in left if not self.beaten(position, q, it, rules.answers - rules.hit)}
        r = self.base(position) if left else 0
        insist(all(self.beaten(position, q, guess, r) for guess in left), "a guess has no reply")

    def beaten(self, position: Candidates, q: int, guess: int, r: int) -> bool:
        """Whether some answer to a guess leaves a position that a bound shows to be lost."""
        for left in self.rules.outcomes(position, guess):
            if lost_by_counts(sizes_of(left), q - 1, r, self.rules.hit):
                return True
            if self.triangles and q == 4 and lost_by_triangle(self.rules, left):
                return True
        return False

    def base(self, position: Candidates) -> int:
        """Return the most true answers that any guess gets, wins aside under hit."""
        guesses = range(len(self.rules.guesses))
        return max(len(self.rules.true_answers(position, guess)) for guess in guesses)


def orbits(
    rules: Rules, position: Candidates, guesses: set[int], named: list[Renaming] | None
) -> set[int]:
    """Lemma 5: return the guesses that symmetries of the position map these guesses to."""
    if not guesses:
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
    else:
        insist(kind == "refutation", "unknown evidence")
        refutation = RefutationCheck(rules, header, columns)
        if depth >= closing:  # otherwise there is no guess with which to play the secret
            insist(rules.plain, "the lemmas need every false answer to cost one lie")
            refutation.lost(start, max(depth - (ending == "certain"), 0), nodes - 1)
    insist(columns.at == len(columns.data), "the columns do not end where they should")
    claim = f"{'more than' if kind == 'refutation' else 'at most'} {depth} guesses"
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
