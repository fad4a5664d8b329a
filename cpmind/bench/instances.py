"""What is measured: a task on a game or a board, and who tries it. Standard library only."""

import hashlib
import json
import random
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from cpmind.rules import Game
from cpmind.rules.feedback.own import Absent
from cpmind.rules.feedback.table import TABLE
from cpmind.rules.game import game_from_json, game_to_json, game_to_record
from cpmind.support import counted
from cpmind.support.plugins import ENGINES, names_function, split_engine

_OPTIONAL = ("min_lies", "codes", "lists", "rule")
CONTENDERS = (*ENGINES, "search")


class Job(StrEnum):
    ONE = "one"
    ALL = "all"
    COUNT = "count"
    FEWEST = "fewest"
    NONE = "none"
    BUILD = "build"
    GAME = "game"
    EXISTS = "exists"

    @property
    def has_board(self) -> bool:
        return self not in (Job.GAME, Job.EXISTS)

    @property
    def engines(self) -> tuple[str, ...]:
        """The engines that can do this task, besides `auto`."""
        return ("sat", "search") if self is Job.EXISTS else ("enum", "sat", "cpsat")


MEANINGS = {
    Job.ONE: "find one code",
    Job.ALL: "list all codes",
    Job.COUNT: "count the codes",
    Job.FEWEST: "find the fewest lies",
    Job.NONE: "prove that no code fits",
    Job.BUILD: "read a board and build its model",
    Job.GAME: "play a whole game",
    Job.EXISTS: "find the least depth of a strategy",
}


@dataclass(frozen=True)
class Instance:
    """A seeded instance, or with a `file` a user's board. Equal instances are the same question.

    A record keeps only the digest of a game's lists, or of its own answers. So `game`
    has none, and `rules` has them.
    """

    task: Job
    game: Game
    seed: int = 0
    rows: str | None = None
    """A number, or a percentage of the rows that leave about one code."""
    ending: str | None = None
    file: str | None = None
    digest: str | None = None
    """Of a file's board, so that an edited file is a new instance."""
    text: str | None = field(default=None, compare=False, repr=False)
    lies_assumed: bool = False
    """The file names no lies, so finding the fewest that explain it is part of the task."""

    min_lies: int = 0
    codes: int | None = None
    """The number of secrets, in a game with lists."""
    lists: str | None = None
    """Their digest."""
    listed: Game | None = field(default=None, compare=False, repr=False)
    rule: str | None = None
    """For guessing in a whole game, unless that is `consistent`."""

    @classmethod
    def of(cls, task: Job, game: Game, **fields: Any) -> Self:
        """Take a game that may have lists, a table or a feedback of one's own."""
        if not game.scoring.built_in:
            dice, own = random.Random(0), game.table or game.feedback
            pairs = ((game.random_code(dice), game.random_guess(dice)) for _ in range(99))
            answers = [game.score(*pair) for pair in pairs]
            lists = digest_of(json.dumps([game_to_json(game), answers]))
            shape = Game(pegs=1, colors=1, lies=game.lies) if game.table else game
            plain = replace(shape, code_list=None, guess_list=None, feedback=Absent(str(own)))
            codes = game.size if game.table or game.code_list else None
            return cls(task, plain, **fields, codes=codes, lists=lists, listed=game)
        if not game.has_lists:
            return cls(task, game, **fields)
        lists = digest_of(json.dumps([game.code_list, game.guess_list]))
        return cls(task, game.unlisted(), **fields, codes=game.size, lists=lists, listed=game)

    @property
    def rules(self) -> Game:
        return self.listed or self.game

    @property
    def size(self) -> int:
        return self.codes or self.game.size

    @property
    def is_whole(self) -> bool:
        """Whether it has its board and its lists, which a record does not keep."""
        return (self.text is not None or not self.file) and bool(self.listed or not self.lists)

    def to_json(self) -> dict[str, Any]:
        unused = [name for name in _OPTIONAL if not getattr(self, name)]
        left_out = ("text", "listed", *unused)
        fields = {name: value for name, value in vars(self).items() if name not in left_out}
        return fields | {"task": self.task.value, "game": game_to_record(self.game)}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        task, game = Job(fields["task"]), game_from_json(fields["game"])
        return cls(**{**fields, "task": task, "game": game})

    @property
    def name(self) -> str:
        """The file, or the game without its lies."""
        if str(self.game.feedback) == TABLE:
            return self.file or f"a table of {counted(self.size, 'secret')}"
        listed = f", {counted(self.codes, 'listed code')}" if self.codes else ""
        return self.file or str(self.game).partition(" with ")[0].rstrip(",") + listed

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.rows and f"rows {self.rows}", self.ending, self.rule)))

    def __str__(self) -> str:
        about = self.file or ", ".join([f"{self.name} with {self.game.liar}", *self.notes])
        return f"{self.task} on {about}, seed {self.seed}"


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_own(label: str) -> bool:
    """Whether an engine's label names a formulation of the user's."""
    return split_engine(label, CONTENDERS)[0] not in CONTENDERS


class Caps(NamedTuple):
    """For one run: seconds of CPU time once its engine is loaded, and resident megabytes."""

    seconds: float = 10
    memory: int = 2048


class Run(NamedTuple):
    instance: Instance
    engine: str
    """Its label, as in "sat:cardinality=totalizer" or "module:name"."""
    limits: Caps
    feedback: str | None = None
    """The `module:name` of the game's own feedback, which no record keeps."""

    @property
    def loads_code(self) -> bool:
        own_rule = names_function(self.instance.rule or "")
        return bool(self.feedback) or is_own(self.engine) or own_rule
