"""A game: its codes, its feedback and its liar."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from cpmind.errors import Cure, InputError
from cpmind.rules.endings import Ending
from cpmind.rules.feedback.black_white import BlackWhite
from cpmind.rules.feedback.kinds import SCORINGS, Feedback
from cpmind.rules.feedback.marks import PegByPeg
from cpmind.rules.feedback.own import OWN, Absent, OwnFeedback, own_feedback, own_scoring
from cpmind.rules.feedback.replies import Answering, Names
from cpmind.rules.feedback.scoring import MAX_COUNT, Scoring
from cpmind.rules.feedback.table import AnswerTable, read_table
from cpmind.rules.lies import MAX_LIES, Liar
from cpmind.rules.lists import MAX_LIST, Words, fit_lists, read_list, read_words
from cpmind.rules.scores import Answer, Code, CodeLike, Score
from cpmind.rules.symbols import (
    BLANK,
    USUAL_PEGS,
    USUAL_SYMBOLS,
    Spellings,
    alphabet,
    fold,
    numbered_symbols,
    split_symbols,
    symbols_among,
)
from cpmind.support import StrPath, check_range, check_type, counted, quoted
from cpmind.support.ranges import choose

MAX_PEGS = Scoring.max_pegs
MAX_SYMBOLS = 128
MAX_SYMBOL_LENGTH = 40

_Own = Callable[[Code, Code], object] | OwnFeedback | type[OwnFeedback]


class CodeList(tuple[Code, ...]):
    """Different codes of a game, in its lexicographic order. It may be long, so it hashes once."""

    shape: object = None
    """What it was checked for, so that a game that changes in other ways need not do so again."""
    language: str | None = None
    """That of the dictionary whose ordinary words these are; see wider.py."""

    @cached_property
    def numbers(self) -> dict[Code, int]:
        return {code: number for number, code in enumerate(self)}

    @cached_property
    def _hash(self) -> int:
        return super().__hash__()

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        # A hash of text differs from process to process.
        return {"shape": self.shape, "language": self.language}

    def __repr__(self) -> str:
        return f"<{len(self):,} codes>"


def score(secret: CodeLike, guess: CodeLike) -> Score:
    """Count the places that agree, and the other symbols that the two codes share."""
    secret, guess = (tuple(map(fold, split_symbols(code))) for code in (secret, guess))
    if len(secret) != len(guess):
        raise InputError(f"the secret has {len(secret)} pegs and the guess has {len(guess)}")
    return BlackWhite(len(secret)).score(secret, guess)


@dataclass(frozen=True, init=False, repr=False)
class Game:
    """The rules, with at most `lies` wrong answers. The default is classic Mastermind.

    `colors` numbers the symbols. With `codes`, the secret is one of that list, which gives the
    pegs and symbols unless they are named; it is kept as `code_list`. `words` names a built-in
    list, such as "en". `guess_list` has further codes that may be guessed. Exactly `false_marks`
    marks are false in each true row, and no lie is off by more than `max_slip` key pegs. `hard`
    is Wordle's hard mode.

    `feedback` is a name, a function of a secret and a guess, or an OwnFeedback. `answers` names a
    CSV file that holds a whole game; see `from_answers`.
    """

    pegs: int
    symbols: tuple[str, ...]
    repeats: bool
    feedback: Feedback | OwnFeedback | AnswerTable
    lies: int
    false_marks: int = 0
    max_slip: int | None = None
    hard: bool = False
    code_list: CodeList | None = None
    guess_list: CodeList | None = None

    def __init__(
        self,
        *,
        pegs: int | None = None,
        symbols: str | Sequence[str] | None = None,
        repeats: bool = True,
        feedback: str | _Own | AnswerTable = Feedback.BLACK_WHITE,
        lies: int = 0,
        colors: int | None = None,
        false_marks: int = 0,
        max_slip: int | None = None,
        hard: bool = False,
        codes: Iterable[CodeLike] | None = None,
        words: str | None = None,
        guess_list: Iterable[CodeLike] | None = None,
        code_list: Iterable[CodeLike] | None = None,
        answers: StrPath | Mapping[str, Any] | AnswerTable | None = None,
    ) -> None:
        if colors is not None:
            if symbols is not None:
                raise InputError("colors and symbols both name the symbols: give one of them")
            symbols = numbered_symbols(colors)
        vars(self).update(lies=lies, false_marks=false_marks, max_slip=max_slip, hard=hard)
        if answers is not None or isinstance(feedback, AnswerTable):
            table = _table(feedback if answers is None else answers)
            others = codes, words, guess_list, code_list, not repeats
            agrees = pegs in (None, 1) and tuple(symbols or table.secrets) == table.secrets
            unstated = feedback in (table, str(table), Feedback.BLACK_WHITE)
            if any(others) or not agrees or not unstated:
                raise InputError("a table of answers is the whole game, so it takes only lies")
            vars(self).update(pegs=1, symbols=table.secrets, repeats=True, feedback=table)
            self._check_numbers()
            return
        if words is not None:
            if codes is not None:
                raise InputError("codes and words both list the secrets: give one of them")
            lists = {"codes": read_words(words)}
            lists |= {} if guess_list is None else {"guess_list": read_list(guess_list)}
            shape = {"pegs": pegs, "repeats": repeats} | ({"symbols": symbols} if symbols else {})
            fit = fit_lists(lists, shape, (), [])
            pegs, symbols, codes = fit["pegs"], fit["symbols"], fit["codes"]
            guess_list = fit.get("guess_list")
        secrets, extras = _as_list(code_list if codes is None else codes), _as_list(guess_list)
        if secrets is not None and not secrets:
            raise InputError("the list of codes is empty")
        if pegs is None:
            pegs = len(split_symbols(secrets[0])) if secrets else USUAL_PEGS
        if symbols is None:
            symbols = symbols_among([*secrets, *(extras or ())]) if secrets else USUAL_SYMBOLS
        if repeats not in (True, False):
            raise InputError(f"repeats must be True or False, not {repeats!r}")
        vars(self).update(pegs=pegs, symbols=_checked_alphabet(alphabet(symbols)))
        vars(self).update(repeats=bool(repeats), feedback=_feedback(feedback))
        self._check_numbers()
        if secrets is not None:
            vars(self)["code_list"] = self._listed(secrets, None)
        if extras:
            vars(self)["guess_list"] = self._listed(extras, self.code_list or ()) or None
        if isinstance(self.feedback, OwnFeedback):  # which is tried out now
            vars(self)["scoring"] = own_scoring(self.feedback, self.with_lies(0) if lies else self)

    @classmethod
    def from_answers(
        cls, secrets: Names, questions: Names, answer: Answering, lies: int = 0
    ) -> "Game":
        """Return any finite game. `answer(secret, question)` is text or a whole number.

        A question with a secret's name guesses that secret. A code is a tuple of one name.
        """
        return cls(answers=AnswerTable.of(secrets, questions, answer), lies=lies)

    def _check_numbers(self) -> None:
        pegs, colors = self.pegs, len(self.symbols)
        kind = SCORINGS[self.feedback] if isinstance(self.feedback, Feedback) else Scoring
        check_range("pegs", pegs, 1, kind.max_pegs)
        check_range("lies", self.lies, 0, MAX_LIES)
        check_range("the false marks", self.false_marks, 0, pegs)
        if self.max_slip is not None:
            check_range("the largest slip", self.max_slip, 1, MAX_COUNT)
            if kind.slip_unit is None:
                raise InputError("a slip has no size in a game of one's own, so it has no limit")
        if not self.repeats and colors < pegs:
            raise InputError(f"{pegs} pegs with no repeats need {pegs} symbols, not {colors}")
        check_type("hard", self.hard, bool)
        if (self.false_marks or self.hard) and kind is not PegByPeg:
            cause = f"{'hard mode needs' if self.hard else 'false marks need'} a mark for each peg"
            raise InputError(cause, cures=[Cure("feedback", Feedback.MARKS)])

    def _listed(self, codes: Sequence[CodeLike], besides: Sequence[Code] | None) -> CodeList:
        """Return the secrets; or given those as `besides`, the guesses that are no secrets."""
        shape = self.pegs, self.symbols, self.repeats, besides
        if isinstance(codes, CodeList) and codes.shape == shape:
            return codes
        if besides is None:
            read = set(map(self.code, codes))
        else:
            read = {code for code in map(self._whole, codes) if not self.is_secret(code)}
        order = {symbol: chr(number) for number, symbol in enumerate(self.symbols)}.__getitem__
        listed = CodeList(sorted(read, key=lambda code: "".join(map(order, code))))
        listed.shape, listed.language = shape, getattr(codes, "language", None)
        return listed

    @cached_property
    def scoring(self) -> Scoring:
        """The owner of this game's answers. It is no part of the public API."""
        if isinstance(self.feedback, AnswerTable):
            return self.feedback.scoring
        if isinstance(self.feedback, OwnFeedback):
            return own_scoring(self.feedback, self.with_lies(0))
        if self.false_marks:
            return PegByPeg(self.pegs, self.false_marks)
        return SCORINGS[self.feedback](self.pegs)

    @cached_property
    def liar(self) -> Liar:
        """The owner of this game's lies. It is no part of the public API."""
        return Liar(self.scoring, self.lies, self.max_slip)

    def __getstate__(self) -> dict[str, object]:
        """What is worked out from the fields stays behind."""
        return {it.name: getattr(self, it.name) for it in fields(self)}

    @property
    def table(self) -> AnswerTable | None:
        return self.feedback if isinstance(self.feedback, AnswerTable) else None

    @property
    def guessable(self) -> bool:
        """Whether every secret can be guessed. They are then the first of the `guesses`."""
        return self.table is None or self.table.unguessed is None

    @property
    def guess_count(self) -> int:
        return len(self.table.questions) if self.table else self.size + len(self.guess_list or ())

    @property
    def names(self) -> tuple[str, ...]:
        """All that a peg of a guess may be: the symbols, and then a table's other questions."""
        return self.table.names if self.table else self.symbols

    def ending(self, stated: str | None = None, *, played: bool = False) -> Ending:
        """Return the ending that is stated, or else the default; when `played`, that of people."""
        usual = Ending.CERTAIN if self.guessable else Ending.IDENTIFY
        announced = self.scoring.ways > 1 or (played and self.scoring.played_until_hit)
        ending = choose(Ending, stated or (Ending.HIT if announced else usual))
        if ending.closing and self.table and (name := self.table.unguessed) is not None:
            cause = f"the ending {ending} plays the secret, and no question is named {quoted(name)}"
            raise InputError(cause, cures=[Cure("ending", Ending.IDENTIFY)])
        return ending

    @property
    def size(self) -> int:
        """The number of codes that the secret may be."""
        if self.code_list is not None:
            return len(self.code_list)
        colors = len(self.symbols)
        return int(colors**self.pegs) if self.repeats else math.perm(colors, self.pegs)

    @property
    def language(self) -> str | None:
        """That of the dictionary, if the secrets are its words."""
        return None if self.code_list is None else self.code_list.language

    @property
    def has_lists(self) -> bool:
        return self.code_list is not None or self.guess_list is not None

    @property
    def symmetric(self) -> bool:
        """Whether every renaming of the symbols and order of the pegs gives the same game."""
        return self.scoring.symmetric and not self.has_lists

    def with_lies(self, lies: int) -> "Game":
        return replace(self, lies=lies)

    def unlisted(self) -> "Game":
        """Return the same game with no lists, in which any code may be the secret."""
        return replace(self, code_list=None, guess_list=None)

    def codes(self) -> Iterator[Code]:
        """Yield every code that the secret may be, in the lexicographic order of `symbols`."""
        if self.code_list is not None:
            return iter(self.code_list)
        if self.repeats:
            return itertools.product(self.symbols, repeat=self.pegs)
        return itertools.permutations(self.symbols, self.pegs)

    def guesses(self) -> Iterator[Code]:
        """Yield what a strategy may play: the codes, and then the rest of the guess list."""
        if self.table is not None:
            return zip(self.table.names if self.guessable else self.table.questions)
        return itertools.chain(self.codes(), self.guess_list or ())

    def random_code(self, dice: random.Random) -> Code:
        if self.code_list is not None:
            return dice.choice(self.code_list)
        if self.repeats:
            return tuple(dice.choices(self.symbols, k=self.pegs))
        return tuple(dice.sample(self.symbols, self.pegs))

    def random_guess(self, dice: random.Random) -> Code:
        return (dice.choice(self.table.questions),) if self.table else self.random_code(dice)

    def score(self, secret: CodeLike, guess: CodeLike) -> Answer:
        """Return the true answer to a guess, as this game's feedback gives it."""
        held = self.code(secret) if self.table else self.guess(secret)
        return self.scoring.score(held, self.guess(guess))

    def check_built_in(self) -> None:
        """Refuse a subclass with rules of its own, which the engines would pass over."""
        for name in ("score", "scoring", "codes", "guesses", "size"):
            if getattr(type(self), name) is not getattr(Game, name):
                raise InputError(
                    f"{type(self).__name__} overrides Game.{name}, which the engines would "
                    "pass over: give Game a feedback of your own, or use Game.from_answers"
                )

    def symbol(self, text: str) -> str:
        """Return the game's own spelling of a symbol."""
        if self.table is not None:
            return self.table.named("secrets", text)
        if (symbol := self._spellings.find(text)) is None:
            raise InputError(f"{quoted(text)} is not one of the symbols {self.text(self.symbols)}")
        return symbol

    def guess(self, text: CodeLike) -> Code:
        """Read the guess of a row, which may repeat symbols and leave holes in any game."""
        if self.table is not None:
            return (self.table.named("questions", text),)
        if type(text) is tuple and len(text) == self.pegs and self._alphabet.issuperset(text):
            return text
        whole = isinstance(text, str) and self._spellings.find(text.strip()) is not None
        parts = (str(text).strip(),) if whole and self.pegs == 1 else split_symbols(text)
        if len(parts) != self.pegs:
            written = quoted(text if isinstance(text, str) else self.text(parts))
            raise InputError(f"{written} has {len(parts)} pegs, and the game has {self.pegs}")
        return tuple(part if part == BLANK else self.symbol(part) for part in parts)

    def code(self, text: CodeLike) -> Code:
        """Read a code that could be the secret."""
        if self.table is not None:
            return (self.table.named("secrets", text),)
        if self.is_secret(code := self._whole(text)):
            return code
        if self.code_list is not None:
            raise InputError(f"{self.text(code)} is not in the list of codes")
        raise InputError(f"{self.text(code)} repeats a symbol, and this game has no repeats")

    def playable(self, text: CodeLike) -> Code:
        """Read a code that a strategy may guess."""
        if self.table is not None:
            return self.guess(text)
        code = self._whole(text)
        return code if self.guess_list and code in self.guess_list.numbers else self.code(code)

    def is_secret(self, guess: Code) -> bool:
        """Whether the guess of a row could be the secret."""
        if self.code_list is not None:
            return guess in self.code_list.numbers
        return self._alphabet.issuperset(guess) and (self.repeats or len({*guess}) == self.pegs)

    def _whole(self, text: CodeLike) -> Code:
        """Read a guess with no holes."""
        code = self.guess(text)
        return code if BLANK not in code else tuple(map(self.symbol, code))

    def text(self, code: Sequence[str]) -> str:
        """Write symbols so that `guess` reads them back."""
        return self._separator.join(code)

    @cached_property
    def _alphabet(self) -> frozenset[str]:
        return frozenset(self.symbols)

    @cached_property
    def _separator(self) -> str:
        if self.table is not None:
            return ", "
        return "" if split_symbols("".join(self.symbols)) == self.symbols else ","

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.symbols)

    def __str__(self) -> str:
        if self.table is not None:
            return f"the game of {repr(self.table)[1:-1]}, with {self.liar}"
        name = f"{'MM' if self.repeats else 'AB'}({self.pegs},{len(self.symbols)})"
        facts = [
            self.code_list and counted(len(self.code_list), "listed code"),
            self.guess_list and counted(len(self.guess_list), "further guess", "es"),
            self.feedback is not Feedback.BLACK_WHITE and f"{self.feedback} feedback",
            self.false_marks and f"{counted(self.false_marks, 'false mark')} a row",
            self.hard and "hard mode",
        ]
        told = "".join(f", {fact}" for fact in facts if fact)
        return f"{name}{told}{told and ','} with {self.liar}"

    def __repr__(self) -> str:
        used = (it.name for it in fields(self) if getattr(self, it.name) != it.default)
        return f"Game({', '.join(f'{name}={getattr(self, name)!r}' for name in used)})"


