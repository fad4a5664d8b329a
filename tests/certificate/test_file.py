import json
import lzma
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cpmind import (
    Game,
    InputError,
    LimitReached,
    Score,
    read_certificate,
    verify,
    write_certificate,
)
from cpmind.certificate import columns
from cpmind.certificate.build import StrategyBuilder
from cpmind.certificate.file import from_bytes, to_bytes
from cpmind.certificate.graph import starts_of
from cpmind.certificate.model import Certificate, Refutation, StaticStrategy, Strategy
from cpmind.rules import Ending
from cpmind.support import Budget
from tests.brute import small_game
from tests.certificate.plans import best_certificate, compacted

FORMATS = Path(__file__).parent.parent / "data" / "formats"
ANSWERS = tuple(Score(n, n % 3) for n in range(16))
GOOD = to_bytes(compacted(best_certificate(small_game(2, 3, lies=1), "certain")))


def tree_number(graph, numbers):
    """Give equal trees one number, however their nodes are ordered or shared."""
    nodes = []
    for node in range(len(graph.starts) - 1):
        if isinstance(graph, Strategy):
            label = graph.guesses[node], graph.repeats[node]
            edges = graph.branch_answers, graph.branch_answers, graph.branch_targets
        else:
            label = graph.reasons[node]
            edges = graph.reply_guesses, graph.reply_answers, graph.reply_targets
        span = slice(graph.starts[node], graph.starts[node + 1])
        below = tuple((a, b, nodes[c]) for a, b, c in zip(*(e[span] for e in edges), strict=True))
        nodes.append(numbers.setdefault((label, below), len(numbers)))
    return nodes[-1]


def random_graph(kind, nodes, rng):
    degrees = rng.integers(0, 6, nodes) * (np.arange(nodes) > 0)
    starts, parents = starts_of(degrees), np.repeat(np.arange(nodes), degrees)
    targets = (rng.random(len(parents)) * parents).astype(np.int32)
    answers = np.concatenate([np.sort(rng.choice(16, n, replace=False)) for n in degrees])
    edges = answers.astype(np.uint8), targets
    if kind is Strategy:
        repeats = (degrees == 0) & (rng.random(nodes) < 0.5)
        return Strategy(ANSWERS, rng.integers(0, 2**15, nodes, np.int32), repeats, starts, *edges)
    guesses = rng.integers(0, 2**15, len(parents), np.int32)
    return Refutation(ANSWERS, rng.integers(0, 5, nodes, np.uint8), starts, guesses, *edges)


@given(st.sampled_from([Strategy, Refutation]), st.integers(1, 400), st.integers(0, 2**32))
def test_any_graph_comes_back(kind, nodes, seed):
    graph = random_graph(kind, nodes, np.random.default_rng(seed))
    game = small_game(5, 8, lies=3)
    read = from_bytes(to_bytes(Certificate(game, Ending.HIT, 12, graph)))
    assert (read.game, read.ending, read.depth) == (game, "hit", 12)
    assert read.evidence.answers == ANSWERS
    numbers = {}
    assert tree_number(read.evidence, numbers) == tree_number(graph, numbers)


@given(st.lists(st.integers(0, 2**28 - 1)))
def test_any_column_comes_back(numbers):
    packed = columns.Unpacker(columns.pack([np.array(numbers, int)]), Budget())
    assert packed.column(len(numbers)).tolist() == numbers
    packed.finish()


@pytest.mark.parametrize("guesses", [(), (("é", "🔴"), ("é", "é"), ("é", "🔴"))])
def test_a_static_list_comes_back(guesses, tmp_path):
    game = Game(pegs=2, symbols="é🔴", feedback="black")
    write_certificate(
        Certificate(game, Ending.IDENTIFY, 3, StaticStrategy(guesses)), tmp_path / "a"
    )
    read = read_certificate(tmp_path / "a")
    assert (read.game, read.evidence) == (game, StaticStrategy(guesses))


def test_a_game_of_one_code_has_no_node():
    empty = Certificate(small_game(2, 1), Ending.CERTAIN, 1, StrategyBuilder(()).build())
    assert verify(from_bytes(to_bytes(empty))).worst == 1


@pytest.mark.parametrize(
    ("kind", "claim", "depth"),
    [
        ("strategy", "at-most", 6),
        ("finishers", "at-most", 6),
        ("static", "at-most", 6),
        ("refutation", "more-than", 5),
    ],
)
def test_format_1_still_opens(kind, claim, depth):
    verdict = verify(FORMATS / f"certificate-1-{kind}.cert")
    assert (verdict.valid, verdict.claim, verdict.depth) == (True, claim, depth)


