"""Certificates as files: a line of JSON, packed columns, a checksum. See docs/certificates.md."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from cpmind.certificate import columns, graph, header
from cpmind.certificate.build import compact
from cpmind.certificate.columns import Column, Unpacker
from cpmind.certificate.graph import check_fits, check_shape, damaged, require, spans, starts_of
from cpmind.certificate.model import (
    Argument,
    Bound,
    Certificate,
    Claim,
    ListRefutation,
    Numbers,
    Refutation,
    StaticStrategy,
    Strategy,
    TotalRefutation,
)
from cpmind.certificate.proved import shipped_facts
from cpmind.certificate.shipped import locate
from cpmind.errors import InputError
from cpmind.rules import Answer, Ending, Game
from cpmind.rules.feedback.scoring import AnswerNumbers
from cpmind.support import Budget, StrPath, check_range
from cpmind.support.files import read_bytes, write_atomically
from cpmind.support.ranges import choose

MAX_BYTES = 256_000_000
MAX_NODES = 20_000_000
MAX_EDGES = 100_000_000
# A file may not expand without bound: real evidence has about one node or edge for each byte.
FREE_ITEMS = 5_000_000
ITEMS_PER_BYTE = 50

_KINDS = {Strategy: "strategy", StaticStrategy: "static", Refutation: "refutation"}
_KINDS |= {ListRefutation: "static-refutation", TotalRefutation: "total-refutation"}
_CHECKSUM_BYTES = 4
_MASK_BITS = 16
_MOST_MASKED = 255  # answers; past that, a strategy lists those of each node


def write_certificate(certificate: Certificate, path: StrPath) -> None:
    """Write the file whole or not at all. A strategy is written in its compact form."""
    if not isinstance(certificate, Certificate):
        raise InputError(f"there is no certificate to write: got {type(certificate).__name__}")
    if isinstance(certificate.evidence, Strategy):
        check_shape(certificate)
        certificate = replace(certificate, evidence=compact(certificate.evidence))
    write_atomically(path, to_bytes(certificate))


def read_certificate(path: StrPath) -> Certificate:
    """Read a file, or the shipped certificate of that name. Raise InputError if it is damaged.

    Whether its claim is true is for `verify` to say.
    """
    return from_bytes(read_bytes(locate(path), MAX_BYTES))


def to_bytes(certificate: Certificate) -> bytes:
    """Nodes that the root does not reach are left out."""
    check_shape(certificate)
    game, evidence = certificate.game, certificate.evidence
    fields = header.claim_json(certificate) | {"evidence": _KINDS[type(evidence)], "answers": []}
    body: Iterable[Numbers]
    if isinstance(evidence, StaticStrategy):
        nodes, edges = len(evidence.guesses), 0
        numbers = {code: number for number, code in enumerate(game.guesses())}
        body = [np.array([numbers[game.playable(guess)] for guess in evidence.guesses], int)]
    elif isinstance(evidence, ListRefutation):
        nodes, edges = len(evidence.guesses), len(evidence.weights)
        sizes = [evidence.dropped, len(evidence.pairs), len(evidence.symmetries)]
        body = [np.array(sizes), *evidence.columns]
    else:
        order = columns.first_use_order(evidence.starts, _targets(evidence))
        nodes, edges = len(order), int(np.diff(evidence.starts)[order].sum())
        body = _graph_columns(evidence, order)
        fields |= {"answers": [header.stored(game, answer) for answer in evidence.answers]}
    if isinstance(evidence, Strategy) and len(evidence.finishers):
        fields |= {"finishers": len(evidence.finishers)}
    if isinstance(evidence, Refutation):
        named = None if evidence.symmetries is None else len(evidence.symmetries)
        fields |= {"symmetries": named, "bounds": list(evidence.bounds)}
        fields |= {"twins": len(evidence.twins)} if evidence.twins else {}
        body = chain(body, (np.array(it, int).ravel() for it in evidence.renamings.values()))
    if isinstance(evidence, TotalRefutation):
        body = chain(body, [evidence.totals[order]])
    data = header.encode(fields | {"nodes": nodes, "edges": edges})
    data += columns.pack(chain(header.game_columns(certificate.start), body))
    _check_size(nodes, edges, len(data))
    return data + _checksum(data)


def from_bytes(data: bytes, budget: Budget | None = None) -> Certificate:
    line, _, body = data[:-_CHECKSUM_BYTES].partition(b"\n")
    fields = header.decode(data)
    require(data.endswith(_checksum(data[:-_CHECKSUM_BYTES])), "it was cut short or changed")
    nodes, edges, depth = (header.field(fields, key, int) for key in ("nodes", "edges", "depth"))
    _check_size(nodes, edges, len(line) + 1 + len(body))
    packed = Unpacker(body, budget or Budget())
    game = header.read_game(fields, packed)
    check_fits(game)
    evidence: Argument
    match fields.get("evidence"):
        case "strategy":
            evidence = _strategy(packed, header.read_answers(fields, game), nodes, edges)
            finishers = fields.get("finishers", 0)
            check_range("the number of finishers", finishers, 0, graph.MAX_FINISHERS)
            evidence = replace(evidence, finishers=packed.column(finishers))
        case "refutation" | "total-refutation" as kind:
            evidence = _refutation(packed, header.read_answers(fields, game), nodes, edges)
            if fields["version"] > 1:
                evidence = _with_what_is_named(evidence, fields, packed, game)
            if kind != "refutation":
                evidence = TotalRefutation(**vars(evidence), totals=packed.column(nodes))
        case "static-refutation":
            dropped, *sizes = packed.column(3).tolist()
            _check_size(0, sum(sizes), len(data))
            lengths = *sizes, nodes, nodes, nodes, edges, edges
            evidence = ListRefutation(dropped, *map(packed.column, lengths))
        case "static":
            evidence = _static(packed, game, nodes)
        case _:
            raise damaged("its header names no known kind of evidence")
    packed.finish()
    ending = choose(Ending, header.field(fields, "ending", str))
    board = header.read_board(fields, game, ending)
    certificate = Certificate(game, ending, depth, evidence, board)
    check_shape(certificate)
    return certificate


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_BYTES, "little")


def _check_size(nodes: int, edges: int, file_bytes: int) -> None:
    check_range("the number of nodes", nodes, 0, MAX_NODES)
    check_range("the number of edges", edges, 0, MAX_EDGES)
    if nodes + edges > (limit := FREE_ITEMS + ITEMS_PER_BYTE * file_bytes):
        raise InputError(
            f"a certificate of {file_bytes:,} bytes has at most {limit:,} nodes and edges, "
            f"and this one has {nodes + edges:,}"
        )


def _targets(evidence: Strategy | Refutation) -> Column:
    return evidence.branch_targets if isinstance(evidence, Strategy) else evidence.reply_targets


def _graph_columns(evidence: Strategy | Refutation, order: Column) -> Iterator[Numbers]:
    degrees = np.diff(evidence.starts)[order]
    edges = spans(evidence.starts[order], degrees)
    if isinstance(evidence, Strategy):
        yield from columns.ranked(evidence.guesses[order])
        yield evidence.repeats[order].view(np.uint8)
        if len(evidence.answers) > _MOST_MASKED:
            yield from (degrees, evidence.branch_answers[edges])
        else:
            for mask in _masks(evidence.branch_answers[edges], degrees, len(evidence.answers)):
                yield from columns.ranked(mask)
    else:
        yield evidence.reasons[order]
        yield degrees
        steps = np.diff(evidence.reply_guesses[edges], prepend=0)
        yield np.where(steps < 0, -2 * steps - 1, 2 * steps)
        yield evidence.reply_answers[edges]
    renumbered = columns.inverse(order, len(evidence.starts))[_targets(evidence)[edges]]
    yield from columns.to_references(renumbered, len(order))
    if isinstance(evidence, Strategy):
        yield evidence.finishers


def _masks(answers: Numbers, degrees: Numbers, listed: int) -> NDArray[np.uint16]:
    """Bit b of `result[k, node]` says whether the node has a branch for answer 16k + b."""
    masks = np.zeros((-(-listed // _MASK_BITS), len(degrees)), np.uint16)
    nodes = np.repeat(np.arange(len(degrees), dtype=np.int32), degrees)
    np.add.at(masks, (answers // _MASK_BITS, nodes), np.uint16(1) << answers % _MASK_BITS)
    return masks


def _strategy(packed: Unpacker, answers: tuple[Answer, ...], nodes: int, edges: int) -> Strategy:
    guesses, repeats = packed.ranked(nodes), packed.column(nodes, planes=1) > 0
    if len(answers) > _MOST_MASKED:
        starts, branch_answers = starts_of(packed.column(nodes)), _listed(packed, edges, answers)
    else:
        masks = np.empty((nodes, -(-len(answers) // _MASK_BITS)), "<u2")
        for mask in masks.T:
            mask[:] = column = packed.ranked(nodes)
            require((mask == column).all(), "a number is too large")
        starts = starts_of(np.bitwise_count(masks).sum(axis=1))
        require(starts[-1] == edges, "its nodes and edges do not add up")
        bits = np.unpackbits(masks.view(np.uint8), axis=1, bitorder="little").view(np.bool_)
        branch_answers = np.broadcast_to(np.arange(bits.shape[1], dtype=np.uint8), bits.shape)[bits]
    targets = columns.from_references(packed.column(nodes), packed.column(edges))
    return Strategy(answers, guesses, repeats, starts, branch_answers, targets)


def _listed(packed: Unpacker, edges: int, answers: tuple[Answer, ...]) -> AnswerNumbers:
    column = packed.column(edges)
    require((column < len(answers)).all(), "an edge has an answer that is not listed")
    return column.astype(np.min_scalar_type(len(answers)))


def _refutation(
    packed: Unpacker, answers: tuple[Answer, ...], nodes: int, edges: int
) -> Refutation:
    reasons = packed.column(nodes, planes=1).astype(np.uint8)
    starts, steps = starts_of(packed.column(nodes)), packed.column(edges)
    guesses = np.cumsum(np.where(steps & 1, ~(steps >> 1), steps >> 1), dtype=np.int32)
    reply_answers = _listed(packed, edges, answers)
    targets = columns.from_references(packed.column(nodes), packed.column(edges))
    return Refutation(answers, reasons, starts, guesses, reply_answers, targets)


def _with_what_is_named(
    refutation: Refutation, fields: header.Fields, packed: Unpacker, game: Game
) -> Refutation:
    unnamed = fields["version"] > 2 and fields.get("symmetries", 0) is None
    symmetries = None if unnamed else _renamings(fields, "symmetries", packed, game)
    twins = _renamings(fields, "twins", packed, game)
    names = header.field({"bounds": []} | fields, "bounds", list)
    known = list(Bound) if fields["version"] > 2 else [Bound.TRIANGLE]
    require(all(name in known for name in names), "it names an unknown bound")
    return replace(refutation, symmetries=symmetries, bounds=tuple(map(Bound, names)), twins=twins)


def _renamings(
    fields: header.Fields, key: str, packed: Unpacker, game: Game
) -> tuple[tuple[int, ...], ...]:
    count, width = fields.get(key, 0), game.pegs + len(game.symbols)
    graph.check_renamings(game, key, count)  # before a small file can unpack to a large one
    return tuple(map(tuple, packed.column(count * width).reshape(count, width).tolist()))


def _static(packed: Unpacker, game: Game, length: int) -> StaticStrategy:
    check_range("the number of guesses", length, 0, graph.MAX_STATIC_GUESSES)
    codes, guesses = list(game.guesses()), packed.column(length)
    require((guesses < len(codes)).all(), "a guess is not a code of the game")
    return StaticStrategy(tuple(codes[guess] for guess in guesses.tolist()))


def shipped_strategy(game: Game, ending: Ending = Ending.CERTAIN) -> Certificate | None:
    """Return the shortest shipped strategy that serves under `ending`, in the symbols of `game`.

    It keeps its own ending and depth: give `ending` to `Cursor.start` too.
    """
    choices = []
    for (_, proved, *_), claim, depth, path in shipped_facts(game):
        if claim is Claim.AT_MOST and (taken := proved.depth_under(ending, depth, game.lies)):
            choices.append((taken, proved != ending, path))
    return replace(_read(min(choices)[-1]), game=game) if choices else None


@lru_cache(maxsize=8)
def _read(path: str) -> Certificate:
    return read_certificate(path)
