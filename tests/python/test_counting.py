import gzip
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import stonecount
from conftest import command_table, judge_text, random_boards, run


def assert_counts(counts, boards):
    black, white = (boards == 1).sum((1, 2)), (boards == -1).sum((1, 2))
    assert counts.black.tolist() == black.tolist()
    assert counts.white.tolist() == white.tolist()
    assert counts.leader.tolist() == np.select([black > white, black < white], ["Black", "White"], "Equal").tolist()


def test_every_kind_of_source(dump, boards, tmp_path):
    text = dump.read_bytes()
    np.save(tmp_path / "a.npy", np.asfortranarray(boards, ">f4"))
    np.savez_compressed(tmp_path / "a.npz", boards=boards, labels=np.arange(2000))
    mapped = np.load(tmp_path / "a.npy", mmap_mode="r")
    for source in [dump, str(dump), text, bytearray(text), memoryview(text), gzip.compress(text), boards, mapped]:
        assert_counts(stonecount.count(source), boards)
    paths = [tmp_path / "a.npy", tmp_path / "a.npz", f"file://{dump}"]
    assert_counts(stonecount.count([*paths, boards[:5]], threads=3), np.concatenate([boards] * 3 + [boards[:5]]))


@pytest.mark.parametrize("dtype", ["i1", "<i2", ">i4", "i8", "f2", "f4", ">f8"])
def test_arrays_of_any_type_and_strides(boards, dtype):
    array = boards.astype(dtype)
    for view in [array, np.asfortranarray(array), array[::-3], array.transpose(0, 2, 1), array[:, 2:9, 1:], array[:0]]:
        assert_counts(stonecount.count(view), view)


def test_arrays_are_not_copied():
    for array in [random_boards(50_000), np.asfortranarray(random_boards(50_000))]:
        stonecount.summary(array[:1])
        tracemalloc.start()
        assert stonecount.summary(array)["boards"] == 50_000
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < array.nbytes / 10


def test_planes_need_their_meaning(boards):
    planes = np.stack([boards == 0, boards == -1, boards == 1], axis=-1)
    with pytest.raises(stonecount.UsageError, match="layout"):
        stonecount.count(planes)
    assert_counts(stonecount.count(planes, planes=(2, 1), sides="colors"), boards)
    movers = stonecount.count(planes, planes=(2, 1), sides="movers")
    assert list(movers) == ["mover", "opponent", "leader"] and not hasattr(movers, "black")
    assert set(movers.leader) == {"Mover", "Opponent", "Equal"}
    white_to_move = np.concatenate([planes, np.ones_like(planes)], axis=-1)
    assert_counts(stonecount.count(white_to_move, planes=(1, 2), color_plane=(3, "white")), boards)


def test_data_frames_take_the_result_in_one_call(dump):
    counts, expected = stonecount.count(dump), command_table(dump)[["black", "white", "leader"]].to_dict("list")
    assert pd.DataFrame(counts).to_dict("list") == expected
    assert pl.DataFrame(counts).to_dict(as_series=False) == expected
    assert pickle.loads(pickle.dumps(counts)).black.tolist() == expected["black"]


def test_details_trace_each_board(dump, tmp_path):
    games = tmp_path / "games.sgf"
    games.write_text("(;PB[Ann]KM[6.5];B[aa];W[bb])(;B[cc])")
    counts = stonecount.count([games, dump], positions="all", meta=True)
    expected = command_table(games, dump, "--positions", "all").fillna(-1)
    assert pd.DataFrame(counts)[expected.columns].to_dict("list") == expected.to_dict("list")
    assert counts.black_player[:3].tolist() == ["Ann", "Ann", None] and counts.komi[0] == 6.5
    assert pl.DataFrame(counts).height == 2003


@pytest.mark.parametrize(("sides", "words"), [("colors", ["Black", "White"]), ("movers", ["Mover", "Opponent"])])
def test_leaders_are_filled_in_on_many_threads(sides, words):
    boards = np.random.default_rng(0).integers(-1, 2, (600_001, 2, 2), np.int8)
    lead = boards.sum((1, 2))
    leader = stonecount.count(boards, layout="boards", sides=sides, threads=3).leader
    assert np.array_equal(leader, np.select([lead > 0, lead < 0], words, "Equal"))


def test_errors_name_keywords_and_not_flags(boards):
    with pytest.raises(stonecount.UsageError, match=r"^color_plane= needs planes=$"):
        stonecount.count(boards, color_plane=(16, "black"))
    with pytest.raises(stonecount.UsageError, match='pass layout="openspiel"') as caught:
        stonecount.count(np.zeros((2, 17, 9, 9), np.uint8))
    assert "--" not in str(caught.value)


def test_the_summary_is_the_commands(dump):
    assert stonecount.summary(dump) == json.loads(run(dump, "--summary", "--format", "json"))


def test_errors_are_typed_and_placed(tmp_path, boards):
    text = bytearray(judge_text(boards))
    text[5 + 380 * 7 + 22] = ord("x")
    path = tmp_path / "bad.txt"
    path.write_bytes(text)
    with pytest.raises(stonecount.DataError) as caught:
        stonecount.count(path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column, error.board) == (str(path), 136, 3, 8)
    assert str(error).startswith(f"{path}:136:3: board 8: found 'x'")
    with pytest.warns(stonecount.DataWarning, match="board 8"):
        assert 8 not in stonecount.count(path, keep_going=True, details=True).case
    with pytest.raises(stonecount.DataError) as caught:
        stonecount.summary(b"(;B[aa])(;B[aa];W[zz])")
    assert (caught.value.game, caught.value.move) == (2, 2)
    with pytest.raises(FileNotFoundError) as caught:
        stonecount.count(tmp_path / "missing")
    assert caught.value.filename == str(tmp_path / "missing")


def test_wrong_arguments(boards):
    for source, options in [(5, {}), ([None], {}), (boards, {"thread": 1})]:
        with pytest.raises(TypeError):
            stonecount.count(source, **options)
    for options in [{"kernel": "mmx"}, {"threads": -1}, {"positions": "some"}]:
        with pytest.raises(stonecount.UsageError):
            stonecount.count(boards, **options)
    for array in [boards.astype(object), boards.astype("U1"), boards * 2, boards.ravel()]:
        with pytest.raises(stonecount.DataError):
            stonecount.count(array)


def test_the_gil_is_released(tmp_path, boards):
    # The call cannot end before a Python thread has written its input.
    os.mkfifo(fifo := tmp_path / "fifo")
    writer = threading.Thread(target=fifo.write_bytes, args=[judge_text(boards)])
    writer.start()
    assert_counts(stonecount.count(fifo), boards)
    writer.join()


@pytest.mark.parametrize("feed", ["true", "yes '###################'"])
def test_ctrl_c_stops_an_endless_call(feed, tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    script = f"import stonecount; stonecount.summary({str(fifo)!r})"
    # A parent that ignores SIGINT, as a background job does, would pass that on.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); " + script
    child = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE)
    with fifo.open("wb") as pipe:
        feeder = subprocess.Popen(feed, shell=True, stdout=pipe)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]
    feeder.wait(timeout=60)
