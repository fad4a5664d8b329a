"""Any finite game: its secrets, its questions, and the true answer of each secret to each question.

Such a game has one peg, whose symbols are the secrets. A question is a guess with a name, which
need not be a secret's. In arrays, the secrets are numbered first, and then the other questions.
"""

from __future__ import annotations

import csv
import io
import json
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from cpmind.errors import InputError
from cpmind.rules.feedback.replies import (
    MAX_REPLIES,
    NO_REPLY,
    Answering,
    Names,
    Replying,
    TypedNames,
    as_text,
)
from cpmind.rules.feedback.scoring import AnswerNumbers, Array, Planes
from cpmind.rules.scores import Answer, Code, Reply
from cpmind.rules.symbols import fold
from cpmind.support import StrPath, counted, quoted
from cpmind.support.files import read_bytes
from cpmind.support.lazy import np
from cpmind.support.typed import decode
from cpmind.support.words import error_words

TABLE = "table"
"""What files and JSON call this feedback."""
MAX_SECRETS = 32_768
MAX_QUESTIONS = 1_000_000
MAX_CELLS = 50_000_000
MAX_BYTES = 256_000_000
_DELIMITERS = "\t;,|"  # of two that cut the rows equally well, the rarer in text comes first
_ROWS_TRIED = 50


