"""`write` keeps the rules of `convert`, by whatever way a source names a file."""

import zipfile

import numpy as np
import pytest
import stonecount
from conftest import random_boards, random_games


def boards_in(path):
    return len(stonecount.count(path).leader)


@pytest.mark.parametrize("form", ["{}", "file://{}", "local://{}", "simplecache::file://{}"])
def test_an_input_is_not_replaced_by_less(tmp_path, form):
    for name in ["a.sgf", "a.gib", "a.games"]:
        (path := tmp_path / name).write_text(text := random_games(2, 9))
        with pytest.raises(stonecount.UsageError, match="overwrite an input"):
            stonecount.write(path, form.format(path))
        assert path.read_text() == text


def test_an_archive_is_not_replaced_by_its_member(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "g.zip", "w") as archive:
        archive.writestr("a.sgf", random_games(2, 9))
    for source in [f"zip://*.sgf::{path}", f"zip://a.sgf::file://{path}", path / "a.sgf"]:
        with pytest.raises(stonecount.UsageError, match="overwrite an input"):
            stonecount.write(path, source)
    assert zipfile.is_zipfile(path)


@pytest.mark.parametrize("form", ["{}", "file://{}"])
def test_an_output_in_an_input_folder_must_be_named(tmp_path, form):
    (tmp_path / "a.sgf").write_text(random_games(3, 9))
    folder, output = form.format(tmp_path), tmp_path / "all.games"
    stonecount.write(output, random_games(2, 13).encode())
    for source in [folder, [folder]]:
        with pytest.raises(stonecount.UsageError, match=r"delete it.*name it as an input"):
            stonecount.write(output, source)
    assert boards_in(output) == 2
    assert stonecount.write(output, [folder, form.format(output)]) == boards_in(output) == 5


def test_opened_boards_are_an_input_too(tmp_path):
    stonecount.write(path := tmp_path / "a.stones", random_boards(5, 9))
    opened = stonecount.open(path)
    for source, choice in [
        (opened, {"sample": 1}),
        (opened, {"where": "lead>0"}),
        (stonecount.open(path, pad_to=19), {}),
    ]:
        with pytest.raises(stonecount.UsageError, match="overwrite an input"):
            stonecount.write(path, source, **choice)
    # The second call adds to the file as the first has left it.
    assert [stonecount.write(path, [opened, random_boards(2, 9)]) for _ in range(2)] == [7, 9]


@pytest.mark.parametrize("pad_to", [None, 13])
def test_movers_stay_movers(tmp_path, pad_to):
    stonecount.write(tmp_path / "m.stones", random_boards(5, 9), sides="movers")
    opened = stonecount.open(tmp_path / "m.stones", pad_to=pad_to)
    assert list(stonecount.count(opened))[:2] == ["mover", "opponent"]
    for source in [opened, [opened]]:
        stonecount.write(tmp_path / "copy.stones", source)
        copy = stonecount.open(tmp_path / "copy.stones")
        assert copy.sides == ("mover", "opponent")
        assert np.array_equal(copy[:], opened[:])


def test_passed_errors_replace_no_file(tmp_path):
    source, path = (random_games(2, 9) + "(;SZ[9];B[zz])").encode(), tmp_path / "a.stones"
    stonecount.write(path, random_boards(5, 9))
    with pytest.warns(stonecount.DataWarning), pytest.raises(stonecount.DataError, match="not replaced"):
        stonecount.write(path, source, keep_going=True)
    assert boards_in(path) == 5
