"""Compares the ten largest mistakes of `go review` with those of KataGo's longer search.

    python benches/python/review.py FOLDER_OF_SGF --network b10c128.bin.gz

The games must start from an empty board. It needs sgfmill, and both programs on the path. Each program gets one
thread, and the times are CPU times.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from sgfmill import common, sgf

TOP = 10
VISITS, REFERENCE_VISITS = 16, 64
KATAGO_SETTINGS = """
numAnalysisThreads=1
numSearchThreadsPerAnalysisThread=1
numEigenThreadsPerModel=1
nnMaxBatchSize=1
nnCacheSizePowerOfTwo=16
reportAnalysisWinratesAs=BLACK
"""


def run(command: list[str], given: str = "") -> tuple[str, float]:
    """Returns the output and the CPU seconds."""
    before = os.times()
    output = subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout
    after = os.times()
    return output, after.children_user + after.children_system - before.children_user - before.children_system


def katago_mistakes(path: Path, network: str, visits: int) -> tuple[set[int], float]:
    """The moves after which the mover's lead falls most, as KaTrain measures it."""
    record = sgf.Sgf_game.from_bytes(path.read_bytes())
    moves = [move for node in record.get_main_sequence() if (move := node.get_move())[0]]
    query = {
        "id": "review",
        "moves": [[color, common.format_vertex(point)] for color, point in moves],
        "rules": record.get_root().get("RU"),
        "komi": record.get_komi(),
        "boardXSize": record.get_size(),
        "boardYSize": record.get_size(),
        "analyzeTurns": list(range(len(moves) + 1)),
        "maxVisits": visits,
    }
    with tempfile.NamedTemporaryFile("w", suffix=".cfg") as settings:
        print(KATAGO_SETTINGS, file=settings, flush=True)
        output, seconds = run(["katago", "analysis", "-model", network, "-config", settings.name], json.dumps(query))
    leads = {reply["turnNumber"]: reply["rootInfo"]["scoreLead"] for reply in map(json.loads, output.splitlines())}
    losses = {
        number: (leads[number - 1] - leads[number]) * (1 if color == "b" else -1)
        for number, (color, _) in enumerate(moves, 1)
    }
    return set(sorted(losses, key=losses.__getitem__)[-TOP:]), seconds


def our_mistakes(path: Path, engine: list[str]) -> tuple[set[int], float]:
    flags = ["--visits", str(VISITS), "--top", str(TOP), "--threads", "1", "--format", "json"]
    output, seconds = run(["stonecount", "go", "review", str(path), *engine, *flags])
    return {point["move"] for point in json.loads(output)["turning_points"]}, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--network", required=True)
    args = parser.parse_args()
    results: dict[str, list[tuple[int, float]]] = defaultdict(list)
    for path in sorted(args.folder.glob("*.sgf")):
        reference, _ = katago_mistakes(path, args.network, REFERENCE_VISITS)
        contenders = {
            "KataGo": katago_mistakes(path, args.network, VISITS),
            "stonecount": our_mistakes(path, ["--network", args.network]),
            "the built-in network": our_mistakes(path, ["--engine", "network"]),
        }
        for name, (found, seconds) in contenders.items():
            results[name].append((len(found & reference), seconds))
    for name, games in results.items():
        shared, times = zip(*games, strict=True)
        print(f"{name}: {sum(shared) / len(games):.1f} of {TOP} {shared}, {sum(times) / len(games):.1f} s a game")


if __name__ == "__main__":
    main()
