"""Whether so many guesses always suffice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cpmind.report.common import Stressed
from cpmind.report.subject import (
    effort,
    effort_json,
    is_narrowed,
    listed,
    proof_words,
    subject_json,
    subject_lines,
    subject_title,
    why_no_certificate,
)
from cpmind.status import Status
from cpmind.support.words import count_guesses

if TYPE_CHECKING:
    from cpmind.strategy.exists import Existence


def existence_json(answer: Existence, path: str | None = None) -> dict[str, object]:
    fields = subject_json(answer.status, answer.game, answer.board, answer.candidates) | {
        "ending": answer.ending,
        "static": answer.static,
        "depth": answer.depth,
        "evidence": answer.evidence,
        "worst": answer.worst,
        "reason": answer.reason,
        "certificate": None if answer.certificate is None else path,
        "proof_files": [str(file) for file in answer.proof_files],
    }
    lists = {"guesses": answer.guesses, "confused": answer.confused}
    fields |= {name: codes for name, codes in lists.items() if codes is not None}
    if path is not None and answer.certificate is None:
        fields["note"] = _why_no_file(answer, path)
    return fields | effort_json(answer.engine, answer.seconds, answer.work)


def existence_lines(answer: Existence, path: str | None = None) -> Iterator[str]:
    yield from subject_lines(answer.board, answer.candidates)
    if answer.status is Status.NONE:
        return
    yield Stressed(f"{answer.status}: {_verdict(answer)}", "bold")
    if answer.guesses is not None:
        yield f"Guesses: {listed(answer.game, answer.guesses)}"
    if answer.reason is not None:
        yield f"Reason: {answer.reason}."
    if answer.evidence is not None:
        yield f"Evidence: {_evidence(answer)}."
    if path is not None:
        yield _why_no_file(answer, path) if answer.certificate is None else f"Wrote {path}."
    if answer.work:
        yield Stressed(effort(answer.engine, answer.seconds, answer.work), "dim")


def _verdict(answer: Existence) -> str:
    subject = subject_title(answer.game, answer.ending, answer.static, answer.board)
    guesses, s = count_guesses(answer.depth), "s" if answer.depth == 1 else ""
    if is_narrowed(answer.board):
        guesses = guesses.replace(" ", " more ")
    if answer.confused is not None:
        return f"this list does not always suffice for {subject}"
    if answer.status is Status.UNKNOWN:
        return f"{guesses} may or may not suffice for {subject}"
    if answer.status is Status.YES:
        return f"{guesses} always suffice{s} for {subject}"
    return f"{guesses} {'does' if s else 'do'} not always suffice for {subject}"


def _evidence(answer: Existence) -> str:
    if answer.status is Status.YES:
        shorter = "" if answer.worst == answer.depth else f"; it takes {answer.worst} at worst"
        return f"a certificate: the checker accepted the strategy{shorter}"
    if answer.certificate is not None:
        return "a certificate: the checker accepted the refutation"
    if answer.evidence == "drat":
        return proof_words(answer.proof_files)
    if answer.engine == "search":
        return f"unchecked, as {why_no_certificate(answer.engine, answer.game)}"
    return "unchecked, the solver's word alone; --proof DIR checks it"


def _why_no_file(answer: Existence, path: str) -> str:
    if answer.status in (Status.UNKNOWN, Status.NONE):
        why = "there is no answer to certify"
    elif answer.confused is not None:
        why = "the list is no strategy"
    else:
        why = why_no_certificate(answer.engine, answer.game)
        why += "; --engine search has one" * (answer.engine == "sat")
    return f"No file was written to {path}: {why}."
