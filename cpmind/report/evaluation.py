"""How a rule did against every secret."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from cpmind.advise.rules import WORST
from cpmind.report.common import Stressed, aligned, answer_json
from cpmind.report.words import word_game_name
from cpmind.status import Status
from cpmind.support import counted

if TYPE_CHECKING:
    from cpmind.play.evaluate import Evaluation


BAR_WIDTH = 40
_FIGURES = ("games", "total", "mean", "worst", "histogram", "standard_error")
_KEYS = ("rule", "codemaker", "first", *_FIGURES, "optimal", "reason")
_AGAINST = {
    "honest": "an honest codemaker",
    "random": "a codemaker who lies at random",
    "adaptive": "the adaptive codemaker",
    WORST: "the worst lies",
}


def evaluation_json(answer: Evaluation) -> dict[str, object]:
    facts = {"ending": answer.ending.value, "static": False}
    facts |= {key: getattr(answer, key) for key in _KEYS}
    return answer_json(answer.status, answer.game) | facts


def comparison_status(answers: Sequence[Evaluation]) -> Status:
    return Status.OK if all(it.status is Status.OK for it in answers) else Status.UNKNOWN


def comparison_json(answers: Sequence[Evaluation]) -> dict[str, object]:
    results = list(map(evaluation_json, answers))
    return answer_json(comparison_status(answers), answers[0].game) | {"results": results}


def evaluation_title(answers: Sequence[Evaluation]) -> str:
    game, ending, codemaker = answers[0].game, answers[0].ending, answers[0].codemaker
    name, _, rate = codemaker.partition(":")
    against = f", against {_AGAINST[name]}" + (rate and f", with chance {float(rate):g}")
    rule = f": rule {answers[0].rule}" if len(answers) == 1 else ""
    title = f"{word_game_name(game) or game}, ending {ending}{rule}"
    return title + against if game.liar.has_choices else title


def evaluation_summary(answer: Evaluation) -> str:
    return f"Total {answer.total}, mean {_mean(answer)}, worst {answer.worst}, {_over(answer)}"


def _mean(answer: Evaluation) -> str:
    error = answer.standard_error
    return f"{answer.mean:.4f}" + ("" if error is None else f" ± {error:.4f}")


def _over(answer: Evaluation) -> str:
    whole = answer.games == answer.game.size
    return f"over {'all' if whole else 'a sample of'} {counted(answer.games, 'secret')}"


def _least(answer: Evaluation) -> str:
    lying = f" against {_AGAINST[WORST]}" if answer.game.liar.has_choices else ""
    if answer.optimal:
        return f"No strategy with these options has a lower worst case{lying}."
    return f"The rule {answer.rule} is not proved best: {answer.reason}."


def comparison_lines(answers: Sequence[Evaluation]) -> Iterator[str]:
    """One row for each rule, which ends with how many secrets took each number of guesses."""
    done = [answer for answer in answers if answer.first is not None]
    yield evaluation_title(answers) + (f", {_over(done[0])}" if done else "")
    lengths = sorted({length for answer in done for length in answer.histogram})
    table = [["rule", "first", "total", "mean", "worst", *(f"in {n}" for n in lengths)]]
    for it in done:
        figures = [it.total, _mean(it), it.worst, *(it.histogram.get(n, 0) for n in lengths)]
        table.append([it.rule, it.game.text(it.first or ()), *map(str, figures)])
    yield from aligned(table) if done else ()
    for answer in answers:
        if answer.first is None:
            yield f"Unknown for {answer.rule}: {answer.reason}."
        elif answer.optimal is False:
            yield _least(answer)


def evaluation_lines(answer: Evaluation) -> Iterator[str]:
    yield evaluation_title([answer])
    if answer.first is None:
        yield f"Unknown: {answer.reason}."
        return
    yield f"First guess {answer.game.text(answer.first)}"
    yield Stressed(evaluation_summary(answer), "bold")
    if answer.optimal is not None:
        yield _least(answer)
    most, counts = max(answer.histogram.values()), answer.histogram.items()
    table = [[f"{guesses:>7}", f"{games:,}"] for guesses, games in counts]
    heading, *rows = aligned([["guesses", "secrets"], *table])
    yield heading
    for row, (_, games) in zip(rows, counts, strict=True):
        yield f"{row}  {'#' * max(1, round(BAR_WIDTH * games / most))}"
