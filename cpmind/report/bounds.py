"""How many guesses a game takes, at worst or in total over all candidates."""

from __future__ import annotations

from collections.abc import Iterator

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
from cpmind.strategy.narrowing import AverageBounds, Bounds
from cpmind.support import counted
from cpmind.support.words import count_guesses

_OF_AN_AVERAGE = ("average", "depth", "candidates_only", "candidates", "mean")


def bounds_json(best: Bounds, saving: bool = False) -> dict[str, object]:
    fields = subject_json(best.status, best.game, best.board, best.candidates) | {
        "ending": best.ending,
        "static": best.static,
        "lower": best.lower,
        "upper": best.upper,
        "lower_evidence": best.lower_evidence,
        "upper_evidence": best.upper_evidence,
        "certificates": [str(path) for path in best.certificates],
        "proof_files": [str(path) for path in best.proof_files],
        "reason": best.reason,
    }
    if isinstance(best, AverageBounds):
        fields |= {name: getattr(best, name) for name in _OF_AN_AVERAGE}
        fields["worst"] = best.upper_certificate and best.upper_certificate.depth
    if best.guesses is not None:
        fields["guesses"] = best.guesses
    if saving and (note := _why_no_file(best)):
        fields["note"] = note
    return fields | effort_json(best.engine, best.seconds, best.work)


def bounds_lines(best: Bounds, saving: bool = False) -> Iterator[str]:
    yield from subject_lines(best.board, best.candidates)
    if best.status is Status.NONE:
        return
    yield Stressed(f"{_subject(best)}: {_headline(best)}", "bold")
    if best.average and best.upper == 0:
        return
    if best.status is Status.NO:
        yield "This rests on the search, and has no certificate."
    else:
        yield f"Lower bound {best.lower}: {_behind_lower(best)}."
        yield (
            "No upper bound yet."
            if best.upper is None
            else f"Upper bound {best.upper}: a certificate; the checker {_behind_upper(best)}."
        )
    if best.guesses is not None and best.static:
        yield f"Guesses: {listed(best.game, best.guesses)}"
    if best.status is Status.UNKNOWN:
        yield f"The bounds did not meet: {best.reason}."
    for path in best.certificates:
        yield f"Wrote {path}"
    if saving and (note := _why_no_file(best)):
        yield note
    yield Stressed(effort(best.engine, best.seconds, best.work), "dim")


def _subject(best: Bounds) -> str:
    title = subject_title(best.game, best.ending, best.static, best.board)
    if isinstance(best, AverageBounds):
        title += "" if best.depth is None else f", within {count_guesses(best.depth)}"
        title += ", candidates only" * best.candidates_only
    return title


def _headline(best: Bounds) -> str:
    if best.status is Status.NO:
        return "there is no strategy"
    exactly = "exactly " * (best.status is Status.OK)
    guesses = "more " * is_narrowed(best.board) + ("guess" if best.range == "1" else "guesses")
    if not best.average:
        return f"{exactly}{best.range} {guesses}"
    if best.upper == 0:
        done = "has been played" if best.ending.closing else "is known"
        return f"the secret {done}, so the total is 0"
    secrets = counted(best.candidates or 0, "secret")
    return f"the least total is {exactly}{best.range} {guesses} for {secrets}"


def _behind_upper(best: Bounds) -> str:
    if isinstance(best, AverageBounds) and best.upper_certificate is not None:
        worst = best.upper_certificate.depth
        return f"added up a strategy with a mean of {best.mean:.4f} and a worst case of {worst}"
    if best.static or best.guesses is None:
        return "accepted the strategy"
    closing = ", after which one guess plays the secret" * best.ending.closing
    return f"accepted a static list{closing}"


def _behind_lower(best: Bounds) -> str:
    if best.lower_evidence is None or best.lower is None:
        return "it needs no evidence"
    if (refutation := best.lower_certificate) is not None:
        adaptive = " adaptive guesses, which a list cannot beat" * (best.static > refutation.static)
        return f"a certificate; the checker accepted the refutation of {best.lower - 1}{adaptive}"
    if best.average:
        return "it rests on the search, and has no certificate"
    if best.lower_evidence == "drat":
        return f"{best.lower - 1} is refuted by {proof_words(best.proof_files)}"
    if best.engine == "search":
        return f"unchecked; the search refuted {best.lower - 1}, and kept no refutation"
    return f"unchecked; the solver refuted {best.lower - 1}, and --proof DIR checks that"


def _why_no_file(best: Bounds) -> str | None:
    if best.average or best.lower_evidence is None or best.lower_certificate is not None:
        return None
    why = why_no_certificate(best.engine, best.game)
    return f"No certificate was written for the lower bound: {why}."
