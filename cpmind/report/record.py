"""The record of games: each kind with its wins, and the games that are unfinished."""

from collections.abc import Iterator

from cpmind.play.record import KindOfGame, Record, Unfinished
from cpmind.report.common import Stressed
from cpmind.report.words import word_game_name
from cpmind.rules.game import game_to_json
from cpmind.support import counted

BAR_WIDTH = 30
ID_SHOWN = 6  # characters
_WHO = {"break": "You break", "keep": "cpmind breaks", "assist": "cpmind helps you break"}


def record_json(record: Record) -> dict[str, object]:
    kinds = [_json(it) | {"wins": it.wins, "mean": it.mean} for it in record.tallies()]
    left = {"unfinished": list(map(_json, games))} if (games := record.unfinished()) else {}
    return {"status": "ok", "record": str(record.path), "kinds": kinds, **left}


def record_lines(record: Record) -> Iterator[str]:
    tallies, unfinished = record.tallies(), record.unfinished()
    for tally in tallies:
        yield from _kind_lines(tally)
    if unfinished:
        yield from _unfinished_lines(unfinished)
    nothing = f"No game yet in {record.path}: try `cpmind play`."
    yield f"Record: {record.path}" if tallies else nothing


def _json(facts: KindOfGame | Unfinished) -> dict[str, object]:
    return vars(facts) | {"game": game_to_json(facts.game, brief=True)}


def _what(facts: KindOfGame | Unfinished) -> str:
    return f"{_WHO.get(facts.role, facts.role)} {word_game_name(facts.game) or facts.game}"


def _unfinished_lines(games: list[Unfinished]) -> Iterator[str]:
    yield Stressed("Unfinished; `cpmind play --resume ID` goes on with one", "bold")
    for it in games:
        what = f"{_what(it)}, {counted(it.guesses, 'row')}"
        what += it.last and f", up to {it.last}"
        yield f"  {it.id[:ID_SHOWN]}  {it.played[:16].replace('T', ' ')} UTC  {what}"
    yield ""


def _kind_lines(tally: KindOfGame) -> Iterator[str]:
    how = "codemaker" if tally.role == "break" else "rule"
    yield Stressed(f"{_what(tally)} ({how}: {tally.opponent}, ending: {tally.ending})", "bold")
    facts = [counted(tally.games, "game"), f"{tally.wins:,} won"]
    facts += [f"{tally.unfinished:,} unfinished"] if tally.unfinished else []
    facts += [f"{tally.helped:,} with a hint or an undo"] if tally.helped else []
    facts += [f"{tally.mended:,} not counted, as a score was mended"] if tally.mended else []
    facts += [] if tally.mean is None else [f"{tally.mean:.2f} guesses a win"]
    yield f"  {', '.join(facts)}"
    for guesses, wins in tally.spread.items():
        bar = "#" * min(wins, -(-wins * BAR_WIDTH // max(tally.spread.values())))
        yield f"  {guesses:>3} {bar} {wins:,}"
    yield ""
