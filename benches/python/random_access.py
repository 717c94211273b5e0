"""`stonecount.open` on the same real positions in each stored format, and `training_set`. Needs ../shared/data."""

import functools
from pathlib import Path

import numpy as np
import stonecount
from timing import SHARED, command, made, main, race

PICKS = 1 << 17
LARGEST_SIDE = 21


def stored(ending: str) -> Path:
    archive = SHARED / "games/train.tar.zst"
    return made(f"train.{ending}", lambda path: command("convert", archive, "--positions", "all", "-o", path))


def real_positions() -> None:
    paths = [stored("stones"), stored("games")]
    picks = np.random.default_rng(0).integers(0, len(stonecount.open(paths[0])), PICKS)
    expected = stonecount.open(paths[0], pad_to=LARGEST_SIDE)[picks[:9999]]
    assert expected.any() and all(
        np.array_equal(stonecount.open(path, pad_to=LARGEST_SIDE)[picks[:9999]], expected) for path in paths
    )

    def in_batches(boards: stonecount.Boards) -> None:
        for batch in picks.reshape(-1, 256):
            boards[batch]

    def one_by_one(boards: stonecount.Boards) -> None:
        for index in indices:
            boards[index]

    indices, contenders = picks.tolist(), {}
    for path in paths:
        # A block's checksum is verified on first use, so the file that stays open is used once beforehand.
        reopen = functools.partial(stonecount.open, path, pad_to=LARGEST_SIDE)
        in_batches(boards := reopen())
        contenders |= {
            f"{path.name}, random batches of 256": (PICKS, functools.partial(in_batches, boards)),
            f"{path.name}, `boards[i]`": (PICKS, functools.partial(one_by_one, boards)),
            f"{path.name}, batches from a fresh `open`": (PICKS, lambda reopen=reopen: in_batches(reopen())),
        }
    race(contenders, "boards", rounds=3)


def training_set() -> None:
    items = stonecount.training_set(stored("games"), symmetries=True)
    boards = stonecount.open(stored("games"), pad_to=LARGEST_SIDE)
    batches = np.random.default_rng(0).integers(0, len(items), (PICKS // 1024, 256))
    assert np.all(items[batches[0]]["planes"][:, 0].sum((1, 2)) >= 81)
    race(
        {
            "`training_set`, random batches of 256": (batches.size, lambda: [len(items[batch]) for batch in batches]),
            "`open`, the bare boards": (batches.size, lambda: [len(boards[batch]) for batch in batches]),
        },
        "positions",
        rounds=3,
    )


if __name__ == "__main__":
    main(real_positions, training_set)
