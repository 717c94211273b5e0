"""Checks the mistakes that `go review` names against the longer search of a stronger network.

    python benches/python/review.py FOLDER_OF_SGF --network b10c128.bin.gz [--flags '--network FILE']

The games must start from an empty board. The judge is `katago`, or any program that takes its arguments. A review
gets one thread.
"""

import argparse
import functools
import json
import shlex
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TOP = 10
VISITS = 200
SETTINGS = """
numAnalysisThreads=1
numSearchThreads=1
nnMaxBatchSize=2
nnCacheSizePowerOfTwo=16
reportAnalysisWinratesAs=BLACK
"""

Moves = tuple[tuple[str, str], ...]


def output(command: list[str], given: str = "") -> str:
    return subprocess.run(command, input=given, capture_output=True, text=True, check=True).stdout


def judge(args: argparse.Namespace, game: dict[str, Any], lines: list[Moves], visits: int) -> list[float]:
    """Black's lead after each line of moves."""
    terms = {"rules": game["rules"] or "japanese", "komi": game["komi"], "maxVisits": visits}
    terms |= {"boardXSize": game["width"], "boardYSize": game["height"]}
    queries = "".join(json.dumps({"id": str(index), "moves": line, **terms}) + "\n" for index, line in enumerate(lines))
    with tempfile.NamedTemporaryFile("w", suffix=".cfg") as settings:
        print(SETTINGS, file=settings, flush=True)
        replies = output([args.judge, "analysis", "-model", args.network, "-config", settings.name], queries)
    leads = {int(reply["id"]): reply["rootInfo"]["scoreLead"] for reply in map(json.loads, replies.splitlines())}
    return [leads[index] for index in range(len(lines))]


def check(args: argparse.Namespace, path: Path) -> dict[str, dict[str, float]]:
    game = json.loads(output(["stonecount", "info", "--games", str(path), "--format", "jsonl"]))
    reviews, seconds = {}, {}
    for program in args.programs:
        start, flags = time.monotonic(), ["--threads", "1", "--format", "json", *shlex.split(args.flags)]
        reviews[program] = json.loads(output([program, "go", "review", str(path), *flags]))
        seconds[program] = time.monotonic() - start
    moves = tuple((it["color"][0], it["played"]) for it in reviews[args.programs[0]]["positions"][1:])
    signs = [0] + [1 if color == "B" else -1 for color, _ in moves]
    leads = judge(args, game, [moves[:number] for number in range(len(signs))], args.survey_visits)
    largest = sorted(range(1, len(signs)), key=lambda number: signs[number] * (leads[number] - leads[number - 1]))[:TOP]

    def line(turn: dict[str, Any], field: str) -> Moves:
        return (*moves[: turn["move"] - 1], (turn["color"][0], turn[field]))

    turns = [turn for review in reviews.values() for turn in review["turning_points"]]
    lines = list({line(turn, field) for turn in turns for field in ("played", "suggested")})
    after = dict(zip(lines, judge(args, game, lines, VISITS), strict=True))
    results = {}
    for program, review in reviews.items():
        turns = review["turning_points"]
        gains = [signs[it["move"]] * (after[line(it, "suggested")] - after[line(it, "played")]) for it in turns]
        results[program] = {
            "named": len(turns),
            "advice over a point worse": sum(gain < -1 for gain in gains),
            "advice better": sum(gain > 0 for gain in gains),
            "of the judge's top ten": len({n for it in turns for n in it.get("moves", [it["move"]])} & set(largest)),
            "seconds": seconds[program],
        }
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--network", required=True, help="the judge's")
    parser.add_argument("--judge", default="katago")
    parser.add_argument("--survey-visits", type=int, default=VISITS, help="for the judge's top ten")
    parser.add_argument("--programs", nargs="+", default=["stonecount"], help="builds to compare")
    parser.add_argument("--flags", default="", help="for the reviews")
    parser.add_argument("--jobs", type=int, default=1, help="at most one for each core")
    args = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with ThreadPoolExecutor(args.jobs) as pool:
        for results in pool.map(functools.partial(check, args), sorted(args.folder.glob("*.sgf"))):
            for program, counts in results.items():
                totals[program].update(counts)
    for program, total in totals.items():
        print(f"{program}:", ", ".join(f"{name} {value:.0f}" for name, value in total.items()))


if __name__ == "__main__":
    main()