def _feedback(given: object) -> Feedback | OwnFeedback:
    if given == OWN:
        cause = "the feedback is one's own, which a file does not hold"
        raise InputError(cause, cures=[Cure("feedback", "module:name")])
    return choose(Feedback, given) if isinstance(given, str) else own_feedback(given)


def _table(given: Any) -> AnswerTable:
    if isinstance(given, Mapping):
        return AnswerTable.from_json(given)
    return given if isinstance(given, AnswerTable) else read_table(given)


def _as_list(codes: Iterable[CodeLike] | None) -> Sequence[CodeLike] | None:
    if codes is None or isinstance(codes, CodeList | Words):
        return codes
    if isinstance(codes, str | bytes) or not isinstance(codes, Iterable):
        raise InputError(f'a list of codes is like ["123", "321"], not {quoted(str(codes))}')
    if len(listed := list(itertools.islice(codes, MAX_LIST + 1))) > MAX_LIST:
        raise InputError(f"a list has at most {MAX_LIST:,} codes")
    return listed


def _checked_alphabet(symbols: tuple[str, ...]) -> tuple[str, ...]:
    if not 1 <= len(symbols) <= MAX_SYMBOLS:
        raise InputError(f"a game has from 1 to {MAX_SYMBOLS} symbols, not {len(symbols)}")
    for symbol, times in Counter(symbols).items():
        if times > 1:
            raise InputError(f"the symbol {quoted(symbol)} is listed twice")
        if len(symbol) > MAX_SYMBOL_LENGTH:
            raise InputError(f"a symbol has at most {MAX_SYMBOL_LENGTH} characters")
        if not symbol.replace("\u200d", "").isprintable() or not symbol or {" ", ","} & set(symbol):
            raise InputError(f"a symbol is visible text with no space or comma, not {symbol!r}")
    return symbols


