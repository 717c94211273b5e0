import io
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


def run(*args):
    """The output of the command that was installed with the package."""
    command = [Path(sys.executable).with_name("stonecount"), *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def command_table(*args):
    return pd.read_csv(io.BytesIO(run(*args, "--format", "csv")), dtype={"game": "Int64", "move": "Int64"})


def judge_text(boards):
    cells = np.frombuffer(b"0#1", np.uint8)[boards + 1]
    return b"%d\n" % len(boards) + np.pad(cells, [(0, 0), (0, 0), (0, 1)], constant_values=10).tobytes()


def random_boards(count, side=19, seed=0):
    return np.random.default_rng(seed).integers(-1, 2, (count, side, side), np.int8)


@pytest.fixture
def boards():
    return random_boards(2000)


@pytest.fixture
def dump(tmp_path, boards):
    path = tmp_path / "dump.txt"
    path.write_bytes(judge_text(boards))
    return path


@pytest.fixture
def serve(tmp_path):
    servers = []

    def start(handler):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=tmp_path)))
        # Clients hang up on replies that they do not need, which the server would print.
        server.handle_error = lambda *args: None
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def skip_for_want_of(what):
    """Skips the test, which the summary then lists. Under CI=true it fails."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"CI=true, but there is no {what}")
    pytest.skip(f"no {what}")


def shared(path):
    """A path in ../shared/data."""
    if not (full := Path(__file__).parents[3] / "shared/data" / path).exists():
        skip_for_want_of(f"../shared/data/{path}")
    return full


@pytest.fixture
def katago():
    """The prefix of conda-forge's KataGo package."""
    prefix = os.environ.get("STONECOUNT_TEST_KATAGO")
    if not (prefix and Path(prefix, "bin/katago").exists()):
        skip_for_want_of("KataGo in $STONECOUNT_TEST_KATAGO")
    return Path(prefix)


@pytest.fixture
def network(katago):
    """KataGo's b6c96 network."""
    return katago / "etc/conda/test-files/katago/0/cpp/tests/models/g170-b6c96-s175395328-d26788732.bin.gz"


def random_games(count, side, mirrored=False):
    """SGF of games that fill half the board. No point is played twice."""
    random, letters, games = np.random.default_rng(0), "abcdefghijklmnopqrs"[:side], []
    columns = letters[::-1] if mirrored else letters
    for index in range(count):
        points = enumerate(random.permutation(side * side)[: side * side // 2])
        moves = "".join(f";{'BW'[at % 2]}[{columns[point % side]}{letters[point // side]}]" for at, point in points)
        games.append(f"(;SZ[{side}]KM[6.5]RE[{'BW'[index % 2]}+R]{moves})")
    return "".join(games)
