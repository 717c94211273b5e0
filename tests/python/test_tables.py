"""Boards in tables, as pandas, Polars, PyArrow and DuckDB write them."""

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import stonecount
from conftest import random_boards, run
from pyarrow import feather


def lines(boards, symbols="O.X"):
    return ["".join(symbols[cell + 1] for cell in board.ravel()) for board in boards]


def assert_holds(path, boards, **options):
    copy = path.with_name("copy.npy")
    copy.unlink(missing_ok=True)
    stonecount.write(copy, path, **options)
    assert np.array_equal(np.load(copy), boards), path.name


def write_stream(table, path):
    with pa.ipc.new_stream(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=700)


def test_each_type_of_column_in_each_binary_format(tmp_path):
    boards = random_boards(1500, 9)
    flat = boards.reshape(-1, 81).tolist()
    columns = [
        *(pa.array(lines(boards), kind) for kind in (pa.string(), pa.large_string(), pa.binary(), pa.binary(81))),
        pa.array(lines(boards, "0#1")).dictionary_encode(),
        *(
            pa.array(flat, kind)
            for kind in (pa.list_(pa.int8()), pa.large_list(pa.int64()), pa.list_(pa.float32(), 81))
        ),
        pa.array(boards.tolist()),
    ]
    writers = [lambda table, path: pq.write_table(table, path, row_group_size=400), feather.write_feather, write_stream]
    for column in columns:
        for write in writers:
            write(pa.table({"id": range(1500), "board": column, "tags": [["a"]] * 1500}), tmp_path / "table")
            assert_holds(tmp_path / "table", boards)


def test_the_defaults_of_each_library(tmp_path):
    boards = random_boards(50)
    for values in (lines(boards), boards.reshape(50, -1).tolist()):
        frame = pd.DataFrame({"position": values, "width": 19, "height": 19.0})
        polar = pl.DataFrame({"position": values})
        writers = [
            frame.to_csv,
            frame.to_parquet,
            frame.to_feather,
            lambda path, frame=frame: frame.to_csv(path, sep="\t"),
            lambda path, frame=frame: frame.to_json(path, orient="records", lines=True),
            *(lambda path, f=frame, c=codec: f.to_parquet(path, compression=c) for codec in ("gzip", "brotli", "lz4")),
            lambda path, frame=frame: duckdb.from_df(frame).write_parquet(str(path)),
            polar.write_parquet,
            polar.write_ipc,
            polar.write_ipc_stream,
            polar.write_ndjson,
        ]
        for index, write in enumerate(writers):
            write(path := tmp_path / f"table-{index}")
            assert_holds(path, boards, column="position")
            assert len(stonecount.count(path.read_bytes(), column="position").black) == 50


def test_the_other_columns_are_used(tmp_path):
    table = {"board": ["XO....", "X....."], "width": [3, 2], "to_move": ["white", None], "komi": [7.5, 0.5]}
    pd.DataFrame(table).astype({"to_move": "category"}).to_parquet(path := tmp_path / "a.parquet")
    run("convert", path, "-o", tmp_path / "a.stones", "--index", tmp_path / "index.csv", "--meta")
    index = pd.read_csv(tmp_path / "index.csv")
    assert index.to_move.fillna("").tolist() == ["White", ""] and index.komi.tolist() == [7.5, 0.5]
    assert stonecount.open(tmp_path / "a.stones")[1].shape == (3, 2)


def test_a_table_without_boards_is_skipped_in_a_folder_and_refused_alone(tmp_path):
    pq.write_table(pa.table({"board": lines(random_boards(3))}), tmp_path / "a.parquet")
    pq.write_table(pa.table({"id": [1], "winner": ["B"]}), tmp_path / "b.parquet")
    pq.write_table(pa.table({"board": [1, 2]}), tmp_path / "c.parquet")
    assert run(tmp_path).count(b"Case") == 3
    with pytest.raises(stonecount.UsageError, match=r"it has id, winner.*column="):
        stonecount.count(tmp_path / "b.parquet")


def test_bad_values_name_their_board(tmp_path):
    for bad, cause in [
        (None, "found null"),
        ([1] * 80, "80 cells"),
        ([0, None] + [1] * 79, "cell 2"),
        ([2] * 81, "symbols"),
    ]:
        pq.write_table(pa.table({"board": [[0] * 81, bad]}), tmp_path / "a.parquet")
        with pytest.raises(stonecount.DataError, match=f"board 2.*{cause}"):
            stonecount.count(tmp_path / "a.parquet")


@pytest.mark.parametrize("write", [pq.write_table, feather.write_feather, write_stream])
def test_a_damaged_file_is_an_error_and_no_crash(tmp_path, write, capfd):
    write(pa.table({"board": random_boards(3, 5).reshape(3, -1).tolist()}), tmp_path / "a")
    sound, refused = (tmp_path / "a").read_bytes(), 0
    for at in range(len(sound)):
        try:
            stonecount.count(sound[:at] + bytes([sound[at] ^ 0x55]) + sound[at + 1 :])
        except stonecount.Error:
            refused += 1
    assert refused > 50 and capfd.readouterr().err == ""
    with pytest.raises(stonecount.DataError, match="cut off"):
        stonecount.count(sound[:-20])


def test_symbols_are_keywords(tmp_path):
    boards = random_boards(5)
    assert stonecount.write(tmp_path / "a.txt", boards, to_symbols="1,2,0") == 5
    assert_holds(tmp_path / "a.txt", boards, symbols=(1, 2, 0))
    assert np.array_equal(stonecount.count(boards % 3, symbols="1,2,0").white, (boards == -1).sum((1, 2)))