NAMED_GAMES = {
    "mastermind": Game(),
    "super": Game(pegs=5, symbols=numbered_symbols(8)),
    "ab": Game(symbols=numbered_symbols(10), repeats=False),
    "wordle": Game(pegs=5, symbols="A-Z", feedback=Feedback.MARKS),
    "fibble": Game(pegs=5, symbols="A-Z", feedback=Feedback.MARKS, false_marks=1),
}
GAME_RULES = tuple(it.name for it in fields(Game) if not it.name.endswith("_list"))
"""The fields of a game that an option of the same name states."""
NAMED_ENDINGS = {"wordle": Ending.HIT, "fibble": Ending.HIT}


def game_from_json(keys: Mapping[str, Any], feedback: OwnFeedback | None = None) -> Game:
    """Read a record's game, which may name no file. Its own `feedback` is else only listed."""
    if any(isinstance(keys.get(name), str) for name in ("codes", "guess_list", "answers")):
        raise InputError("the game names a file")
    rules = {name: it for name, it in keys.items() if name != "feedback_name"}
    if rules.get("feedback") == OWN:
        rules["feedback"] = feedback or Absent(str(keys.get("feedback_name", OWN)))
    return Game(**rules)


def game_to_record(game: Game) -> dict[str, object]:
    """Return `game_to_json`, with what one's own feedback is called. That names no module."""
    own = isinstance(game.feedback, OwnFeedback)
    return game_to_json(game) | ({"feedback_name": str(game.feedback)} if own else {})


def game_to_json(game: Game, *, brief: bool = False) -> dict[str, object]:
    """Return the `game` object of stored files, which `Game(**it)` reads.

    That of an answer is `brief`: it has the lengths of the lists, and not their codes.
    """
    keys: dict[str, object] = {
        name: it for name in GAME_RULES if (it := getattr(game, name)) != getattr(Game, name, None)
    }
    feedback = OWN if isinstance(game.feedback, OwnFeedback) else str(game.feedback)
    keys |= {"symbols": list(game.symbols), "feedback": feedback}
    if game.table is not None:
        keys |= {"questions_size": game.guess_count} if brief else {"answers": game.table.to_json()}
    for name, codes in (("codes", game.code_list), ("guess_list", game.guess_list)):
        if codes is not None:
            keys |= {f"{name}_size": len(codes)} if brief else {name: list(map(game.text, codes))}
    return keys
