"""Puts the same questions to stonecount and to GNU Go, over GTP.

    python benches/python/go.py capture ../shared/data/capture
    python benches/python/go.py estimates FOLDER_OF_SGF --count 500
    python benches/python/go.py counts FOLDER_OF_SGF
    python benches/python/go.py dead ../shared/data/scoring
    python benches/python/go.py moves FOLDER_OF_SGF --count 200

Each --engine is a GTP command; without any, both programs run.
"""

import argparse
import csv
import random
import re
import shlex
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sgfmill import common, sgf

ENGINES = ["stonecount go gtp --threads 1", "gnugo --mode gtp"]


class Engine:
    def __init__(self, command: str) -> None:
        self.process = subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.command = command
        self.times: list[float] = []

    def send(self, line: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        reply = "".join(iter(self.process.stdout.__next__, "\n"))
        if not reply.startswith("="):
            raise RuntimeError(f"{self.command}: {line}: {reply}")
        return reply[1:].strip()

    def ask(self, path: Path, before_move: int | None, question: str) -> str:
        """Only the question is timed."""
        self.send(f"loadsgf {path} {before_move or ''}")
        start = time.perf_counter()
        answer = self.send(question)
        self.times.append(time.perf_counter() - start)
        return answer

    def report(self, figures: str) -> None:
        mean, most = 1000 * statistics.mean(self.times), 1000 * max(self.times)
        print(f"{self.command}: {figures}; {mean:.2f} ms each, {most:.1f} at most")


@dataclass
class Game:
    path: Path
    moves: list[tuple[str, tuple[int, int] | None]]
    margin: float | None
    has_komi: bool


def points(text: str) -> float | None:
    """Black's lead in a result such as W+3.5."""
    found = re.match(r"([BW])\+(\d+(\.\d*)?)( |$)", text)
    return float(found[2]) * (1 if found[1] == "B" else -1) if found else None


def even_games(folder: Path, seed: int) -> Iterator[Game]:
    """The 19x19 games that start from an empty board and last over 150 moves, shuffled."""
    paths = sorted(folder.rglob("*.sgf"))
    random.Random(seed).shuffle(paths)
    for path in paths:
        record = sgf.Sgf_game.from_bytes(path.read_bytes())
        root = record.get_root()
        moves = [move for node in record.get_main_sequence() if (move := node.get_move())[0]]
        if record.get_size() == 19 and not root.has_setup_stones() and len(moves) > 150:
            margin = points(root.get("RE")) if root.has_property("RE") else None
            yield Game(path, moves, margin, root.has_property("KM"))


def capture(args: argparse.Namespace, engines: list[Engine]) -> None:
    with (args.folder / "problems.tsv").open() as table:
        problems = list(csv.DictReader(table, delimiter="\t"))
    for engine in engines:
        answers = [engine.ask(args.folder / row["position"], None, row["question"]) for row in problems]
        right = sum(bool(re.fullmatch(row["answer"], answer)) for row, answer in zip(problems, answers, strict=True))
        engine.report(f"{right} of {len(problems)}")


def estimates(args: argparse.Namespace, engines: list[Engine]) -> None:
    games = [(game, game.margin) for game in even_games(args.folder, args.seed) if game.margin][: args.count]
    print(f"{len(games)} counted games; answering zero is off by {statistics.mean(abs(m) for _, m in games):.2f}")
    print(f"Black wins {statistics.mean(margin > 0 for _, margin in games):.1%}")
    leads: dict[tuple[Engine, int | None], list[float]] = {}
    for game, _ in games:
        for engine in engines:
            for before_move in (151, None):
                lead = points(engine.ask(game.path, before_move, "estimate_score")) or 0.0
                leads.setdefault((engine, before_move), []).append(lead)
    for engine in engines:
        figures = []
        for before_move, name in ((151, "after move 150"), (None, "at the end")):
            pairs = [(lead, margin) for lead, (_, margin) in zip(leads[engine, before_move], games, strict=True)]
            named = statistics.mean(lead * margin > 0 for lead, margin in pairs)
            error = statistics.mean(abs(lead - margin) for lead, margin in pairs)
            figures.append(f"{name} {named:.1%} right, off by {error:.2f}")
        engine.report("; ".join(figures))


def counts(args: argparse.Namespace, engines: list[Engine]) -> None:
    games = [(it, it.margin) for it in even_games(args.folder, args.seed) if it.margin and it.has_komi][: args.count]
    for engine in engines:
        errors = {
            game.path.name: abs((points(engine.ask(game.path, None, "final_score")) or 0.0) - margin)
            for game, margin in games
        }
        wrong = [f"{name} {error:g}" for name, error in errors.items() if error > 5]
        exact, mean = statistics.mean(error == 0 for error in errors.values()), statistics.mean(errors.values())
        engine.report(f"{exact:.1%} exact, off by {mean:.2f}, {len(wrong)} of {len(games)} over 5 points off")
        print(", ".join(wrong))


def dead(args: argparse.Namespace, engines: list[Engine]) -> None:
    with (args.folder / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for engine in engines:
        wrong = []
        for row in rows:
            found = set(engine.ask(args.folder / row["file"], None, "final_status_list dead").split())
            if differing := (found ^ set(row["dead"].split())) - set((row["either"] or "").split()):
                wrong.append(f"{row['file']}: {' '.join(sorted(differing))}")
        engine.report(f"{len(rows) - len(wrong)} of {len(rows)}")
        print("\n".join(wrong))


def moves(args: argparse.Namespace, engines: list[Engine]) -> None:
    chooser = random.Random(args.seed)
    asked = [(game, chooser.randint(30, 150)) for game in even_games(args.folder, args.seed)][: args.count]
    right = dict.fromkeys(engines, 0)
    for game, number in asked:
        color, played = game.moves[number - 1]
        for engine in engines:
            answer = engine.ask(game.path, number, f"reg_genmove {color}")
            right[engine] += answer.lower() == common.format_vertex(played).lower()
    for engine in engines:
        engine.report(f"{right[engine] / len(asked):.1%} of {len(asked)}")


def main() -> None:
    tasks: dict[str, Callable[[argparse.Namespace, list[Engine]], None]]
    tasks = {"capture": capture, "estimates": estimates, "counts": counts, "dead": dead, "moves": moves}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--engine", action="append")
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    engines = [Engine(command) for command in args.engine or ENGINES]
    tasks[args.task](args, engines)
    for engine in engines:
        engine.send("quit")


if __name__ == "__main__":
    main()