class AnswerTable:
    """`cells[secret * len(questions) + question]` is an index of `replies`, which are in order."""

    def __init__(
        self, secrets: Sequence[str], questions: Sequence[str], replies: Sequence[str], cells: bytes
    ) -> None:
        self.secrets, self.questions = tuple(secrets), tuple(questions)
        self.replies, self.cells = tuple(map(Reply, replies)), cells

    @cached_property
    def digest(self) -> str:
        import hashlib  # it is slow to load, and every command loads this module

        names = json.dumps([self.secrets, self.questions, self.replies]).encode()
        return hashlib.sha256(names + self.cells).hexdigest()

    @classmethod
    def of(cls, secrets: Names, questions: Names, answer: Answering) -> AnswerTable:
        """The function is given each secret and question just as the lists have them."""
        if not callable(answer):
            raise InputError("the answer is a function of a secret and a question")
        held = _listed("secrets", secrets, MAX_SECRETS)
        asked = _listed("questions", questions, MAX_QUESTIONS)
        table = _Builder(asked, len(held))
        for secret in held:
            table.add(secret, (_called(answer, secret, question) for question in asked))
        return table.finished()

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> AnswerTable:
        try:
            table = _Builder(fields["questions"], len(fields["secrets"]))
            replies = dict(enumerate(fields["answers"]))
            for secret, row in zip(fields["secrets"], fields["table"], strict=True):
                table.add(secret, map(replies.__getitem__, row))
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"the table of answers is damaged: {error}") from error
        return table.finished()

    def to_json(self) -> dict[str, object]:
        names = {"secrets": list(self.secrets), "questions": list(self.questions)}
        return names | {"answers": list(map(str, self.replies)), "table": self.array.tolist()}

    @property
    def array(self) -> AnswerNumbers:
        """The answers by [secret, question]."""
        return np.frombuffer(self.cells, "<u2").reshape(len(self.secrets), -1)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {question: column for column, question in enumerate(self.questions)}

    @cached_property
    def rows(self) -> dict[str, int]:
        return {secret: row for row, secret in enumerate(self.secrets)}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The secrets, and then the questions that are none."""
        return (*self.secrets, *(it for it in self.questions if it not in self.rows))

    @cached_property
    def unguessed(self) -> str | None:
        """A secret that no question guesses, if there is one."""
        return next((secret for secret in self.secrets if secret not in self.columns), None)

    @cached_property
    def scoring(self) -> TableScoring:
        return TableScoring(1, self)

    @cached_property
    def typed(self) -> dict[str, TypedNames]:
        kinds = {"secrets": self.secrets, "questions": self.questions, "answers": self.replies}
        return {kind: TypedNames(kind, names) for kind, names in kinds.items()}

    def named(self, kind: str, given: object) -> str:
        """Return the table's own spelling of one of its secrets, questions or answers."""
        words = given if isinstance(given, tuple | list) else str(given).split()
        return self.typed[kind].named(" ".join(map(str, words)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnswerTable) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __str__(self) -> str:
        return TABLE

    def __repr__(self) -> str:
        secrets, questions = len(self.secrets), len(self.questions)
        return f"<{counted(secrets, 'secret')} and {counted(questions, 'question')}>"


def _listed(kind: str, names: Names, most: int) -> list[str | int]:
    if not isinstance(names, Iterable):
        raise InputError(f"the {kind} are a list of names, not {type(names).__name__}")
    return list(islice(names, most + 1))


def _called(answer: Answering, secret: object, question: object) -> object:
    try:
        return answer(secret, question)
    except Exception as error:
        pair = f"the secret {quoted(str(secret))} and the question {quoted(str(question))}"
        raise InputError(f"for {pair}, the function raised {error_words(error)}") from error


class _Builder:
    """Takes a table row by row, and refuses a fault as soon as it shows."""

    def __init__(self, questions: Sequence[object], secrets: int) -> None:
        for count, most, kind in (
            (secrets, MAX_SECRETS, "secrets"),
            (len(questions), MAX_QUESTIONS, "questions"),
            (secrets * len(questions), MAX_CELLS, "answers in all"),
        ):
            if not 1 <= count <= most:
                has = "more" if count else 0
                raise InputError(f"a game has from 1 to {most:,} {kind}, and this has {has}")
        self._questions = [_name(f"question {at:,}", it) for at, it in enumerate(questions, 1)]
        ((commonest, times),) = Counter(self._questions).most_common(1)
        if times > 1:
            raise InputError(f"the question {quoted(commonest)} is listed twice")
        self.answers: dict[str, int] = {}
        self._known: dict[object, int] = {}  # the same, by the answers as they were given
        self._rows: dict[bytes, str] = {}
        self._secrets: dict[str, None] = {}

    def add(self, given: object, answers: Iterable[object]) -> None:
        if (secret := _name(f"secret {len(self._secrets) + 1:,}", given)) in self._secrets:
            raise InputError(f"the secret {quoted(secret)} is listed twice")
        numbers, known, row = self.answers, self._known, array("H")
        for question, answer in zip(self._questions, answers, strict=True):
            key = answer if type(answer) is str or type(answer) is int else None
            if key is None or key not in known:
                text = _name(f"the answer of {quoted(secret)} to {quoted(question)}", answer)
                known[key] = numbers.setdefault(text, len(numbers))
                if len(numbers) > MAX_REPLIES:
                    raise InputError(f"a game has at most {MAX_REPLIES:,} different answers")
            row.append(known[key])
        if (twin := self._rows.setdefault(row.tobytes(), secret)) != secret:
            both = f"{quoted(twin)} and {quoted(secret)}"
            raise InputError(f"no question tells the secrets {both} apart")
        self._secrets[secret] = None

    def finished(self) -> AnswerTable:
        replies = sorted(self.answers, key=lambda it: (len(it) * it.isdecimal(), it))
        ranks = np.argsort([self.answers[reply] for reply in replies]).astype("<u2")
        cells = ranks[np.frombuffer(b"".join(self._rows), np.uint16)].tobytes()
        return AnswerTable(list(self._secrets), self._questions, replies, cells)


def _name(subject: str, value: object) -> str:
    try:
        return as_text(value)
    except InputError as error:
        raise InputError(f"{subject} {error}") from None


def read_table(path: StrPath) -> AnswerTable:
    """Read a CSV file. Its first row names the questions, and its first column the secrets."""
    data, line = read_bytes(path, MAX_BYTES), None
    try:
        (line, heading), *rows = _cells(decode(data, MAX_BYTES))
        line = rows[MAX_SECRETS][0] if len(rows) > MAX_SECRETS else line
        table = _Builder(heading[1:], len(rows))
        for line, row in rows:  # noqa: B007 (the error names it)
            if len(row) != len(heading):
                given = counted(len(row) - 1, "answer")
                asked = counted(len(heading) - 1, "question")
                raise InputError(f"the row of {quoted(row[0])} has {given}, and there are {asked}")
            table.add(row[0], row[1:])
        if alike := _mistyped(table.answers):
            line = next(line for line, row in rows if alike[-1] in map(as_text, row[1:]))
            both = f"{quoted(alike[0])} and {quoted(alike[-1])}"
            raise InputError(f"the answers {both} look like one")
    except (InputError, csv.Error) as error:
        raise InputError(f"in {path}, {error}", line) from None
    return table.finished()


def _mistyped(answers: Collection[str]) -> list[str] | None:
    """Find a word in two forms, such as yes and Yes, which as two answers would tell too much."""
    forms = defaultdict(list)
    for it in answers:
        if it not in (it.lower(), it.upper(), it.capitalize(), it.title()):
            return None  # in this game, case has a meaning
        if (word := fold(it).removesuffix("."))[1:] and word.replace(" ", "").isalpha():
            forms[word].append(it)
    return next((alike for alike in forms.values() if alike[1:]), None)


def _cells(text: str) -> list[tuple[int, list[str]]]:
    """Return each row with its line, less what a spreadsheet adds: titles and empty cells."""
    head = [line for line in text.split("\n", _ROWS_TRIED)[:_ROWS_TRIED] if line.strip()]

    def rows_alike(delimiter: str) -> int:
        try:
            widths = Counter(len(row) for row in csv.reader(head, delimiter=delimiter) if row[1:])
        except csv.Error:  # with the wrong delimiter, a long row is one cell that is too long
            return 0
        return max(widths.values(), default=0)

    # csv.Sniffer gives up on a title, and on the ragged row that is to be named.
    delimiter, rows = max(_DELIMITERS, key=rows_alike), list[tuple[int, list[str]]]()
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells[1:] or (cells and rows and not cells[0].startswith("# ")):
            rows.append((reader.line_num, cells))
    if not rows:
        raise InputError(
            "there is no table: write the questions in a row, and then each secret's answers"
        )
    used = {at for _, cells in rows for at, cell in enumerate(cells) if cell.strip()}
    return [(line, [it for at, it in enumerate(cells) if at in used]) for line, cells in rows]


@dataclass(frozen=True)
class TableScoring(Replying):
    table: AnswerTable

    lists_codes = True

    def score(self, secret: Code, guess: Code) -> Reply:
        table = self.table
        return self.score_of(self._array.item(table.rows[secret[0]], table.columns[guess[0]]))

    def _within(self, max_slip: int) -> Iterable[Answer]:
        return self.table.replies

    def untrue(self, true: Sequence[Answer]) -> list[Answer]:
        return list(islice((it for it in self.table.replies if it not in true), 1))

    @cached_property
    def self_parting(self) -> bool:
        if self.table.unguessed is not None:
            return False
        own = self._array[:, self._columns[: len(self.table.secrets)]]
        return bool(((own == own.diagonal()).sum(axis=0) == 1).all())

    def _is_own_answer(self, guess: Code, score: Answer) -> bool:
        return guess[0] in self.table.rows and score == self.score(guess, guess)

    def _secrets_giving(self, guess: Code, answer: Answer) -> list[Code]:
        giving = self._array[:, self.table.columns[guess[0]]] == self._number(answer)
        return [(self.table.secrets[row],) for row in np.flatnonzero(giving).tolist()]

    def _spelt(self, text: str) -> str:
        return text if text == NO_REPLY else self.table.named("answers", text)

    @property
    def example(self) -> str:
        return self.table.replies[0]

    @property
    def top(self) -> int:
        return len(self.table.replies) - 1

    def score_of(self, number: int) -> Reply:
        return self.table.replies[number]

    def _number(self, score: Answer) -> int:
        return self.top + 1 if score == NO_REPLY else self._numbers[score]

    def answers(self, guesses: Planes, secrets: Planes) -> AnswerNumbers:
        answers: AnswerNumbers = self._array[secrets.places[0], self._columns[guesses.places[0]]]
        return answers

    @cached_property
    def _numbers(self) -> dict[Answer | str, int]:
        return {reply: number for number, reply in enumerate(self.table.replies)}

    @cached_property
    def _array(self) -> AnswerNumbers:
        return self.table.array.astype(np.min_scalar_type(self.top))

    @cached_property
    def _columns(self) -> Array:
        """The column of each name. One that is no question has none, and is out of range."""
        columns = self.table.columns
        return np.array([columns.get(name, len(columns)) for name in self.table.names], np.intp)
