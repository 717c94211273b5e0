"""Conditions, columns, groups, Arrow and data sets, as Python's libraries read them."""

import datetime
import io
import pickle
import subprocess
import sys
import threading

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import stonecount
from conftest import judge_text, random_boards, random_games, run

GAMES = b"(;SZ[3]KM[7.5]DT[1990-02-03]PB[Ann]RE[B+R];B[ab];W[aa];B[ba])(;SZ[3];W[cc])"
READERS = {
    "polars": lambda table: pl.DataFrame(table).to_dicts(),
    "pyarrow": lambda table: pa.table(table).to_pylist(),
    "duckdb": lambda table: pa.table(duckdb.sql('SELECT * FROM "table"')).to_pylist(),
}


@pytest.fixture
def games(tmp_path):
    stonecount.write(path := tmp_path / "a.games", random_games(300, 13).encode())
    return path


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_results_arrive_with_nulls_and_types(read):
    known = {"komi": 7.5, "year": 1990, "date": datetime.date(1990, 2, 3), "black_player": "Ann"}
    for table in (
        stonecount.games(GAMES),
        stonecount.count(GAMES, columns=list(known)),
        stonecount.scan(GAMES, columns=list(known)),
        pickle.loads(pickle.dumps(stonecount.games(GAMES))),
    ):
        first, second = ({name: row[name] for name in known} for row in read(table))
        assert (first, second) == (known, dict.fromkeys(known)) and type(first["year"]) is int
    bare = read(stonecount.count([GAMES, judge_text(random_boards(1))], meta=True))
    assert [(row["game"], row["move"], row["komi"]) for row in bare] == [(1, 3, 7.5), (2, 1, None), (None, None, None)]
    (row,) = read(stonecount.count(GAMES, columns="board,next_move", where="game=1"))
    assert row == {"board": [0, 1, 0, 1, 0, 0, 0, 0, 0], "next_move": None}
    assert read(stonecount.count(GAMES, columns="board,year", where="move>9")) == []


def test_an_unknown_komi_is_not_over_seven():
    games = stonecount.games(GAMES)
    assert pl.DataFrame(games).filter(pl.col("komi") > 7).height == 1
    assert duckdb.sql("SELECT count(*) FROM games WHERE komi > 7").fetchall() == [(1,)]


def test_results_stay_mappings_of_arrays_that_pandas_takes():
    games = stonecount.games(GAMES)
    games["mine"] = np.array([1, 2])
    for table in (games, stonecount.count(GAMES, details=True), stonecount.games(GAMES, where="move>9")):
        assert all(isinstance(values, np.ndarray) for values in table.values())
        pd.testing.assert_frame_equal(pd.DataFrame(table), pd.DataFrame(dict(table)))
    assert np.isnan(games.year[1]) and pl.DataFrame(games)["mine"].to_list() == [1, 2]
    assert "komi" in games and games.get("none") is None and {**games}.keys() == games.keys()


def test_boards_keep_their_shapes(games):
    counts = stonecount.count(games, positions=range(30, 41), columns=["move", "board"], where=["game=1", "move!=35"])
    assert list(counts) == ["move", "board"] and counts.move.tolist() == [30, 31, 32, 33, 34, 36, 37, 38, 39, 40]
    assert np.array_equal(counts.board, stonecount.open(games)[counts.move - 1])
    mixed = stonecount.count(b"(;SZ[3:2];B[ca])(;SZ[2];W[ab])", columns="board")
    assert [board.tolist() for board in mixed.board] == [[[0, 0, 1], [0, 0, 0]], [[0, 0], [-1, 0]]]
    assert pa.table(mixed)["board"].to_pylist() == [[0, 0, 1, 0, 0, 0], [0, 0, -1, 0]]


def test_every_way_gives_the_same_table(games):
    columns = "case,black,leader,to_move,next_move,white_captures,hash,board,winner,date"
    flags = [games, "--positions", "all", "--columns", columns, "--where", "lead!=1"]
    options = {"positions": "all", "columns": columns, "where": "lead!=1"}
    table = pa.ipc.open_stream(run(*flags, "--format", "arrow")).read_all()
    assert table.schema.field("board").type == pa.list_(pa.int8()) and len(table) > 10_000
    assert table.equals(pa.table(stonecount.scan(games, **options)))
    assert table.equals(pa.table(stonecount.count(games, **options)))
    games.with_name("t.parquet").write_bytes(parquet := run(*flags, "--format", "parquet"))
    for read in (
        pq.read_table(io.BytesIO(parquet)),
        pl.read_parquet(parquet),
        duckdb.read_parquet(str(games.with_name("t.parquet"))),
    ):
        assert pa.table(read).cast(table.schema).equals(table)


def test_a_scan_is_read_anew_and_passes_errors_on(tmp_path):
    text = judge_text(random_boards(100_000, 5))
    boards = stonecount.scan(text)
    for _ in range(2):
        assert duckdb.sql("SELECT count(*) FROM boards").fetchall() == [(100_000,)]
    assert pl.DataFrame(boards).height == 100_000
    assert pa.table(stonecount.scan(random_boards(3), sides="movers")).column_names[1] == "mover"
    for read in READERS.values():
        with pytest.raises(Exception, match="board 100000"):
            read(stonecount.scan(text[:-3] + b"x#\n"))
    with pytest.raises(FileNotFoundError):
        pa.table(stonecount.scan(tmp_path / "missing"))
    with pytest.raises(stonecount.UsageError, match="at character 5"):
        stonecount.scan(text, where="lead")


