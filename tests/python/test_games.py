import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import stonecount

FIXTURES = Path(__file__).parent.parent / "fixtures"
ARCHIVE = (
    b"(;SZ[9]DT[1989-12-31]BR[9 dan]KM[550]RE[B+R];B[aa];W[bb])(;SZ[9]DT[1990]BR[5k]RE[W+0.5];B[ii];W[hh])"
    b"(;SZ[9]DT[2001-02-03]BR[5d];B[cc];B[cc])"
)


def random_games(games, seed):
    """Small boards, so that captures are common. Every fifth game may also play on stones."""
    random, records = np.random.default_rng(seed), []
    for game in range(games):
        side = int(random.choice([5, 7, 9]))
        points = random.choice(side * side, side * side - 3, replace=game % 5 == 0)
        names = [chr(97 + point % side) + chr(97 + point // side) for point in points]
        moves = [f";{'BW'[(at + game) % 2]}[{'' if at % 17 == 16 else name}]" for at, name in enumerate(names[2:])]
        records.append(f"(;SZ[{side}]AB[{names[0]}]AW[{names[1]}]{''.join(moves[: game % 90])})")
    return "".join(records).encode()


@pytest.mark.filterwarnings("ignore::stonecount.DataWarning")
def test_open_gives_every_position_of_several_files(tmp_path):
    sources = [random_games(900, 1), b"(;SZ[9])", random_games(40, 2)]
    paths = [tmp_path / f"{index}.games" for index in range(3)]
    assert [stonecount.write(path, source) for path, source in zip(paths, sources, strict=True)] == [900, 1, 40]
    assert paths[0].stat().st_size > 2 << 15
    stonecount.write(tmp_path / "all.stones", sources, positions="all")
    expected = stonecount.open(tmp_path / "all.stones", pad_to=9)[:]
    boards = pickle.loads(pickle.dumps(stonecount.open(paths, pad_to=9)))
    order = np.random.default_rng(0).permutation(len(expected))
    assert len(boards) == len(expected) and np.array_equal(boards[order], expected[order])
    for index in (0, -1, np.int64(77), np.uint8(5)):
        assert boards[index].dtype == np.int8 and np.array_equal(boards[index], expected[index])
    for index in (len(boards), -len(boards) - 1, 2**70):
        with pytest.raises(IndexError):
            boards[index]
    assert np.array_equal(stonecount.open([tmp_path / "all.stones", paths[2]], pad_to=9)[-9:], expected[-9:])


def test_open_notices_damage(tmp_path):
    whole, path = (FIXTURES / "v1.games").read_bytes(), tmp_path / "a.games"
    assert stonecount.open(FIXTURES / "v1.games")[2].tolist()[:2] == [[0, 1, 0, 0, 0], [1, 0, 0, 0, 0]]
    for damaged in (whole[:-1], whole[:30], whole + b"x", whole[:-1] + bytes([whole[-1] ^ 1])):
        path.write_bytes(damaged)
        with pytest.raises(stonecount.DataError, match=r"a\.games"):
            stonecount.open(path)


def test_games_is_a_typed_table():
    with pytest.warns(stonecount.DataWarning):
        games = stonecount.games(ARCHIVE + b"(;B[zz])")
    assert games.black_rank.tolist() == ["9d", "5k", "5d", None]
    assert games.problems.tolist() == ["", "", "two moves in a row, occupied point", "skipped"]
    assert games.date.astype(str).tolist() == ["1989-12-31", "NaT", "2001-02-03", "NaT"]
    assert games.game.dtype == np.int64
    np.testing.assert_equal(games.komi, [5.5, np.nan, np.nan, np.nan])
    np.testing.assert_equal(games.duplicate_of, [np.nan, 1, np.nan, np.nan])
    assert pd.DataFrame(games).shape == pl.DataFrame(games).shape == (4, 20)
    with pytest.raises(stonecount.UsageError, match="without their moves"):
        stonecount.games(np.zeros((2, 9, 9), np.int8))


@pytest.mark.filterwarnings("ignore::stonecount.DataWarning")
def test_write_chooses(tmp_path):
    def kept(**choice):
        written = stonecount.write(tmp_path / "a.games", ARCHIVE, **choice)
        numbers = stonecount.games(tmp_path / "a.games").game.tolist()
        assert written == len(numbers)
        return numbers

    assert kept(where="year>=1990") == [2, 3]
    assert kept(where=["year>=1990", "black_rank>=1d"]) == [3]
    assert kept(unique=True) == [1, 3]
    assert kept(sample=2, seed=1) == kept(sample=2, seed=1) and len(kept(sample=2)) == 2
    boards = tmp_path / "a.stones"
    assert stonecount.write(boards, [ARCHIVE, ARCHIVE], positions="all", unique=True, symmetries=True) == 3
    assert stonecount.write(boards, [ARCHIVE, ARCHIVE], where="case>=3") == 4
    with pytest.raises(stonecount.UsageError, match="overwrite an input"):
        stonecount.write(boards, [boards, ARCHIVE], where="move>=1")
    with pytest.raises(stonecount.UsageError, match="from no game"):
        stonecount.write(tmp_path / "b.stones", boards, where="move>=1")
    assert len(stonecount.open(boards)) == 4


def test_one_warning_is_raised_for_each_kind():
    with pytest.warns(stonecount.DataWarning) as caught:
        stonecount.games(b"(;RU[house];B[aa];W[aa])" * 10 + b"(;B[zz])" * 5)
    texts = [str(warning.message) for warning in caught]
    assert [len(text.splitlines()) for text in texts] == [4, 4, 5]
    assert "and 7 more games with unknown rules" in texts[1]
