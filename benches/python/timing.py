"""What the Python benchmarks share: inputs, and contenders timed in turns."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
SHARED = PROJECT.parent / "shared/data"
BOARDS = int(os.environ.get("STONECOUNT_BENCH_BOARDS", "5000000"))
FOLDER = PROJECT / f"target/tmp/bench-{BOARDS}"
COMMAND = PROJECT / "target/release/stonecount"


def command(*args: object, keep: bool = False) -> bytes:
    """Runs the command. Its output is discarded unless it is to be kept."""
    stdout = subprocess.PIPE if keep else subprocess.DEVNULL
    return subprocess.run([COMMAND, *map(str, args)], check=True, stdout=stdout).stdout


def made(name: str, make: Callable[[Path], object]) -> Path:
    """The input `name`, which `make` writes if it is not there yet."""
    if not (path := FOLDER / name).exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        make(path)
        os.sync()
    return path


def clean_dump() -> Path:
    return made("clean.txt", lambda path: command("gen", BOARDS, "-o", path))


def race(
    contenders: dict[str, tuple[int, Callable[[], object]]],
    unit: str,
    rounds: int = 5,
    prepare: Callable[[], object] = os.sync,
) -> None:
    """Prints the median rate of each contender, given with its items of work, and its ratio to the first."""

    def rate(items: int, run: Callable[[], object]) -> float:
        prepare()
        start = time.perf_counter()
        run()
        return items / (time.perf_counter() - start)

    rates = [[rate(*contender) for contender in contenders.values()] for _ in range(rounds)]
    print(f"\n| work | {unit} a second | rate / first row |\n|---|---|---|")
    for index, name in enumerate(contenders):
        ratio = statistics.median(row[index] / row[0] for row in rates)
        print(f"| {name} | {statistics.median(row[index] for row in rates):,.0f} | {ratio:.2f} |")


def main(*sections: Callable[[], None]) -> None:
    """Runs the sections that the command line names, or all."""
    for section in sections:
        if section.__name__ in (sys.argv[1:] or [section.__name__]):
            print(f"\n## {section.__name__}")
            section()
