"""`open` and `write`."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import UsageError
from ._sources import (
    MOVERS,
    NativeOptions,
    NativeSource,
    Options,
    conditions,
    is_single,
    native_options,
    native_sources,
)
from ._storage import Remote
from ._tables import Names, column_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source

Path = str | os.PathLike[str]

_BOARDS_A_BATCH = 4096
_MAX_INDEX = 2**63 - 1


def absolute_paths(path: Path | Iterable[Path]) -> list[str]:
    """One path or several, as a list that is not empty."""
    paths = [path] if isinstance(path, str | bytes | os.PathLike) else path
    if not (absolute := [os.path.abspath(os.fsdecode(each)) for each in paths]):
        raise UsageError("there is no file to open")
    return absolute


def indices_of(key: ArrayLike | slice, length: int, things: str) -> NDArray[np.int64]:
    """Checks an index, a slice, an array of indices or a mask, and returns indices that are not negative."""
    if isinstance(key, slice):
        return np.arange(*key.indices(length), dtype=np.int64)
    if isinstance(key, tuple):
        raise TypeError(f"a tuple is no index here; pick the {things} first, as in {things}[i][...]")
    indices = np.asarray(key)
    if indices.dtype == bool and indices.shape == (length,):
        return np.flatnonzero(indices).astype(np.int64)
    if indices.size and indices.dtype.kind not in "iu":
        raise IndexError(f"indices must be integers, or a mask of length {length}")
    if indices.size and not -length <= int(indices.min()) <= int(indices.max()) < length:
        raise IndexError(f"index out of range for {length} {things}")
    indices = indices.astype(np.int64)
    return np.where(indices < 0, indices + length, indices)


class Boards:
    """The boards of `.stones` or `.games` files, as int8 arrays: 1 for black or the mover, -1 for the other side.

    An integer gives one board. A slice, an array of indices or a mask gives a batch. It pickles as its
    paths, so the workers of a data loader each map the files for themselves.
    """

    __module__ = "stonecount"

    def __init__(self, path: Path | Iterable[Path], pad_to: int | tuple[int, int] | None = None) -> None:
        #: The absolute path of each file.
        self.paths = absolute_paths(path)
        #: The absolute path of the first file.
        self.path = self.paths[0]
        self._frame = (pad_to, pad_to) if isinstance(pad_to, int) else pad_to
        self._packed = _native.Packed(self.paths, self._frame)

    @property
    def sides(self) -> tuple[str, ...]:
        """What 1 and -1 stand for: ("black", "white") or ("mover", "opponent")."""
        return tuple(self._packed.sides())

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, key: ArrayLike | slice) -> NDArray[np.int8]:
        # One board is fetched without NumPy's help, whose checks would take many times as long.
        if (type(key) is int and abs(key) <= _MAX_INDEX) or isinstance(key, np.signedinteger):
            return self._packed.board(int(key))
        indices = indices_of(key, len(self), "boards")
        cells, height, width = self._packed.take(np.ascontiguousarray(indices).reshape(-1))
        return cells.view(np.int8).reshape(*indices.shape, height, width)

    def __iter__(self) -> Iterator[NDArray[np.int8]]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return Boards, (self.paths, self._frame)

    def __enter__(self) -> Boards:
        return self

    def __exit__(self, *_: object) -> None:
        """The files are closed when the last reference goes."""

    def __repr__(self) -> str:
        others = f" and {len(self.paths) - 1} more" if len(self.paths) > 1 else ""
        return f"<stonecount.Boards: {len(self)} in {self.path!r}{others}>"


def open(path: Path | Iterable[Path], *, pad_to: int | tuple[int, int] | None = None) -> Boards:
    """Opens `.stones` or `.games` files for random access. A block's checksum is verified when it is first used.

    A `.stones.zst` or `.stones.gz` that stonecount wrote is read by decompressing a frame for each board.

    The boards of a `.games` file are the positions after each move, in the order of `positions="all"`.

    Args:
        path: One file, or a list of files whose boards follow each other.
        pad_to: A side, or a height and a width. Smaller boards are padded with zeros at the right and
            below, so that boards of mixed sizes fit one batch.
    """
    return Boards(path, pad_to)


def write(
    path: str | os.PathLike[str],
    boards: Source | Iterable[Source],
    *,
    columns: Names | None = None,
    exclude: Path | Iterable[Path] = (),
    unique: bool = False,
    symmetries: bool = False,
    sample: int | None = None,
    shuffle: bool = False,
    valid_share: float | None = None,
    shard_rows: int | None = None,
    seed: int = 0,
    to_symbols: str | None = None,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> int:
    """Writes boards or games to a file, which appears whole or not at all. Returns their number.

    Args:
        path: The file. It is `.stones` unless it ends in `.txt`, `.npy`, `.games`, `.sgf`, `.parquet`, `.arrow`,
            `.npz`, `.csv` or `.jsonl`; `.gz` or `.zst` compresses it. To add to it, name it among `boards` too. A name
            with `{part}` or `{shard}` stands for many files, which appear together.
        boards: An N x H x W array of 1, -1 and 0, anything else that `count` takes, or an iterable of
            boards or batches of any sizes. A generator is not held in memory.
        columns: The columns of a table or an `.npz`.
        exclude: Local files or folders whose boards or games are dropped.
        unique: Keeps only the first of equal boards, or of duplicate games.
        symmetries: With `unique` or `exclude`, takes the rotations and reflections of a board as equal.
        sample: Keeps this many boards or games, drawn at random.
        shuffle: Writes them in a random order, by way of the disk.
        valid_share: Each game's chance to be in the part "valid", and not in "train". `path` needs `{part}`.
        shard_rows: The boards or games in each file. `path` needs `{shard}`.
        seed: The same seed gives the same sample, parts and order.
        to_symbols: The symbols of text, such as "X,O,.", or the values of an array, such as "1,2,0".
        storage_options: For fsspec, if a source is a URL.
        **options: As for `count`, such as `where`. Pass `sides="movers"` if 1 is the player to move.
    """
    remote = Remote(storage_options)

    def sources(items: Any, reading: dict[str, Any]) -> Iterator[tuple[list[NativeSource], NativeOptions]]:
        for item in _batched(items):
            if not isinstance(item, Boards):
                # Here an array is meant as boards unless something says otherwise.
                plain = isinstance(item, np.ndarray) and item.ndim == 3 and "planes" not in reading
                yield (
                    list(native_sources(item, remote)),
                    native_options({"layout": "boards" if plain else None, **reading}),
                )
            elif item._frame is None and "sides" not in reading:
                yield [{"path": path} for path in item.paths], native_options({**reading, "positions": "all"})
            else:
                yield [{"hidden": path} for path in item.paths], []
                yield from sources(iter(item), {"sides": "movers" if item.sides == MOVERS else None, **reading})

    if min(sample or 0, shard_rows or 0, seed) < 0:
        raise UsageError("sample, shard_rows and seed must not be negative")
    options["where"] = conditions(options.get("where"))
    selection = {
        "columns": column_names(columns),
        "exclude": [exclude] if isinstance(exclude, str | os.PathLike) else list(exclude),
        "shuffle": bool(shuffle),
        "valid_share": valid_share,
        "shard_rows": shard_rows,
        "unique": bool(unique),
        "symmetries": bool(symmetries),
        "sample": sample,
        "seed": seed,
        "to_symbols": to_symbols,
    }
    items = sources(boards, dict(options))
    is_path = isinstance(boards, str | os.PathLike)
    return _native.write(
        os.fsdecode(path), list(items) if is_path else items, remote, native_options(options), selection
    )


def _batched(boards: Any) -> Iterator[Any]:
    """The items of `boards`, with single boards of one shape stacked."""

    def shape(item: Any) -> tuple[int, ...] | None:
        return item.shape if isinstance(item, np.ndarray) and item.ndim == 2 and max(item.shape) <= 52 else None

    items = [boards] if is_single(boards) else boards
    # A generator may hand out one buffer again and again.
    arrays = (np.array(item) if isinstance(item, list) or shape(item) else item for item in items)
    for is_board, group in itertools.groupby(arrays, shape):
        if not is_board:
            yield from group
        while batch := list(itertools.islice(group, _BOARDS_A_BATCH)):
            yield np.stack(batch)