def test_a_scan_that_is_left_unread_ends(games):
    reader = pa.RecordBatchReader.from_stream(stonecount.scan([games] * 200, positions="all"))
    assert len(reader.read_next_batch()) < 100_000
    threads = [thread for thread in threading.enumerate() if thread.name == "stonecount.scan"]
    del reader
    for thread in threads:
        thread.join(60)
    assert threads and not any(thread.is_alive() for thread in threads)
    scan = f"stonecount.scan([{str(games)!r}] * 200, positions='all')"
    left_open = f"import stonecount; stream = {scan}.__arrow_c_stream__()"
    ended = subprocess.run([sys.executable, "-c", left_open], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")


def test_groups_and_heat_maps_are_those_of_numpy(games, tmp_path):
    counts = stonecount.count(games, positions="all", columns="move,winner,lead,board")
    boards = counts.pop("board")
    leads = pd.DataFrame(counts).groupby(["winner", "move"]).lead
    groups = stonecount.summary(games, positions="all", by=["winner", "move"])
    assert np.array_equal(groups.boards, leads.size()) and list(zip(groups.winner, groups.move, strict=True)) == list(
        leads.size().index
    )
    assert np.allclose([groups.mean_lead, groups.lead_sd], [leads.mean(), leads.std(ddof=0)])
    shares = np.stack([(boards == 1).mean(0), (boards == -1).mean(0)])
    run(games, "--positions", "all", "--heatmap", tmp_path / "h.npy")
    assert np.array_equal(stonecount.heatmap(games, positions="all"), shares)
    assert np.array_equal(np.load(tmp_path / "h.npy"), shares)


def test_a_data_set_has_the_parts_of_the_training_set(games, tmp_path):
    options = {"positions": "all", "shuffle": True, "valid_share": 0.2, "shard_rows": 9000, "seed": 3}
    for ending in ("npz", "parquet"):
        path = tmp_path / ending / f"{{part}}-{{shard}}.{ending}"
        assert stonecount.write(path, games, columns="case,game,board,next_move,year,komi", **options) == 300 * 84
    arrays, table = np.load(tmp_path / "npz/valid-00000.npz"), pq.read_table(tmp_path / "parquet/valid-00000.parquet")
    assert np.array_equal(arrays["board"], stonecount.open(games)[arrays["case"] - 1])
    assert arrays["next_move"].tolist() == [move or "" for move in table["next_move"].to_pylist()]
    assert set(arrays["year"]) == {-1} and set(arrays["komi"]) == {6.5}
    valid = stonecount.training_set(games, "valid", valid_share=0.2, seed=3, where="move=0")
    assert set(valid[:]["game"] + 1) == set(arrays["game"])
    assert stonecount.write(tmp_path / "rest.games", games, exclude=games) == 0


def test_evaluate_takes_conditions_and_columns(games):
    options = {"positions": (10, 11), "where": "game=2"}
    chosen = stonecount.evaluate(games, columns="policy,board,lead,next_move", **options)
    assert list(chosen) == ["policy", "board", "lead", "next_move"] and chosen.board.shape == (2, 13, 13)
    assert np.array_equal(chosen.lead, stonecount.evaluate(games, **options).lead)
    flags = ["--positions", "10..11", "--where", "game=2", "--columns", "policy,ownership", "--format", "parquet"]
    table = pq.read_table(io.BytesIO(run("go", "evaluate", games, *flags)))
    assert table.equals(pa.table(stonecount.evaluate(games, columns="policy,ownership", **options)))


def test_find_gives_rows_a_summary_or_the_games(tmp_path):
    games = b"(;RE[B+R];B[pd];W[qf];B[nc])(;W[dd];B[cf])(;B[jj])"
    corner = "-----\n" + ". . . . . . |\n" * 3 + ". . X . . . |\n. . . . . . |\n. . . O . . |"
    (path := tmp_path / "corner.txt").write_text(corner)
    for pattern in (corner, path, str(path)):
        found = stonecount.find(pattern, games)
        assert [found[name].tolist() for name in ("game", "move", "continuation")] == [[1, 2], [2, 2], ["O17", None]]
    assert pl.DataFrame(found)["continuation_move"].to_list() == [3, None]
    assert stonecount.find("(;B[dp];W[fq])", games, fixed_colors=True, columns="game,board").board.shape == (1, 19, 19)
    summary = stonecount.find(path, games, summary=True)
    assert summary["games"] == 2 and [(row["point"], row["wins"]) for row in summary["continuations"]] == [("A4", 1)]
    assert stonecount.find(path, games, output=tmp_path / "a.sgf", where="winner=Black") == 1
    with pytest.raises(stonecount.DataError) as caught:
        stonecount.find("X O\nX !", games)
    assert (caught.value.line, caught.value.column) == (2, 3)
    with pytest.raises(FileNotFoundError):
        stonecount.find("missing.txt", games)