def test_every_cut_and_every_changed_byte_is_refused():
    for at in range(len(GOOD)):
        for damaged in (GOOD[:at], GOOD[:at] + bytes([GOOD[at] ^ 1]) + GOOD[at + 1 :]):
            with pytest.raises(InputError):
                from_bytes(damaged)
    with pytest.raises(InputError, match="cut short or changed"):
        from_bytes(GOOD + b"\n")


def resealed(body=None, **changes):
    """Return GOOD with other contents, and a checksum that fits them."""
    line, _, packed = GOOD[:-4].partition(b"\n")
    data = json.dumps(json.loads(line) | changes).encode() + b"\n" + (body or packed)
    return data + zlib.crc32(data).to_bytes(4, "little")


def game_with(**changes):
    return json.loads(GOOD.partition(b"\n")[0])["game"] | changes


def packed(*lists):
    return columns.pack(map(np.array, lists))


NODES = [1], [0], [0, 0], [0, 0], [1], [1], [0, 0]  # two, each with a branch
EMPTY = {"finishers": 0, "nodes": 0, "edges": 0}
LOOP = {"finishers": 0, "nodes": 2, "edges": 2, "answers": [[0, 0]]}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x80\x04cos\nsystem\n", "no cpmind certificate"),
        (b'{"format": "cpmind-certificate", "game": ' + b"[" * 90_000, "header cannot be read"),
        (resealed(version=4), "format 4, and this cpmind reads up to 3"),
        (resealed(version="1"), "no valid version"),
        (resealed(evidence=["strategy"]), "no known kind"),
        (resealed(ending="soon"), "ending must be one of"),
        (resealed(depth=-1), "the depth must be"),
        (resealed(depth=6.5), "no valid depth"),
        (resealed(answers=[[0]]), "no valid answers"),
        (resealed(answers=[[0, {}]]), "each half of an answer"),
        (resealed(answers=[[0, 0]] * 5), "an answer twice"),
        (resealed(game=game_with(pegs=100)), "at most 65,536 codes"),
        (resealed(game=game_with(symbols=["1"])), "not a code of the game"),
        (resealed(game=game_with(lies=None)), "no valid lies"),
        (resealed(game=game_with(symbols=[1, None, []])), "no valid symbols"),
        (resealed(finishers=10**6), "the number of finishers"),
        (resealed(finishers=[]), "the number of finishers"),
        (resealed(finishers=99), "shorter than its header says"),
        (resealed(nodes=10**12), "the number of nodes"),
        (resealed(edges=10**8), "nodes and edges, and this one has 100,000"),
        (resealed(nodes=1000), "damaged"),
        (resealed(b"not xz at all"), "cannot be decompressed"),
        (resealed(lzma.compress(bytes(10**6), preset=0), **EMPTY), "do not end where"),
        (resealed(lzma.compress(b"\xff" * 99), nodes=1), "too large"),
        (resealed(packed(*NODES, [0, 1], [1, 0]), **LOOP), "cycle"),
        (resealed(packed(*NODES, [0, 0], [5, 0]), **LOOP), "out of the graph"),
        (resealed(packed([3], [0, 1, 2]), **LOOP), "more values than entries"),
        (resealed(packed([1], [0], [0, 1]), **LOOP), "an entry with no value"),
        (resealed(packed(*NODES[:5], [2**16 + 1], [0, 0]), **LOOP), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_crafted_file_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        from_bytes(data)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 200) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=4,
)
HEADER = json.loads(GOOD.partition(b"\n")[0])


@given(st.sampled_from([*HEADER][1:]), st.sampled_from([*HEADER["game"]]), st.booleans(), JSON)
def test_a_changed_header_never_crashes(key, rule, in_game, value):
    changes = {"game": game_with(**{rule: value})} if in_game else {key: value}
    try:
        verdict = verify(from_bytes(resealed(**changes)))
    except InputError:
        return
    assert verdict.worst <= verdict.depth if verdict.valid else verdict.reason


def test_reading_stops_at_the_time_limit():
    with pytest.raises(LimitReached):
        from_bytes(GOOD, Budget.of(0))


@given(st.data())
def test_changed_columns_never_crash(data):
    body = bytearray(lzma.decompress(GOOD[:-4].partition(b"\n")[2]))
    body[data.draw(st.integers(0, len(body) - 1))] = data.draw(st.integers(0, 255))
    try:
        verdict = verify(from_bytes(resealed(lzma.compress(body, preset=0))))
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert verdict.worst == 6 if verdict.valid else verdict.reason


def test_a_refused_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.cert"
    path.write_bytes(GOOD)
    for bad in (None, replace(from_bytes(GOOD), depth=-1)):
        with pytest.raises(InputError):
            write_certificate(bad, path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [GOOD]
