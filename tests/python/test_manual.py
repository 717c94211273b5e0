"""The commands and code of the README and the tutorial work as they are written. The second runs in .ci/full."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from conftest import random_games

PROJECT = Path(__file__).parents[2]


def follow(page, folder):
    """Runs each block of the page in a folder of games, and returns the results of its SQL."""
    (folder / "games").mkdir()
    (folder / "games/a.sgf").write_text(random_games(12, 19))
    (folder / "game.sgf").write_text(random_games(1, 9))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(*command):
        subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, stdin=subprocess.DEVNULL, check=True)

    run("bash", "-ec", "tar caf games.tar.zst games; stonecount gen 100 -o dump.txt")
    tables = []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL):
        if language in ("sh", "console"):
            lines = re.findall(r"^\$ (.*)", block, re.MULTILINE) if language == "console" else block.splitlines()
            # .ci/full installs and .ci/run tests.
            run("bash", "-ec", "\n".join(line for line in lines if not line.startswith(("cargo", "pip"))))
        elif language == "python":
            run(sys.executable, "-c", block)
        elif language == "sql":
            tables.append(duckdb.connect().execute(f"SET file_search_path = '{folder}'; {block}").fetchall())
    return tables


def test_the_readme(tmp_path):
    follow("README.md", tmp_path)
    assert all((tmp_path / name).stat().st_size for name in ("all.stones", "all.games", "lead.svg", "review.html"))


@pytest.mark.train
def test_the_tutorial(tmp_path):
    (table,) = follow("docs/tutorial.md", tmp_path)
    assert [side for side, positions in table if positions > 12 * 70] == ["Black", "White"]
    assert (tmp_path / "mine/network.bin.gz").exists()
