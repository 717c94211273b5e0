import multiprocessing
import operator
import pickle
import re
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow.parquet as pq
import pytest
import stonecount
from conftest import command_table, judge_text, random_boards, run


@pytest.fixture
def packed(tmp_path, boards):
    assert stonecount.write(tmp_path / "a.stones", boards) == len(boards)
    return stonecount.open(tmp_path / "a.stones")


def test_write_gives_the_commands_bytes(packed, dump, boards, tmp_path):
    expected = run("convert", dump, "--to", "stones")
    assert Path(packed.path).read_bytes() == expected
    for source in [dump, list(boards), (boards[at : at + 300] for at in range(0, 2000, 300)), packed]:
        stonecount.write(tmp_path / "b", source)
        assert (tmp_path / "b").read_bytes() == expected
    stonecount.write(tmp_path / "b.txt", boards)
    assert (tmp_path / "b.txt").read_bytes() == judge_text(boards)
    stonecount.write(tmp_path / "b.npy", boards, sides="movers")
    assert np.array_equal(np.load(tmp_path / "b.npy"), boards) and "mover" in stonecount.count(tmp_path / "b.npy")


def test_a_failed_write_leaves_the_old_file(packed, boards):
    with pytest.raises(stonecount.DataError):
        stonecount.write(packed.path, [boards, boards * 2])
    assert len(stonecount.open(packed.path)) == len(boards)


def test_indexing_is_numpys(packed, boards):
    picks = np.random.default_rng(1).integers(-2000, 2000, (4, 50))
    keys = [0, -1, np.int64(7), slice(None), slice(1990, 5000), slice(None, None, -7), slice(5, 5), [], [3, 3]]
    for key in [*keys, picks, picks.astype(np.int16).T, boards[:, 0, 0] > 0]:
        assert packed[key].dtype == np.int8 and np.array_equal(packed[key], boards[key])
    assert len(packed) == 2000 and packed.sides == ("black", "white") and packed[0].flags.writeable
    for key in [2000, -2001, [0, 2000], 1.5, np.array([2**63], np.uint64), [True]]:
        with pytest.raises(IndexError):
            packed[key]


def test_mixed_sizes_need_padding(tmp_path):
    small, large = random_boards(1, 9)[0, :5], random_boards(1)[0]
    stonecount.write(tmp_path / "a", [small, large])
    assert np.array_equal(stonecount.open(tmp_path / "a")[0], small)
    with pytest.raises(stonecount.UsageError, match="pad_to"):
        stonecount.open(tmp_path / "a")[:]
    padded = pickle.loads(pickle.dumps(stonecount.open(tmp_path / "a", pad_to=19)))
    assert np.array_equal(padded[:], [np.pad(small, [(0, 14), (0, 10)]), large])


def test_damage_is_found_in_the_block_that_has_it(packed, boards, dump):
    content = bytearray(Path(packed.path).read_bytes())
    content[20_000] ^= 1
    Path(packed.path).write_bytes(content)
    damaged = stonecount.open(packed.path)
    assert np.array_equal(damaged[500], boards[500])
    with pytest.raises(stonecount.DataError, match="block 2"):
        damaged[200]
    with pytest.raises(stonecount.DataError, match="convert"):
        stonecount.open(dump)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_can_use_it(packed, boards, method):
    with multiprocessing.get_context(method).Pool(2) as pool:
        batches = pool.starmap(operator.getitem, [(packed, [5, 1999]), (packed, slice(300))])
    assert np.array_equal(np.concatenate(batches), boards[[5, 1999, *range(300)]])


def test_the_reader_in_the_docs_reads_packed_files(tmp_path):
    boards = [*random_boards(400), *random_boards(300, 9)[:, :5]]
    game = b"(;SZ[9]KM[-2.5];B[aa];W[bb];B[cc])(;SZ[9];W[aa])"
    stonecount.write(tmp_path / "a.stones", [*boards, game], positions="all")
    page = (Path(__file__).parents[2] / "docs/stones.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names := {})
    found = list(names["read_stones"](tmp_path / "a.stones"))
    assert len(found) == 704 and all(map(np.array_equal, found, boards))
    turns = [turn for _, *turn in names["read_stones"](tmp_path / "a.stones", turns=True)]
    assert turns == [[None, None]] * 700 + [["White", -2.5], ["Black", -2.5], ["White", -2.5], ["Black", None]]


def test_parquet_of_many_row_groups_is_read_by_each_library(tmp_path):
    stonecount.write(path := tmp_path / "a.stones", random_boards(1_100_000, 5))
    run(path, "-o", table := tmp_path / "a.parquet")
    counts = stonecount.count(path)
    assert pq.ParquetFile(table).num_row_groups > 1
    for read in (pq.read_table(table), pl.read_parquet(table), duckdb.read_parquet(str(table)).fetchnumpy()):
        assert all(np.array_equal(read[name], counts[name]) for name in ("black", "white"))
        assert np.array_equal(read["case"], np.arange(1, 1_100_001))
    # A filter uses the statistics to skip row groups.
    query = "select count(*) from read_parquet(?) where leader = 'Equal' and black > 9 and game is null"
    expected = np.sum((counts.leader == "Equal") & (counts.black > 9))
    assert duckdb.execute(query, [str(table)]).fetchall() == [(expected,)]


def test_parquet_reads_back_as_the_csv(tmp_path, dump):
    (games := tmp_path / "games.sgf").write_text("(;PB[=柯洁]KM[6.5];B[aa];W[bb])(;B[cc])" * 20_000)
    run(games, dump, "--positions", "all", "--meta", "-o", table := tmp_path / "a.parquet")
    expected = command_table(games, dump, "--positions", "all")
    assert pq.read_table(table).select(expected.columns).to_pydict() == expected.to_dict("list")
    query = "select black_player, komi, count(*) from read_parquet(?) group by all order by 3 desc"
    assert duckdb.execute(query, [str(table)]).fetchall() == [("=柯洁", 6.5, 40_000), (None, None, 22_000)]
    (empty := tmp_path / "empty.txt").write_text("0\n")
    run(empty, "-o", table)
    assert pq.read_table(table).shape == (0, 7)
