"""Dask and Ray give what the command gives. The tests marked `cluster` run in .ci/full."""

import gzip
import json
import os
import signal
import threading

import numpy as np
import pyarrow as pa
import pytest
import stonecount
from conftest import command_table, judge_text, random_boards, run

SPLIT = 60_000


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "data"
    (folder / "c").mkdir(parents=True)
    (folder / "a.txt").write_bytes(judge_text(random_boards(1000, seed=1)))
    (folder / "b.txt.gz").write_bytes(gzip.compress(judge_text(random_boards(300, 9))))
    (folder / "c/games.sgf").write_text("(;PB[Ann];B[aa];W[bb])(;W[cc])")
    (folder / "c/README").write_text("words")
    (folder / "c.txt").write_bytes(judge_text(random_boards(500, seed=2)).replace(b"\n", b" \r\n", 999))
    stonecount.write(folder / "d.stones", random_boards(3000, seed=3))
    return folder


def rows(engine, *args, **options):
    table = engine.read(*args, split_bytes=SPLIT, **options)
    frame = table.compute() if hasattr(table, "compute") else table.to_pandas()
    return as_lists(frame)


def as_lists(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def assert_like_command(engine, folder):
    assert rows(engine, folder) == as_lists(command_table(folder))
    paths = [folder / "c", folder / "d.stones"]
    assert rows(engine, paths, positions="all", meta=True) == as_lists(
        command_table(*paths, "--positions", "all", "--meta")
    )
    assert engine.summary(folder, split_bytes=SPLIT) == json.loads(run(folder, "--summary", "--format", "json"))
    assert engine.summary(f"{folder}/*.txt") == stonecount.summary([folder / "a.txt", folder / "c.txt"])
    choice = {"positions": "all", "where": "lead>3 or next_move~B or case=9"}
    columns = {"columns": "hash,next_move,black_captures,case"}
    assert (
        rows(engine, folder, **choice, **columns) == pa.table(stonecount.scan(folder, **choice, **columns)).to_pydict()
    )
    groups = engine.summary(folder, split_bytes=SPLIT, by="width,leader", **choice)
    assert pa.table(groups).equals(pa.table(stonecount.summary(folder, by="width,leader", **choice)))
    shares = engine.heatmap(folder, split_bytes=SPLIT, where="size=19")
    assert np.array_equal(shares, stonecount.heatmap(folder, where="size=19"))


def assert_finds_damage(engine, folder):
    text = (folder / "a.txt").read_bytes()
    (folder / "a.txt").write_bytes(text[:200_005] + b"x" + text[200_006:])
    with pytest.raises(stonecount.DataError) as caught:
        engine.summary(folder, split_bytes=SPLIT)
    assert (caught.value.line, caught.value.board) == (10_002, 527)
    (folder / "a.txt").write_bytes(text[:-380])
    with pytest.raises(stonecount.DataError, match="expected 1000"):
        engine.read(folder, split_bytes=SPLIT)


def assert_evaluates_like_command(engine, folder, network):
    (folder / "small.txt").write_bytes(judge_text(random_boards(90, 7)))
    paths, options = [folder / "c", folder / "small.txt"], {"network": network, "to_move": "white", "komi": 7}
    table = engine.evaluate(paths, split_bytes=2000, ownership=True, pad_to=19, **options)
    frame = table.compute() if hasattr(table, "compute") else table.to_pandas()
    ownership = np.stack(list(frame.pop("ownership"))).reshape(-1, 19, 19)
    flags = ["--network", network, "--to-move", "white", "--komi", 7]
    assert as_lists(frame) == as_lists(command_table("go", "evaluate", *paths, *flags))
    assert np.array_equal(ownership, stonecount.evaluate(paths, ownership=True, pad_to=19, **options).ownership)


def test_dask_evaluates(folder, network):
    assert_evaluates_like_command(stonecount.dask, folder, network)


@pytest.mark.filterwarnings("ignore:.*from no game")
def test_dask_on_its_default_scheduler(folder):
    assert_like_command(stonecount.dask, folder)
    assert_finds_damage(stonecount.dask, folder)


def test_movers_keep_their_names(tmp_path):
    stonecount.write(path := tmp_path / "a.stones", random_boards(900), sides="movers")
    assert rows(stonecount.dask, path) == as_lists(command_table(path))


def test_a_summary_recovers_from_text_that_only_seemed_regular(tmp_path):
    lines = [line + b" " * 20 for line in judge_text(random_boards(800)).splitlines()]
    lines[19 * 120] += b" " * 40
    lines[19 * 180 : 19 * 180 + 2] = [line.strip() for line in lines[19 * 180 : 19 * 180 + 2]]
    (path := tmp_path / "a.txt").write_bytes(b"\n".join([*lines, b""]))
    with pytest.raises(stonecount.DataError, match="scan"):
        stonecount.dask.read(path, split_bytes=114_000).compute()
    assert stonecount.dask.summary(path, split_bytes=114_000) == stonecount.summary(path)


def assert_reads_url(engine, folder, url, **options):
    expected = command_table(folder)
    expected["file"] = expected["file"].str.replace(str(folder), url)
    assert rows(engine, url, **options) == as_lists(expected)
    assert (
        engine.summary(url, split_bytes=SPLIT, **options)
        == stonecount.summary(folder)
        == stonecount.summary(url, **options)
    )


def test_paths_go_through_fsspec(folder):
    import fsspec

    fsspec.filesystem("memory").put(str(folder), "/data", recursive=True)
    assert_reads_url(stonecount.dask, folder, "memory:///data")
    with pytest.raises(FileNotFoundError):
        stonecount.dask.summary("memory:///nothing")


@pytest.fixture(scope="module", params=["dask", "ray"])
def engine(request):
    """The engine's module, with a cluster of two worker processes on loopback."""
    if request.param == "dask":
        from dask.distributed import Client, LocalCluster

        with (
            LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
            Client(cluster),
        ):
            yield stonecount.dask
    else:
        import psutil

        if any(link.isup for name, link in psutil.net_if_stats().items() if name != "lo"):
            pytest.skip("Ray's start-up can query cloud metadata addresses; it needs a network namespace of its own")
        os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
        import ray

        ray.init(address="local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
        yield stonecount.ray
        ray.shutdown()


@pytest.mark.cluster
def test_a_cluster_gives_the_commands_results(engine, folder):
    assert_like_command(engine, folder)
    assert_finds_damage(engine, folder)


@pytest.mark.cluster
def test_a_cluster_evaluates(engine, folder, network):
    assert_evaluates_like_command(engine, folder, network)


def kill_a_worker_that_reads(path, killed, done):
    """Waits for a process below this one to have `path` open, and kills it."""
    import psutil

    while not done.wait(0.001):
        for process in psutil.Process().children(recursive=True):
            try:
                if any(os.readlink(fd.path) == str(path) for fd in os.scandir(f"/proc/{process.pid}/fd")):
                    os.kill(process.pid, signal.SIGKILL)
                    killed.append(process.pid)
                    return
            except OSError:
                continue


@pytest.mark.cluster
@pytest.mark.parametrize("call", ["read", "summary"])
def test_a_killed_worker_changes_nothing(engine, tmp_path, call):
    run("gen", 300_000, "-o", path := tmp_path / "a.txt")
    # The slowest kernel keeps each task busy for long enough to be caught.
    options = {"split_bytes": 10_000_000, "kernel": "scalar"}
    killed, done = [], threading.Event()
    (killer := threading.Thread(target=kill_a_worker_that_reads, args=(path, killed, done))).start()
    try:
        found = getattr(engine, call)(path, **options)
        if call == "read":
            found = as_lists(found.compute() if hasattr(found, "compute") else found.to_pandas())
    finally:
        done.set()
        killer.join()
    assert killed
    assert found == (as_lists(command_table(path)) if call == "read" else stonecount.summary(path))


@pytest.mark.cluster
def test_an_object_store(engine, folder):
    import fsspec
    from moto.server import ThreadedMotoServer

    (server := ThreadedMotoServer("127.0.0.1", 0, verbose=False)).start()
    try:
        endpoint = "http://{}:{}".format(*server.get_host_and_port())
        access = {
            "key": "test",
            "secret": "test",
            "endpoint_url": endpoint,
            "client_kwargs": {"region_name": "us-west-2"},
        }
        store, bucket = fsspec.filesystem("s3", **access), engine.__name__.replace(".", "-")
        store.mkdir(bucket)
        store.put(str(folder), f"{bucket}/data", recursive=True)
        assert_reads_url(engine, folder, f"s3://{bucket}/data", storage_options=access)
        planned = stonecount.dask.read(f"s3://{bucket}/data/a.txt", storage_options=access)
        store.pipe(f"{bucket}/data/a.txt", judge_text(random_boards(1000, seed=9)))
        with pytest.raises(stonecount.DataError, match="changed"):
            planned.compute()
    finally:
        server.stop()
