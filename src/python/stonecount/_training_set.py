"""`training_set`, the moves of stored games as examples for a network."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._boards import Path, absolute_paths, indices_of
from ._errors import DataError, UsageError
from ._sources import conditions

Batch = dict[str, NDArray[Any]]

_PARTS = {"all": None, "train": False, "valid": True}
_SHAPES = {"planes": (22, 19, 19), "globals": (19,)}


class TrainingSet:
    """An item for each move played: a network's inputs before it, the move, and who won. See `training_set`."""

    __module__ = "stonecount"

    def __init__(
        self,
        paths: Path | Iterable[Path],
        part: Literal["all", "train", "valid"] = "all",
        valid_share: float = 0.02,
        where: str | Iterable[str] | None = None,
        symmetries: bool = False,
        seed: int = 0,
    ) -> None:
        if part not in _PARTS:
            raise UsageError(f"part must be 'all', 'train' or 'valid', not {part!r}")
        if not (0 <= valid_share <= 1 and 0 <= seed < 2**64):
            raise UsageError("valid_share must be from 0 to 1, and seed from 0 to 2**64 - 1")
        #: The absolute path of each file.
        self.paths = absolute_paths(paths)
        #: Another value draws other symmetries, and leaves the parts as they are.
        self.epoch = 0
        self._seed = seed if symmetries else None
        self._stored = _native.StoredGames(self.paths)
        stretches = self._stored.choose(conditions(where), _PARTS[part], valid_share, seed).astype(np.int64)
        self._games, first_moves, lengths = stretches.reshape(-1, 3).T.copy()
        self._ends = np.cumsum(lengths)
        self._moves_left_out = first_moves - (self._ends - lengths)

    def __len__(self) -> int:
        return int(self._ends[-1]) if len(self._ends) else 0

    def __getitem__(self, key: ArrayLike | slice) -> Batch:
        indices = indices_of(key, len(self), "items")
        stretches = np.searchsorted(self._ends, indices.reshape(-1), side="right")
        symmetries = None if self._seed is None else (self._seed, self.epoch)
        flat = self._stored.encode(indices.reshape(-1) + self._moves_left_out[stretches], symmetries)
        flat |= {"game": self._games[stretches], "move_number": flat.pop("move_number")}
        # The empty index turns an array of no dimensions into a number.
        return {name: values.reshape((*indices.shape, *_SHAPES.get(name, ())))[()] for name, values in flat.items()}

    def __getitems__(self, indices: Sequence[int]) -> list[Batch]:
        """PyTorch's loader fetches a whole batch by this, in one call."""
        batch = self[indices]
        return [dict(zip(batch, item, strict=True)) for item in zip(*batch.values(), strict=True)]

    def __iter__(self) -> Iterator[Batch]:
        return (self[index] for index in range(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_stored": len(self._stored)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _stored=_native.StoredGames(state["paths"]))
        if len(self._stored) != state["_stored"]:
            raise DataError(f"{', '.join(self.paths)}: the games have changed since the training set was made")

    def __repr__(self) -> str:
        return f"<stonecount.TrainingSet: {len(self)} moves of {len(np.unique(self._games))} games>"


def training_set(
    paths: Path | Iterable[Path],
    part: Literal["all", "train", "valid"] = "all",
    valid_share: float = 0.02,
    where: str | Iterable[str] | None = None,
    symmetries: bool = False,
    seed: int = 0,
) -> TrainingSet:
    """Opens `.games` files as examples for a network, one for each move played.

    An integer gives one item. A slice, an array of indices or a mask gives a batch. Both are dicts:

    - `planes`, `globals`: float32, N x 22 x 19 x 19 and N x 19. They are the inputs of KataGo's networks before the
      move. A smaller board lies at the top left.
    - `move`: `y * 19 + x` from the top left, or 361 for a pass.
    - `won`: 1 if the mover won, -1 if not, 0 if the result is unknown or a draw.
    - `game`, `move_number`: the game's row in `stonecount.games(paths)`, and the moves played before. Both start at 0.

    It pickles, and releases the GIL. Games on boards over 19x19 are left out, with a `DataWarning`.

    Args:
        paths: One `.games` file, or a list of them.
        part: "train" and "valid" split the games, and keep those with one position after move 60 on one side.
        valid_share: The chance of each game to be in "valid".
        where: Conditions as for `convert --where`. Those on a board, `move` too, apply to the one before the move.
        symmetries: Draws one of the eight rotations and reflections for each item, and turns its planes and move.
        seed: Decides the parts and the symmetries.
    """
    return TrainingSet(paths, part, valid_share, where, symmetries, seed)
