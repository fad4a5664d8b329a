from pathlib import Path

import pytest

from cpmind import InputError
from cpmind.support.destinations import protect_inputs
from cpmind.support.files import atomic_path, read_bytes, write_atomically
from cpmind.support.kinds import forcing


@pytest.fixture(autouse=True)
def forced():
    with forcing(True):
        yield


@pytest.fixture
def path(tmp_path):
    (tmp_path / "board.txt").write_text("old")
    return tmp_path / "board.txt"


def test_reading_stops_at_the_limit(path):
    assert read_bytes(path, 3) == b"old"
    with pytest.raises(InputError, match="limit of 2 bytes"):
        read_bytes(path, 2)


@pytest.mark.parametrize("name", ["missing.txt", "."])
def test_what_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(InputError, match=f"cannot read .*{tmp_path.name}"):
        read_bytes(tmp_path / name, 10)


def test_writing_replaces_the_file_and_leaves_no_other(path):
    write_atomically(path, "né")
    assert path.read_bytes() == "né".encode()
    assert list(path.parent.iterdir()) == [path]


def test_an_interrupted_write_keeps_the_old_file(path):
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_a_link_is_written_through(path):
    link = path.with_name("link.txt")
    link.symlink_to(path)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert path.read_text() == "new"


@pytest.mark.parametrize("name", ["missing/board.txt", "."])
def test_what_cannot_be_written_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot write"):
        write_atomically(tmp_path / name, "new")


def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    path = tmp_path / "board.txt"
    path.touch(0o600)
    write_atomically(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("linked", [False, True])
def test_a_file_that_is_named_by_its_descriptor_is_added_to(path, linked):
    with path.open("a") as log:
        name = Path(f"/dev/fd/{log.fileno()}")
        if linked:
            (name := path.with_name("link")).symlink_to(f"/dev/fd/{log.fileno()}")
        write_atomically(name, " and new")
    assert path.read_text() == "old and new"


def test_no_output_may_be_an_input_or_another_output(path):
    hard, soft, new = (path.with_name(name) for name in ("hard", "soft", "new"))
    hard.hardlink_to(path)
    soft.symlink_to(path)
    for inputs, outputs in ([path], [hard]), ([soft], [None, path]), ([], [new, f"{new}/../new"]):
        with pytest.raises(InputError, match="write to another file"):
            protect_inputs(inputs, outputs)
    protect_inputs([path, None], [new, "-", None])
