"""The command beside sgfmill and NumPy, with the answers checked. Needs ../shared/data."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
from sgfmill import sgf, sgf_moves
from timing import FOLDER, SHARED, command, made, main, race

#: sgfmill would take minutes for all games, so its rate is from the first ones.
SGFMILL_GAMES = 400


def stones(*args: object) -> tuple[int, ...]:
    summary = json.loads(command(*args, "--summary", "--format", "json", keep=True))
    return tuple(value for name, value in summary.items() if name.endswith("_stones"))


def sgfmill_stones(paths: list[Path]) -> tuple[int, int]:
    colors: list[str] = []
    for path in paths:
        board, moves = sgf_moves.get_setup_and_moves(sgf.Sgf_game.from_bytes(path.read_bytes()))
        for color, point in moves:
            if point is not None:
                board.play(*point, color)
        colors += (color for color, _ in board.list_occupied_points())
    return colors.count("b"), colors.count("w")


def games() -> None:
    folder = made(
        "train", lambda _: subprocess.run(["tar", "xf", SHARED / "games/train.tar.zst", "-C", FOLDER], check=True)
    )
    paths = sorted(folder.iterdir())
    joined = made("train.sgf", lambda path: path.write_bytes(b"".join(map(Path.read_bytes, paths))))
    first = paths[:SGFMILL_GAMES]
    assert sgfmill_stones(first) == stones(*first) and stones(folder) == stones(joined)
    contenders = {
        "sgfmill, one core": (len(first), lambda: sgfmill_stones(first)),
        "one file, one core": (len(paths), lambda: command(joined, "--threads", 1)),
        "a folder, one core": (len(paths), lambda: command(folder, "--threads", 1)),
        "one file, all cores": (len(paths), lambda: command(joined)),
        "a folder, all cores": (len(paths), lambda: command(folder)),
    }
    race(contenders, "games", rounds=11)

    packed, convert = FOLDER / "out.stones", ["convert", joined, "--positions", "all", "--threads", 1]
    command(*convert, "-o", packed)
    assert stones(packed) == stones(joined, "--positions", "all")
    positions = json.loads(command("info", packed, "--format", "json", keep=True))["boards"]
    contenders = {
        "all positions packed, one core, output discarded": (positions, lambda: command(*convert, "--to", "stones")),
        "the same, to a new file": (positions, lambda: command(*convert, "-o", packed)),
    }
    race(contenders, "positions", prepare=lambda: packed.unlink(missing_ok=True))
    packed.unlink()


def katago() -> None:
    def copy(folder: Path) -> None:
        folder.mkdir()
        for index in range(300):
            shutil.copy(SHARED / "katago/benchmark_data_1024.npz", folder / f"{index}.npz")

    def with_numpy() -> tuple[int, ...]:
        planes = (np.load(path)["binaryInputNCHWPacked"][:, 1:3] for path in folder.iterdir())
        return tuple(sum(np.unpackbits(both, axis=2).sum(axis=2).sum(axis=0) for both in planes))

    folder, rows = made("katago", copy), 300 * 1024
    assert with_numpy() == stones(folder)
    contenders = {
        "`numpy.load`, `unpackbits` of two planes, `sum`": (rows, with_numpy),
        "stonecount": (rows, lambda: command(folder)),
        "stonecount, one core": (rows, lambda: command(folder, "--threads", 1)),
    }
    race(contenders, "rows")


def arrays() -> None:
    def with_numpy(path: Path) -> tuple[int, int]:
        boards = np.load(path, mmap_mode="r").reshape(-1, 361)
        black = white = 0
        for start in range(0, len(boards), 1024):
            chunk = boards[start : start + 1024]
            black += int((chunk == 1).view(np.uint8).sum(axis=1, dtype=np.uint16).sum())
            white += int((chunk == -1).view(np.uint8).sum(axis=1, dtype=np.uint16).sum())
        return black, white

    for dtype, count in [("int8", 2_000_000), ("float32", 500_000)]:
        boards = np.random.default_rng(0).integers(-1, 2, (count, 19, 19), np.int8)
        path = made(f"{dtype}.npy", lambda path, boards=boards, dtype=dtype: np.save(path, boards.astype(dtype)))
        assert with_numpy(path) == stones(path)
        contenders = {
            f"{dtype}, NumPy: load, compare, sum": (
                count,
                lambda p=path: [(a == v).sum((1, 2)) for a in [np.load(p)] for v in (1, -1)],
            ),
            f"{dtype}, NumPy: memmap, in chunks, narrow sums": (count, lambda p=path: with_numpy(p)),
            f"{dtype}, stonecount": (count, lambda p=path: command(p)),
        }
        race(contenders, "boards", rounds=3)


if __name__ == "__main__":
    main(games, katago, arrays)
