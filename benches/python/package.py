"""The Python package beside the command and NumPy, and the cost of a split on Dask and Ray."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np
import stonecount
from timing import BOARDS, SHARED, clean_dump, command, made, main, race


def numpy_summary(path: Path) -> list[int]:
    """The fastest form found: chunks that stay in the cache, and bits counted eight bytes at a time."""
    with path.open("rb") as file:
        boards = np.memmap(path, np.uint8, "r", offset=len(file.readline())).reshape(-1, 380)
    counts = np.empty((2, len(boards)), np.uint16)
    mask = np.zeros((1024, 384), bool)
    for start in range(0, len(boards), len(mask)):
        chunk = np.asarray(boards[start : start + len(mask)])
        for side, stone in enumerate(b"10"):
            np.equal(chunk, stone, out=mask[: len(chunk), :380])
            words = np.packbits(mask[: len(chunk)]).view(np.uint64).reshape(-1, 6)
            counts[side, start : start + len(chunk)] = sum(np.bitwise_count(words).T.astype(np.uint16))
    black, white = counts
    return [len(boards), *(int(sums.sum()) for sums in (black > white, black < white, black == white, black, white))]


def numpy_plain(path: Path) -> list[int]:
    with path.open("rb") as file:
        boards = np.memmap(path, np.uint8, "r", offset=len(file.readline())).reshape(-1, 380)
    chunks = [np.asarray(boards[start : start + 1024]) for start in range(0, len(boards), 1024)]
    black, white = (
        np.concatenate([(chunk == stone).view(np.uint8).sum(1, np.uint16) for chunk in chunks]) for stone in b"10"
    )
    return [len(boards), *(int(sums.sum()) for sums in (black > white, black < white, black == white, black, white))]


def summary() -> None:
    path = clean_dump()
    expected = json.loads(command(path, "--summary", "--format", "json", keep=True))
    assert stonecount.summary(path) == expected and numpy_summary(path) == numpy_plain(path) == [*expected.values()][:6]
    counts = stonecount.count(path)
    leads = [int((counts.leader == leader).sum()) for leader in ("Black", "White", "Equal")]
    assert [len(counts.leader), *leads, counts.black.sum(), counts.white.sum()] == [*expected.values()][:6]
    contenders = {
        "`stonecount.summary`": (BOARDS, lambda: stonecount.summary(path)),
        "`stonecount --summary`": (BOARDS, lambda: command(path, "--summary")),
        "`stonecount.count`, after a pause": (BOARDS, lambda: stonecount.count(path)),
        "NumPy: memmap, reshape, compare, sum, in chunks": (BOARDS, lambda: numpy_plain(path)),
        "NumPy: the same with `packbits` and `bitwise_count`": (BOARDS, lambda: numpy_summary(path)),
    }
    race(contenders, "boards")
    # A virtual machine hands memory that stays free back to its host, and the first use after that is slow.
    race(
        {call.__name__: (BOARDS, partial(call, path)) for call in (stonecount.summary, stonecount.count)}, "boards", 11
    )


def packed_dump() -> Path:
    return made("clean.stones", lambda path: command("convert", clean_dump(), "-o", path))


def batches() -> None:
    picks = np.random.default_rng(0).integers(0, BOARDS, 1 << 20)
    black = stonecount.count(packed_dump()).black
    assert np.array_equal((stonecount.open(packed_dump())[picks[:9999]] == 1).sum((1, 2)), black[picks[:9999]])

    def draw(size: int) -> None:
        boards = stonecount.open(packed_dump())
        for batch in picks.reshape(-1, size):
            boards[batch]

    race(
        {
            f"random batches of {size}, from a fresh `open`": (len(picks), lambda size=size: draw(size))
            for size in (64, 256, 4096)
        },
        "boards",
    )


def frequent() -> None:
    """The 100 most frequent positions of the training games. It needs DuckDB and the test data."""
    import duckdb

    games = made("train.games", lambda path: command("convert", "-q", SHARED / "games/train.tar.zst", "-o", path))
    stones = made("train.stones", lambda path: command("convert", "-q", games, "--positions", "all", "-o", path))
    options = {"positions": "all", "where": "size=19"}

    def by_duckdb() -> list[int]:
        query = "SELECT count(*) AS times, hash FROM boards GROUP BY hash ORDER BY times DESC LIMIT 100"
        boards = duckdb.from_arrow(stonecount.scan(games, columns="hash", **options))
        return [times for times, _ in boards.query("boards", query).fetchall()]

    def most_frequent(keys: np.ndarray) -> list[int]:
        return np.sort(np.unique(keys, return_counts=True)[1])[:-101:-1].tolist()

    def by_numpy() -> list[int]:
        """Hashes the boards as a user would: a random number for each point, under each of the symmetries."""
        boards, cases = stonecount.open(stones), stonecount.count(games, columns="case", **options).case - 1
        keys = np.random.default_rng(0).integers(-(2**44), 2**44, (19, 19)).astype(np.float64)
        turned = np.stack([np.rot90(side, turns).reshape(-1) for side in (keys, keys.T) for turns in range(4)], 1)
        parts = np.array_split(cases, len(cases) // 4096)
        return most_frequent(np.concatenate([(boards[part].reshape(-1, 361) @ turned).max(1) for part in parts]))

    def by_numpy_on_hashes() -> list[int]:
        return most_frequent(stonecount.count(games, columns="hash", **options).hash)

    assert by_duckdb() == by_numpy() == by_numpy_on_hashes()
    positions = stonecount.summary(games, **options)["boards"]
    contenders = {"DuckDB on `scan`": by_duckdb, "NumPy on the boards": by_numpy, "NumPy on `hash`": by_numpy_on_hashes}
    race({name: (positions, run) for name, run in contenders.items()}, "positions", rounds=3)


def overhead(engine: ModuleType) -> None:
    """Times one input as few splits and as many. The difference, on two workers, is the splits' cost."""
    paths = [clean_dump()] * 8
    expected = stonecount.summary(paths)

    def seconds(split_bytes: int) -> float:
        start = time.perf_counter()
        assert engine.summary(paths, split_bytes=split_bytes) == expected
        return time.perf_counter() - start

    def alone() -> float:
        start = time.perf_counter()
        stonecount.summary(paths, threads=2)
        return time.perf_counter() - start

    size = clean_dump().stat().st_size
    default, small = stonecount._cluster.SUMMARY_SPLIT_BYTES, 32 << 20
    seconds(default)
    rounds = [(alone(), seconds(default), seconds(small)) for _ in range(5)]
    base, few, many = (statistics.median(column) for column in zip(*rounds, strict=True))
    few_splits, many_splits = (len(paths) * -(-size // split) for split in (default, small))
    each = 2 * (many - few) / (many_splits - few_splits)
    print(f"\n{engine.__name__}, {len(paths)} dumps: no cluster {base:.2f} s; {few_splits} default splits {few:.2f} s;")
    print(f"{many_splits} splits {many:.2f} s; so {each * 1e3:.1f} ms of a worker's time a split,")
    print(f"{each / (2 * base / len(paths) / size * default):.1%} of a default split of text")


def dask() -> None:
    from dask.distributed import Client, LocalCluster

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster),
    ):
        overhead(stonecount.dask)


def ray() -> None:
    """Ray's start-up can query cloud metadata addresses, so it runs in a network namespace with loopback alone."""
    with_loopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    for unshare in (["unshare", "--net"], ["unshare", "--net", "--map-root-user"]):
        isolated = [*unshare, *with_loopback]
        if shutil.which("unshare") and subprocess.run([*isolated, "true"], capture_output=True).returncode == 0:
            sys.stdout.flush()
            script = "import package; package.ray_without_a_network()"
            subprocess.run([*isolated, sys.executable, "-c", script], check=True, cwd=Path(__file__).parent)
            return
    print("skipped: no network namespace can be made here, which takes `unshare` and `ip`")


def ray_without_a_network() -> None:
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    import ray

    ray.init(address="local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
    overhead(stonecount.ray)
    ray.shutdown()


if __name__ == "__main__":
    main(summary, batches, frequent, dask, ray)
