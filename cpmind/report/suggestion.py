"""The next guess, and why it is good."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cpmind.advise.rules import Rule
from cpmind.report import common
from cpmind.report.board import board_lines
from cpmind.report.common import Stressed, aligned, answer_json, on_condition, one_more_lie
from cpmind.report.solutions import no_code_at_all
from cpmind.report.words import list_lines, no_list_lines
from cpmind.rules import Answer, Game
from cpmind.status import Status
from cpmind.support import counted
from cpmind.support.words import count_guesses

if TYPE_CHECKING:
    from cpmind.advise.suggest import Suggestion


_MOST_PARTS = 24
_SEARCHABLE = (Rule.CERTIFIED, Rule.SQUARES)  # how `auto` answers where a search is within reach
_AS_THEY_ARE = (
    *("rule", "guess", "is_candidate", "guarantee", "proof", "optimal", "total", "solved"),
    *("sampled", "candidates", "candidates_with_one_more_lie"),
)
_PROOFS = {
    "certificate": "proved by a certificate",
    "playout": "proved by playing the rule against every answer",
}


def suggestion_json(answer: Suggestion) -> dict[str, object]:
    return {
        **answer_json(answer.status, answer.game, answer.assumed),
        "ending": answer.ending.value,
        "static": False,
        **{name: getattr(answer, name) for name in _AS_THEY_ARE},
        "unlisted": (answer.board and answer.board.unlisted) or None,
        "reason": answer.reason,
        "parts": [
            score_json(answer.game, it.score) | {"candidates": it.candidates, "left": it.left}
            for it in answer.parts
        ],
    }


def score_json(game: Game, score: Answer) -> dict[str, object]:
    announced = game.scoring.is_announced(score)
    return {"win": True} if announced else dict(score._asdict())


def suggestion_lines(answer: Suggestion) -> Iterator[str]:
    if (board := answer.board) is not None:
        yield from (*board_lines(board), *list_lines(board))
    if answer.status is Status.UNKNOWN:
        yield f"Unknown: {answer.reason}."
    elif answer.guess is None:
        yield _no_code(answer)
    else:
        expected = common.only_false_marks(answer.game)
        if "lies" in answer.assumed and board is not None and board.clues and not expected:
            yield _assumed_lies(answer)
        elif answer.game.lies:
            yield f"Allowing {_allowed(answer.game)} in the whole game."
        if board is not None and board.min_lies and board.min_lies_rows is None:
            rows = len(board.clues)
            yield f"--min-lies is about these rows: as you add more, give --min-lies-rows {rows}."
        yield from (*no_list_lines(answer.game), "")
        yield from _guess_lines(answer, answer.game.text(answer.guess))


def _no_code(answer: Suggestion) -> str:
    if "lies" in answer.assumed and answer.board is not None:
        return no_code_at_all(answer.board)
    return f"No code fits with {_allowed(answer.game)}. `cpmind explain` names the rows to look at."


def _allowed(game: Game) -> str:
    return f"{'at most ' if game.lies else ''}{counted(game.lies, 'wrong row')}"


def _assumed_lies(answer: Suggestion) -> str:
    lies, more = answer.game.lies, answer.candidates_with_one_more_lie
    text = f"Assuming {_allowed(answer.game)} in the whole game"
    if more is not None and answer.candidates is not None:
        text += f"; {one_more_lie(f'--lies {lies + 1}', answer.candidates, more)}"
    return f"{text}."


def _guess_lines(answer: Suggestion, guess: str) -> Iterator[str]:
    if answer.solved:
        yield Stressed(f"Solved: the secret is {guess} (ending: {answer.ending}).", "bold")
        return
    yield Stressed(f"Guess {guess}  (rule: {answer.rule})", "bold")
    among = "" if answer.candidates is None else f" of {counted(answer.candidates, 'candidate')}"
    if answer.candidates == 1 and answer.is_candidate:
        yield _if(answer, "It is the only candidate.")
        return
    if answer.is_candidate:
        yield f"It can win: it is {'one' + among if among else 'consistent with the board'}."
    elif answer.candidates is None:
        yield "It cannot win, and is played for what it tells."
    elif not answer.game.guessable:
        yield f"{common.codes_fit(answer.candidates or 0).capitalize()}."
    else:
        yield f"It cannot win: it is none{among}, and is played for what it tells."
    yield _guarantee(answer)
    yield from _how_good(answer)
    if not answer.optimal and answer.rule in _SEARCHABLE and _can_search(answer.game):
        gain = "guarantee fewer" if answer.guarantee else "prove one"
        yield f"A search may {gain}: try --rule {Rule.OPTIMAL}."
    if answer.parts:
        yield from _part_lines(answer)


def _how_good(answer: Suggestion) -> Iterator[str]:
    if answer.total is not None and answer.candidates:
        mean = f"{answer.total / answer.candidates:.4f}"
        yield _if(
            answer,
            f"On average it takes {mean} guesses, or {answer.total:,} over all the candidates.",
        )
    if answer.optimal:
        yield f"No strategy {'guarantees' if answer.total is None else 'averages'} fewer."
    elif answer.reason is not None and answer.candidates is None:
        yield f"It was chosen by codes that nearly fit: {answer.reason}."
    elif answer.reason is not None:
        yield f"It is the best guess so far, and is not proved best: {answer.reason}."


def _can_search(game: Game) -> bool:
    from cpmind.space.space import can_list  # --help loads no numpy

    return can_list(game) and not game.hard


def _guarantee(answer: Suggestion) -> str:
    if answer.guarantee is None:
        return "No guarantee: no bound on the guesses left was proved."
    notes = "; ".join(filter(None, [f"ending: {answer.ending}", _PROOFS.get(answer.proof or "")]))
    most = counted(answer.guarantee, "more guess", "es")
    return _if(answer, f"At most {most}, this one included ({notes}).")


def _if(answer: Suggestion, promise: str) -> str:
    return on_condition(promise, answer.game, answer.assumed)


def _part_lines(answer: Suggestion) -> Iterator[str]:
    parts, total = answer.parts, sum(part.candidates for part in answer.parts)
    whom = "a sample of the candidates" if answer.sampled else "the candidates"
    overlap = " that overlap" if answer.game.scoring.ways > 1 else ""
    if answer.sampled and not overlap:
        whom = f"a sample of {counted(total, 'candidate')}"
    largest = parts[0].candidates
    yield (
        f"It cuts {whom} into {counted(len(parts), 'part')}{overlap}, the largest of {largest:,}:"
    )
    lying = any(part.left != part.candidates for part in parts)
    rows = [["answer", "true for", "leaves, with lies"][: 2 + lying]]
    for part in parts[:_MOST_PARTS]:
        cells = [answer.game.scoring.text(part.score), f"{part.candidates:,}", f"{part.left:,}"]
        rows.append(cells[: 2 + lying])
    yield from (f"  {line}" for line in aligned(rows))
    if len(parts) > _MOST_PARTS:
        yield f"  and {len(parts) - _MOST_PARTS} more"


def advice(hint: Suggestion) -> list[str]:
    """Say why a guess is good."""
    if hint.guess is None:
        return ["No guess was found in time."]
    if hint.candidates == 1 and hint.is_candidate:
        return [_if(hint, "It is the only code that fits.")]
    lines = ["It could be the code." if hint.is_candidate else "It cannot win, but tells a lot."]
    lines *= hint.game.guessable
    if hint.parts and not hint.sampled and hint.game.scoring.ways > 1:  # its parts overlap
        most, codes = max(part.left for part in hint.parts), counted(hint.candidates or 0, "code")
        lines.append(f"Whatever its answer, it leaves at most {most:,} of {codes}.")
    elif hint.parts and not hint.sampled:
        lines.append(
            f"It cuts {counted(hint.candidates or 0, 'code')} into "
            f"{counted(len(hint.parts), 'part')}, the largest of {hint.parts[0].candidates:,}."
        )
    if hint.guarantee is not None:
        worst = count_guesses(hint.guarantee)
        lines.append(_if(hint, f"At worst it takes {worst}, this one included."))
    return [*lines, *_how_good(hint)]
