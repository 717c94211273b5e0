"""Rounds of self-play, training and a match. Each finished part leaves a file, so the loop resumes anywhere."""

from __future__ import annotations

import json
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from . import model_file
from .data import Source
from .files import claim_folder, replacing
from .learning import NETWORK, Learner, Schedule

_COMMAND = [sys.executable, "-m", "stonecount"]
#: A round trains on its own games and those of the rounds before, up to this many.
_WINDOW = 4


@dataclass(frozen=True)
class Rounds:
    """The settings of each round."""

    games: int
    visits: int
    size: int
    komi: float
    rules: str
    match_games: int
    must_win: float
    kept_share: float
    valid_share: float

    def accepts(self, wins: float) -> bool:
        # A product would round: 0.55 times 100 is above 55.
        return wins / self.match_games >= self.must_win


class Loop:
    """Improves `start`. The `kept` sources are trained on too, so that what they taught is not forgotten."""

    def __init__(
        self, start: Path, kept: list[Source], rounds: Rounds, schedule: Schedule, threads: int, folder: Path
    ) -> None:
        first = model_file.load(start)
        claim_folder(
            folder, {"start": str(start), "kept": [each.name for each in kept]} | asdict(rounds) | asdict(schedule)
        )
        self.kept, self.rounds, self.schedule, self.threads, self.folder = kept, rounds, schedule, threads, folder
        self.best = self.latest = folder / "start.bin.gz"
        if not self.best.exists():
            model_file.save(first, self.best)

    def run(self, rounds: int) -> None:
        """Plays up to round `rounds`. The best network so far is always in the folder."""
        for number in range(1, rounds + 1):
            folder, seed = self.folder / f"round-{number}", self.schedule.seed * 1000 + number
            folder.mkdir(exist_ok=True)
            if not (verdict := folder / "match.json").exists():
                self._publish()
                self._train(number, seed)
                wins = self._match(folder / "training" / NETWORK, seed)
                with replacing(verdict) as file:
                    accepted = self.rounds.accepts(wins)
                    result = {"round": number, "wins": wins, "games": self.rounds.match_games, "accepted": accepted}
                    file.write(json.dumps(result).encode())
            print(verdict.read_text(), flush=True)
            # A network that lost still has learnt something, so the next round goes on from it.
            self.latest = folder / "training" / NETWORK
            self.best = self.latest if json.loads(verdict.read_bytes())["accepted"] else self.best
        self._publish()

    def _publish(self) -> None:
        with replacing(self.folder / NETWORK) as file:
            file.write(self.best.read_bytes())

    def _train(self, number: int, seed: int) -> None:
        rows = [self.folder / f"round-{each}" / "rows.npz" for each in range(max(1, number - _WINDOW + 1), number + 1)]
        if not rows[-1].exists():
            flags = ["--network", self.best, "--games", self.rounds.games, "--visits", self.rounds.visits]
            print(f"round {number}: {self._go('selfplay', seed, '-o', rows[-1], *flags)}", end="", file=sys.stderr)
        sources = [Source.open("self-play", rows, self.rounds.valid_share), *self.kept]
        shares = [1 - self.rounds.kept_share] + [self.rounds.kept_share / len(self.kept) for _ in self.kept]
        schedule = replace(self.schedule, seed=seed)
        Learner(model_file.load(self.latest), sources, shares, schedule, rows[-1].with_name("training")).run(1)

    def _match(self, candidate: Path, seed: int) -> float:
        flags = ["go", "gtp", "--threads", "1", "--visits", str(self.rounds.visits), "--rules", self.rounds.rules]
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        players = [join([*_COMMAND, *flags, "--network", str(each)]) for each in (candidate, self.best)]
        with tempfile.TemporaryDirectory() as records:
            report = self._go("match", seed, *players, "--games", self.rounds.match_games, "-o", records)
        return float(re.findall(r"^first wins ([\d.]+) of", report, re.MULTILINE)[-1])

    def _go(self, command: str, seed: int, *arguments: object) -> str:
        board = ["--size", self.rounds.size, "--komi", self.rounds.komi, "--rules", self.rounds.rules]
        words = [*_COMMAND, "go", command, *arguments, *board, "--seed", seed, "--threads", self.threads]
        return subprocess.run(list(map(str, words)), check=True, stdout=subprocess.PIPE, text=True).stdout
