import math

import pytest

from cpmind.bench import plots, summary
from tests.bench.records import record


def test_a_timeout_stays_in_the_median():
    assert summary.median_seconds(record("sat", time) for time in (1, 3, "timeout")) == 3
    assert summary.median_seconds(record("sat", time) for time in (1, "memory")) == math.inf


def test_only_answers_to_one_instance_can_disagree():
    agreeing = [record("sat", 1), record("enum", 1), record("cpsat", "timeout")]
    assert summary.faults([*agreeing, record("sat", 1, seed=1, answer="none")]) == []
    (fault,) = summary.faults([*agreeing, record("auto", 1, answer="none")])
    assert "sat says 1 codes" in fault
    assert "auto says none" in fault


def test_a_failed_run_is_a_fault():
    (fault,) = summary.faults([record("sat", "failed", reason="it crashed")])
    assert "it crashed" in fault


@pytest.mark.parametrize(
    ("auto", "best", "score"),
    [
        (4, 2, (1, 1, 1, 0)),
        (4.1, 2, (1, 0, 1, 0)),
        (0.2, 0.01, (1, 1, 0, 0)),
        (0.3, 0.01, (1, 0, 0, 0)),
        ("timeout", 9, (1, 0, 1, 0)),
        (9, "timeout", (1, 1, 1, 0)),
        ("timeout", "timeout", (0, 0, 0, 1)),
    ],
)
def test_auto_is_held_to_the_best_other_engine(auto, best, score):
    runs = [record("auto", auto), record("sat", best), record("enum", "timeout")]
    assert summary.auto_score([*runs, record("sat", 1, seed=1)]) == score


def race(*times):
    return [
        record(engine, seconds, pegs=pegs)
        for pegs, pair in enumerate(times, 1)
        for engine, seconds in zip(("enum", "sat"), pair, strict=True)
    ]


@pytest.mark.parametrize(
    ("times", "power"),
    [
        ([(0.1, 1), (10, 1)], 1.5),
        ([(0.1, 1), ("timeout", 1), ("refused", "timeout")], 1.5),
        ([(0.1, 1), (2, 1), (0.5, 1), (2, 1)], 3.5),
        ([(0.1, 1), (2, 1), (0.5, 1)], None),
        ([(2, 1), (3, 1)], None),
    ],
)
def test_the_crossover_is_the_last_one(times, power):
    assert summary.crossover(race(*times)) == pytest.approx(power)


def lines(figure):
    return {line.get_label(): line for line in figure.axes[0].lines}


def test_the_size_plot_marks_the_crossover_and_the_timeouts():
    drawn = lines(plots.against_size(race((0.1, 1), ("timeout", 1))))
    assert drawn["crossover"].get_xdata()[0] == pytest.approx(1.5)
    assert list(drawn["enum"].get_ydata()) == pytest.approx([0.1, 10])
    assert "no answer" in drawn


def test_a_refusal_is_not_drawn_and_makes_no_crossover():
    drawn = lines(plots.against_size(race((0.1, 1), ("refused", 1))))
    assert drawn.keys() == {"enum", "sat"}
    assert list(drawn["enum"].get_ydata()) == pytest.approx([0.1])


def test_the_lies_plot_keeps_to_one_game():
    runs = [record("sat", 1 + lies, lies=lies) for lies in (2, 0, 1)] + [record("sat", 9, pegs=5)]
    assert lines(plots.against_lies(runs))["sat"].get_xydata().tolist() == [[0, 1], [1, 2], [2, 3]]


def test_the_cactus_sorts_what_was_solved():
    runs = [record("sat", time, seed=seed) for seed, time in enumerate((3, "timeout", 1))]
    assert lines(plots.cactus(runs))["sat: 2 of 3"].get_xydata().tolist() == [[1, 1], [2, 3]]


def test_a_plot_with_no_spread_is_not_written(tmp_path):
    written = plots.write_plots([record("sat", 1)], tmp_path)
    assert {*tmp_path.iterdir()} == {*written}
    assert {path.name: path.read_bytes()[:4] for path in written} == {
        "bench-cactus.png": b"\x89PNG",
        "bench-cactus.pdf": b"%PDF",
        "bench-cactus.svg": b"<?xm",
    }


def test_every_number_of_lies_has_a_panel_and_every_engine_one_look():
    engines = ["enum", *(f"sat:phase={number}" for number in range(12))]
    runs = [
        record(engine, 1, pegs=pegs, lies=lies)
        for lies in (3, 0, 1)
        for pegs in (4, 5)
        for engine in engines[lies:]
    ]
    panels = plots.against_size(runs).axes
    assert [it.get_title().split("\n")[1] for it in panels] == ["no lies", "1 lie", "3 lies"]
    looks = {
        (it.get_label(), it.get_color(), it.get_marker()) for one in panels for it in one.lines
    }
    assert len(looks) == len({look[1:] for look in looks}) == len(engines)
    assert len({it.get_color() for it in plots.cactus(runs[:7]).axes[0].lines}) == 7
    assert [list(it.get_xticks()) for it in plots.against_lies(runs).axes] == [[0, 1, 3]] * 2
