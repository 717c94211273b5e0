"""The arguments of `stonecount-train`. PyTorch is imported only once they are read."""

from __future__ import annotations

import argparse
import importlib.util
import os
import subprocess
import sys
import warnings
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TypeVar

from .._errors import DataError, UsageError

Number = TypeVar("Number", int, float)

_DEFAULT_SHAPE = "b5c64nbt"


def _within(low: Number, high: Number) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not low <= (value := type(low)(text)) <= high:
            raise argparse.ArgumentTypeError(f"expected a number from {low} to {high}")
        return value

    return number


def _flag(parser: argparse.ArgumentParser, name: str, default: Number, low: Number, high: Number, text: str) -> None:
    metavar = "N" if isinstance(default, int) else "X"
    parser.add_argument(name, type=_within(low, high), default=default, metavar=metavar, help=f"{text} [{default}]")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="stonecount-train", description="Train a Go network in KataGo's format.")
    commands = parser.add_subparsers(dest="command", required=True)
    about = "Learn from games and from training rows."
    learn = commands.add_parser("learn", help=about, description=about)
    data = "a .games file, a .npz file of KataGo rows, or a folder of either"
    learn.add_argument("data", nargs="+", type=Path, metavar="DATA", help=data)
    shares = "how often each DATA is drawn from [equally]"
    learn.add_argument("--shares", nargs="+", type=_within(1e-6, 1e6), metavar="X", help=shares)
    start = learn.add_mutually_exclusive_group()
    start.add_argument("--shape", default=_DEFAULT_SHAPE, help="blocks and channels, such as b6c32 [%(default)s]")
    start.add_argument("--init", type=Path, metavar="FILE", help="start from a network that this command wrote")
    _flag(learn, "--reports", 10, 1, 10_000, "how often validation figures are printed")
    early = "stop after so many positions; a later run goes on from there"
    learn.add_argument("--stop-after", type=_within(1, 10**12), metavar="N", help=early)

    about = "Improve a network by rounds of self-play, training and a match."
    loop = commands.add_parser("loop", help=about, description=about)
    loop.add_argument("init", type=Path, metavar="NETWORK", help="a network that this command wrote")
    loop.add_argument(
        "--keep", dest="data", nargs="+", type=Path, default=[], metavar="DATA", help=f"also train on {data}"
    )
    _flag(loop, "--kept-share", 0.5, 0.0, 0.99, "the share of positions that are from --keep")
    _flag(loop, "--rounds", 10, 1, 999, "the last round; a higher number continues a finished run")
    _flag(loop, "--games", 400, 1, 20_000, "the self-play games of a round")
    _flag(loop, "--visits", 64, 2, 30_000, "the visits of a move, in self-play and in matches")
    _flag(loop, "--size", 9, 2, 19, "the side of the board")
    _flag(loop, "--komi", 7.0, -150.0, 150.0, "the points that White gets")
    loop.add_argument("--rules", default="tromp-taylor", help="as for stonecount go [%(default)s]")
    _flag(loop, "--match-games", 100, 2, 100_000, "the games of a new network against the best")
    _flag(loop, "--must-win", 0.55, 0.5, 1.0, "the share of them that makes it the best")

    for command, positions, rate in ((learn, 1_000_000, 0.01), (loop, 60_000, 0.002)):
        folder = "for network.bin.gz and checkpoints; the same command resumes there"
        command.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help=folder)
        _flag(
            command, "--positions", positions, 1, 10**12, "the positions to train on" + " a round" * (command is loop)
        )
        _flag(command, "--batch", 128, 8, 65_536, "the positions of one step, a multiple of 4")
        _flag(command, "--rate", rate, 1e-7, 1.0, "the highest learning rate")
        faster = "multiply in 16 bits, which is faster on GPUs and on CPUs with AVX-512 BF16, and slow elsewhere"
        command.add_argument("--bfloat16", action="store_true", help=faster)
        _flag(command, "--valid-share", 0.02, 0.0, 0.9, "the share of games that are kept for validation")
        _flag(command, "--seed", 1, 0, 2**32, "the seed of all random numbers")
        _flag(command, "--threads", min(os.cpu_count() or 1, 256), 1, 256, "the number of threads")
    return parser


def _files(path: Path) -> list[Path]:
    is_data = (".npz", ".games").__contains__
    return sorted(file for file in path.rglob("*") if is_data(file.suffix.lower())) if path.is_dir() else [path]


def _run(args: argparse.Namespace) -> None:
    if not all(map(importlib.util.find_spec, ("torch", "tqdm"))):
        raise UsageError("this needs PyTorch and tqdm; install stonecount with the extra [train]")
    import torch

    from . import model_file
    from .data import Source
    from .learning import DRAWS_A_STEP, Learner, Schedule
    from .model import Model, Shape
    from .self_play import Loop, Rounds

    if args.batch % DRAWS_A_STEP:
        raise UsageError(f"--batch must be a multiple of {DRAWS_A_STEP}")
    torch.set_num_threads(args.threads)
    # Tiny gradients would otherwise slow a CPU down many times.
    torch.set_flush_denormal(True)
    torch.manual_seed(args.seed)
    schedule = Schedule(args.positions, args.batch, args.rate, args.seed, args.bfloat16)
    sources = [Source.open(str(path), _files(path), args.valid_share) for path in args.data]
    if args.command == "loop":
        rounds = Rounds(**{field.name: getattr(args, field.name) for field in fields(Rounds)})
        Loop(args.init, sources, rounds, schedule, args.threads, args.output).run(args.rounds)
    elif len(shares := args.shares or [1.0] * len(sources)) != len(sources):
        raise UsageError("--shares needs one number for each DATA")
    else:
        model = model_file.load(args.init) if args.init else Model(Shape.parse(args.shape))
        Learner(model, sources, shares, schedule, args.output).run(args.reports, args.stop_after)


def main() -> None:
    """Runs the command with the process's arguments, and exits with its status."""
    warnings.showwarning = lambda message, *_, **__: print(f"stonecount-train: warning: {message}", file=sys.stderr)
    try:
        _run(_parser().parse_args())
    except (DataError, UsageError, OSError) as error:
        print(f"stonecount-train: {error}", file=sys.stderr)
        sys.exit(1 if isinstance(error, DataError) else 2)
    except subprocess.CalledProcessError as error:
        # The command has said why.
        sys.exit(1 if error.returncode == 1 else 2)
    except KeyboardInterrupt:
        print("stonecount-train: stopped; the same command resumes", file=sys.stderr)
        sys.exit(130)


if __name__ == "__main__":
    main()
