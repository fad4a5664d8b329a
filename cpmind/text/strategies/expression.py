"""The recursive expression of Knuth and Irving, extended to lies: `9 (33: 0, 0, 4A; 4 (13); 1)`."""

import re
import string
from collections import Counter
from functools import cache

from cpmind.errors import InputError
from cpmind.rules import Code, Game
from cpmind.space.space import space_of
from cpmind.support import Budget
from cpmind.text.lines import at_line
from cpmind.text.strategies.plans import MAX_NESTING, Mark, Plan, Situation, answer_groups

_RESERVED = set("():#*!")
_WIDTH = 100
_LINE = re.compile(rf".{{1,{_WIDTH - 4}}}\Z|.{{1,{_WIDTH - 5}}}[,;:](?= )|.+?(?:[,;:](?= )|\Z)")
_SIZE = re.compile(r"\s*(\d{1,9})(?:\s*(?:(\()|([A-Z]+\b)(?!\s*=)))?")
_GUESS = re.compile(r"([^():]{0,1000})([:)])")
_NEXT = re.compile(r"\s*([,;)])")
_DEFINITION = re.compile(r"\s*([A-Z]+)\s*=\s*(?:\d+\s*)?\(")
_END = re.compile(r"\s*\Z")
_SPACE = re.compile(r"\s*")


def parse_expression(text: str, game: Game, budget: Budget) -> Situation:
    """Return the start of the game. `text` has its header and comments blanked out."""
    return _Parser(text, game, budget).parse()


class _Parser:
    def __init__(self, text: str, game: Game, budget: Budget) -> None:
        self._text, self._game, self._budget, self._at = text, game, budget, 0
        self._line, self._counted = 1, 0
        self._named: dict[str, Plan] = {}
        self._guess = cache(self._read_guess)
        # Knuth keeps a place for the answer that no code gives; Irving leaves it out.
        groups = (answer_groups(game, impossible=kept) for kept in (False, True))
        orders = ([score for group in order for score in group] for order in groups)
        self._orders = {len(order): order for order in orders}
        self._longest = 2 * max(self._orders)

    def parse(self) -> Situation:
        start = self._situation(1)
        while not _END.match(self._text, self._at):
            name = self._take(_DEFINITION, "a plan such as A = (...), or the end")[1]
            plan = self._named.setdefault(name, Plan())
            if plan.guess >= 0:
                raise InputError(f"plan {name} is given twice", self._where())
            self._fill(plan, 1)
        for name, plan in self._named.items():
            if plan.guess < 0:
                raise InputError(f"plan {name} is used here and never given", plan.line)
        return start

    def _situation(self, level: int) -> Situation:
        size, opened, name = self._take(_SIZE, "a number of candidates").groups()
        if name:
            return Situation(int(size), self._named.setdefault(name, Plan(line=self._where())))
        return Situation(int(size), self._fill(Plan(), level) if opened else None)

    def _fill(self, plan: Plan, level: int) -> Plan:
        self._budget.check()
        plan.line = self._where()
        if level > MAX_NESTING:
            raise InputError(f"plans are nested more than {MAX_NESTING} deep", plan.line)
        guess, then = self._take(_GUESS, "a guess, and then ':' or ')'").groups()
        with at_line(plan.line):
            plan.guess, plan.mark = self._guess(guess.strip())
        situations: list[Situation] = []
        while then != ")":
            if len(situations) == self._longest:
                raise InputError(f"the list of {guess.strip()} has too many entries", plan.line)
            situations.append(self._situation(level + 1))
            then = self._take(_NEXT, "',', ';' or ')'")[1]
        if situations:
            if plan.mark is Mark.REPEAT:
                raise InputError(f"{guess.strip()} is repeated, so it takes no list", plan.line)
            if len(situations) not in self._orders:
                raise InputError(
                    f"the list of {guess.strip()} has {len(situations)} entries, "
                    f"and the game has {min(self._orders)} answers",
                    plan.line,
                )
            plan.situations = dict(zip(self._orders[len(situations)], situations, strict=True))
        return plan

    def _read_guess(self, text: str) -> tuple[int, Mark]:
        try:
            return space_of(self._game).index(text), Mark.NONE
        except InputError:
            if (mark := text[-1:].lower()) not in (Mark.NO_CANDIDATE, Mark.PAIRS, Mark.REPEAT):
                raise
        return space_of(self._game).index(text[:-1]), Mark(mark)

    def _take(self, pattern: re.Pattern[str], expected: str) -> re.Match[str]:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
            return match
        if _END.match(self._text, self._at):
            raise InputError(f"expected {expected}, and the text ends", self._where())
        self._take(_SPACE, "")
        found = self._text[self._at : self._at + 20].partition("\n")[0]
        raise InputError(f"expected {expected}, not {found!r}", self._where())

    def _where(self) -> int:
        self._line += self._text.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line


def format_expression(start: Situation, game: Game) -> str:
    """Name the root's children, and every plan that is used twice; write the others in place."""
    if reserved := _RESERVED & set("".join(game.symbols)):
        raise InputError(f"an expression cannot hold a symbol with {min(reserved)!r} in it")
    space, groups = space_of(game), answer_groups(game)
    guess_text = cache(lambda guess: code_text(game, space.code(guess)))
    names = _names(start)

    def situation_text(situation: Situation) -> str:
        size, plan = situation
        if plan is None:
            return str(size)
        return f"{size}{names.get(plan) or ' ' + plan_text(plan)}"

    def plan_text(plan: Plan) -> str:
        if not plan.situations:
            return f"({guess_text(plan.guess)}{plan.mark})"
        lists = [", ".join([situation_text(plan.situations[s]) for s in group]) for group in groups]
        return f"({guess_text(plan.guess)}: {'; '.join(lists)})"

    lines = [situation_text(start), *(f"{name} = {plan_text(p)}" for p, name in names.items())]
    return "\n\n".join(map(_wrapped, lines)) + "\n"


def code_text(game: Game, code: Code) -> str:
    """Two slashes in a row would start a comment."""
    return ",".join(code) if "//" in (text := game.text(code)) else text


def _names(start: Situation) -> dict[Plan, str]:
    plans = [start.plan] if start.plan else []
    uses: Counter[Plan] = Counter()
    for plan in plans:
        for _, child in plan.situations.values():
            if child and child.situations:
                uses[child] += 1
                if uses[child] == 1:
                    plans.append(child)
    # Other programs know the 26 letters only, and with no lies no plan is used twice.
    first = [child for _, child in plans[0].situations.values()] if plans else []
    named = (p for n, p in enumerate(uses) if uses[p] > 1 or (n < 26 and p in first))
    return {plan: _letters(number) for number, plan in enumerate(named)}


def _letters(number: int) -> str:
    """Return A to Z, then AA, AB and so on."""
    before, last = divmod(number, 26)
    return (_letters(before - 1) if before else "") + string.ascii_uppercase[last]


def _wrapped(line: str) -> str:
    return "\n    ".join(part.strip() for part in _LINE.findall(line))
