"""Draws batches from stored games and from KataGo's rows. The boards of a batch have one size, and no padding."""

from __future__ import annotations

import warnings
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from .._errors import DataError, DataWarning, UsageError
from .._games import games
from .._training_set import training_set
from .model import GLOBALS, PLANES

SIDE = 19
POINTS = SIDE * SIDE
#: The result of a human game says little about one position of it, so it weighs less than a row's value.
RESULT_WEIGHT = 0.1

Arrays = dict[str, NDArray[Any]]
Size = tuple[int, int]

_ROW_SHAPES = {
    "binaryInputNCHWPacked": (PLANES, (POINTS + 7) // 8),
    "globalInputNC": (GLOBALS,),
    "policyTargetsNCMove": (2, POINTS + 1),
    "globalTargetsNC": (64,),
    "scoreDistrN": (2 * (POINTS + 60),),
    "valueTargetsNCHW": (5, SIDE, SIDE),
}
#: KataGo 1.17 has added columns to `globalTargetsNC`, after those that are used.
_WIDER_TARGETS = 80
_OWNERSHIP_UNIT = 120
#: The first part of a game's hash has this many values. `training_set` splits by the same number.
_HASH_VALUES = 2**22


class Group(Protocol):
    """Examples with one size of board."""

    def __len__(self) -> int: ...

    def padded(self, indices: NDArray[np.int64]) -> Arrays:
        """Returns inputs and targets on 19x19. `weights` has those of policy, outcome, score with ownership, lead."""
        ...


class _Moves:
    def __init__(self, paths: list[Path], size: Size, valid_share: float, validation: bool) -> None:
        where = f"height={size[0]},width={size[1]}"
        self._items = training_set(paths, "valid" if validation else "train", valid_share, where)

    def __len__(self) -> int:
        return len(self._items)

    def padded(self, indices: NDArray[np.int64]) -> Arrays:
        items, count = self._items[indices], len(indices)
        won = items["won"]
        return {
            "planes": items["planes"],
            "globals": items["globals"],
            "policy": items["move"][:, None] == np.arange(POINTS + 1),
            "outcome": np.stack([won > 0, won < 0, np.zeros(count)], 1),
            "score": np.zeros((count, 3)),
            "ownership": np.zeros((count, SIDE, SIDE)),
            "weights": np.stack([np.ones(count), RESULT_WEIGHT * abs(won), np.zeros(count), np.zeros(count)], 1),
        }


class _Rows:
    def __init__(self, parts: list[Arrays]) -> None:
        self._arrays = {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}

    def __len__(self) -> int:
        return len(self._arrays["weights"])

    def padded(self, indices: NDArray[np.int64]) -> Arrays:
        rows = {name: values[indices] for name, values in self._arrays.items()}
        return rows | {"planes": _unpack(rows["planes"]), "ownership": rows["ownership"] / _OWNERSHIP_UNIT}


def _unpack(planes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.unpackbits(planes, axis=-1, count=POINTS).reshape(*planes.shape[:-1], SIDE, SIDE)


def _read_rows(path: Path) -> Arrays:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {name.removesuffix(".npy"): name for name in archive.namelist()}
            if missing := [name for name in _ROW_SHAPES if name not in members]:
                raise ValueError(f"it has no {missing[0]}")
            stored = {name: np.lib.format.read_array(archive.open(members[name])) for name in _ROW_SHAPES}
        count = stored["globalInputNC"].shape[:1]
        if stored["globalTargetsNC"].shape[1:] == (_WIDER_TARGETS,):
            stored["globalTargetsNC"] = stored["globalTargetsNC"][:, : _ROW_SHAPES["globalTargetsNC"][0]]
        for name, shape in _ROW_SHAPES.items():
            if stored[name].shape != (*count, *shape) or stored[name].dtype.kind not in "iuf":
                raise ValueError(f"{name} is {stored[name].dtype} of {stored[name].shape}, not of {(*count, *shape)}")
            if stored[name].dtype.kind == "f" and (bad := np.argwhere(~np.isfinite(stored[name]))).size:
                raise ValueError(f"row {bad[0, 0] + 1} of {name} has a number that is not finite")
    except (ValueError, EOFError, MemoryError, NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
        raise DataError(f"{path}: cannot be read as KataGo's training rows: {error}", str(path)) from None

    targets, maps = stored["globalTargetsNC"].astype(np.float32), stored["valueTargetsNCHW"]
    # Averages of later estimates are less noisy than the result alone.
    averaged = (2 / 3) * (1 - targets[:, 24:25])
    outcome = (1 - averaged) * targets[:, 0:3] + averaged * (targets[:, 4:7] + targets[:, 8:11]) / 2
    scores = np.arange(_ROW_SHAPES["scoreDistrN"][0]) - (POINTS + 59.5)
    mean, square = (np.einsum("ns,s->n", stored["scoreDistrN"], scores**power) / 100 for power in (1, 2))
    weights = np.stack([targets[:, 26], 1 - targets[:, 35], targets[:, 27], targets[:, 29]], 1)
    return {
        "planes": stored["binaryInputNCHWPacked"].astype(np.uint8, copy=False),
        "globals": stored["globalInputNC"],
        "policy": stored["policyTargetsNCMove"][:, 0],
        "outcome": outcome,
        "score": np.stack([targets[:, 3], np.maximum(square - mean**2, 0), targets[:, 21]], 1),
        "ownership": np.where(targets[:, 34, None, None] > 0, maps[:, 4], maps[:, 0] * _OWNERSHIP_UNIT),
        "weights": weights * targets[:, 25:26],
        "hash": targets[:, 41],
    }


@dataclass
class Source:
    """The examples of some files, by the size of their boards."""

    name: str
    train: dict[Size, Group]
    valid: dict[Size, Group]

    @classmethod
    def open(cls, name: str, paths: list[Path], valid_share: float) -> Source:
        """Takes `.games` files or `.npz` files. A game's examples are all on one side of the split."""
        if not paths or len({path.suffix.lower() == ".npz" for path in paths}) > 1:
            raise UsageError(f"{name}: must hold either .games or .npz files")
        split = _split_rows if paths[0].suffix.lower() == ".npz" else _split_games
        parts = split(paths, valid_share)
        train, valid = ({size: group for size, group in sorted(part.items()) if len(group)} for part in parts)
        if not train:
            raise DataError(f"{name}: holds nothing to train on", name)
        return cls(name, train, valid)


def _split_games(paths: list[Path], valid_share: float) -> list[dict[Size, Group]]:
    # This refuses other formats, and warns of boards that are too large.
    training_set(paths)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DataWarning)
        table = games(paths)
    sizes = {(int(h), int(w)) for h, w in zip(table["height"], table["width"], strict=True) if h >= 2 and w >= 2}
    fitting = [size for size in sizes if max(size) <= SIDE]
    return [{size: _Moves(paths, size, valid_share, validation) for size in fitting} for validation in (False, True)]


def _split_rows(paths: list[Path], valid_share: float) -> list[dict[Size, Group]]:
    parts: list[dict[Size, list[Arrays]]] = [defaultdict(list), defaultdict(list)]
    for path in paths:
        rows = _read_rows(path)
        board, is_valid = _unpack(rows["planes"][:, 0]), rows.pop("hash") < valid_share * _HASH_VALUES
        heights, widths = board[:, :, 0].sum(1), board[:, 0].sum(1)
        outline = (np.arange(SIDE)[:, None] < heights[:, None, None]) & (np.arange(SIDE) < widths[:, None, None])
        if (bad := np.flatnonzero((board != outline).any((1, 2)) | (heights == 0))).size:
            raise DataError(f"{path}: row {bad[0] + 1}: plane 0 is no rectangle at the top left", str(path))
        for height, width, validation in np.unique(np.stack([heights, widths, is_valid], 1), axis=0).tolist():
            chosen = (heights == height) & (widths == width) & (is_valid == validation)
            parts[validation][height, width].append({name: values[chosen] for name, values in rows.items()})
    return [{size: _Rows(files) for size, files in part.items()} for part in parts]


def draw(groups: dict[Size, Group], count: int, random: np.random.Generator) -> Arrays:
    """Draws a size by its share of the examples, then examples of that size, and one symmetry for them."""
    lengths = np.array([len(group) for group in groups.values()])
    (height, width), group = list(groups.items())[random.choice(len(groups), p=lengths / lengths.sum())]
    batch = group.padded(random.integers(len(group), size=count))
    flip_rows, flip_columns, transpose = random.integers(2, size=3)

    def turn(maps: NDArray[Any]) -> NDArray[Any]:
        maps = maps[..., :height, :width][..., :: 1 - 2 * flip_rows, :: 1 - 2 * flip_columns]
        return maps.swapaxes(-1, -2) if transpose else maps

    points = turn(batch["policy"][:, :POINTS].reshape(count, SIDE, SIDE)).reshape(count, -1)
    policy = np.concatenate([points, batch["policy"][:, POINTS:]], 1)
    batch["policy"] = policy / np.maximum(policy.sum(1, keepdims=True), 1e-9)
    batch["planes"], batch["ownership"] = turn(batch["planes"]), turn(batch["ownership"]).reshape(count, -1)
    return {name: np.ascontiguousarray(values, np.float32) for name, values in batch.items()}
