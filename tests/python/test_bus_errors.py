"""A file that shrinks under a mapping gives an error, whatever other code does with SIGBUS."""

import signal
import subprocess
import sys

import pytest
import stonecount

TRUNCATE_AND_READ = """
os.truncate(path, 0)
try:
    boards[[1500]]
except OSError as error:
    print(error)
"""


def run_script(tmp_path, boards, steps):
    path = tmp_path / "a.stones"
    stonecount.write(path, boards)
    script = f"import faulthandler, mmap, os, signal, stonecount\npath = {str(path)!r}\n{steps}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60, check=False)


@pytest.mark.parametrize(
    "steps",
    [
        "boards = stonecount.open(path); faulthandler.enable()",
        "stonecount.open(path); faulthandler.enable(); boards = stonecount.open(path)",
        "faulthandler.enable(); boards = stonecount.open(path); faulthandler.disable()",
        "boards = stonecount.open(path)\nfor _ in range(20): faulthandler.enable(); boards[0]; faulthandler.disable()",
        "signal.signal(signal.SIGBUS, print); boards = stonecount.open(path); signal.raise_signal(signal.SIGBUS)",
    ],
)
def test_other_handlers_do_not_remove_the_guard(tmp_path, boards, steps):
    ran = run_script(tmp_path, boards, steps + TRUNCATE_AND_READ)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "truncated" in ran.stdout


@pytest.mark.parametrize("cause", ["other[20000]", "signal.raise_signal(signal.SIGBUS)"])
def test_a_foreign_bus_error_reaches_faulthandler_once(tmp_path, boards, cause):
    steps = "boards = stonecount.open(path); faulthandler.enable(); boards[0]\n"
    steps += "file = open(path, 'r+b'); other = mmap.mmap(file.fileno(), 0); file.truncate(0)\n"
    ran = run_script(tmp_path, boards, steps + cause)
    assert ran.returncode == -signal.SIGBUS
    assert ran.stderr.count("Fatal Python error: Bus error") == 1
