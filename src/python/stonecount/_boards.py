"""`open` and `write`."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._sources import NativeOptions, NativeSource, Options, is_single, native_options, native_sources
from ._storage import Remote

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source

_BOARDS_A_BATCH = 4096


class Boards:
    """The boards of a packed file, as int8 arrays: 1 for black or the mover, -1 for the other side.

    An integer gives one board. A slice, an array of indices or a mask gives a batch. It pickles as its
    path, so the workers of a data loader each map the file for themselves.
    """

    __module__ = "stonecount"

    def __init__(self, path: str | os.PathLike[str], pad_to: int | tuple[int, int] | None = None) -> None:
        #: The file's absolute path.
        self.path = os.path.abspath(os.fsdecode(path))
        self._frame = (pad_to, pad_to) if isinstance(pad_to, int) else pad_to
        self._packed = _native.Packed(self.path)

    @property
    def sides(self) -> tuple[str, ...]:
        """What 1 and -1 stand for: ("black", "white") or ("mover", "opponent")."""
        return tuple(self._packed.sides())

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, key: ArrayLike | slice) -> NDArray[np.int8]:
        indices = self._indices(key)
        cells, height, width = self._packed.take(np.ascontiguousarray(indices).reshape(-1), self._frame)
        return cells.view(np.int8).reshape(*indices.shape, height, width)

    def _indices(self, key: ArrayLike | slice) -> NDArray[np.int64]:
        boards = len(self)
        if isinstance(key, slice):
            return np.arange(*key.indices(boards), dtype=np.int64)
        if isinstance(key, tuple):
            raise TypeError("a tuple is no index here; pick the boards first, as in boards[i][row, column]")
        indices = np.asarray(key)
        if indices.dtype == bool and indices.shape == (boards,):
            return np.flatnonzero(indices).astype(np.int64)
        if indices.size and indices.dtype.kind not in "iu":
            raise IndexError(f"indices must be integers, or a mask of length {boards}")
        if indices.size and not -boards <= int(indices.min()) <= int(indices.max()) < boards:
            raise IndexError(f"index out of range for {boards} boards")
        indices = indices.astype(np.int64)
        return np.where(indices < 0, indices + boards, indices)

    def __iter__(self) -> Iterator[NDArray[np.int8]]:
        return (self[index] for index in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self[:], dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return Boards, (self.path, self._frame)

    def __enter__(self) -> Boards:
        return self

    def __exit__(self, *_: object) -> None:
        """The file is closed when the last reference goes."""

    def __repr__(self) -> str:
        return f"<stonecount.Boards: {len(self)} in {self.path!r}>"


def open(path: str | os.PathLike[str], *, pad_to: int | tuple[int, int] | None = None) -> Boards:
    """Opens a `.stones` file for random access. A block's checksum is verified when it is first used.

    Args:
        path: An uncompressed packed file.
        pad_to: A side, or a height and a width. Smaller boards are padded with zeros at the right and
            below, so that boards of mixed sizes fit one batch.
    """
    return Boards(path, pad_to)


def write(
    path: str | os.PathLike[str],
    boards: Source | Iterable[Source],
    *,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> int:
    """Packs boards into a file, which appears whole or not at all. Returns their number.

    Args:
        path: The file. It is packed unless it ends in `.txt` or `.npy`; `.gz` or `.zst` compresses it.
        boards: An N x H x W array of 1, -1 and 0, anything else that `count` takes, or an iterable of
            boards or batches of any sizes. A generator is not held in memory.
        storage_options: For fsspec, if a source is a URL.
        **options: As for `count`. Pass `sides="movers"` if 1 is the player to move.
    """
    remote = Remote(storage_options)

    def sources() -> Iterator[tuple[NativeSource, NativeOptions]]:
        for item in _batched(boards):
            # Here an array is meant as boards unless something says otherwise.
            plain = isinstance(item, np.ndarray) and item.ndim == 3 and "planes" not in options
            settings = native_options({"layout": "boards" if plain else None, **options})
            yield from ((source, settings) for source in native_sources(item, remote))

    return _native.write(os.fsdecode(path), sources(), remote)


def _batched(boards: Any) -> Iterator[Any]:
    """The items of `boards`, with single boards of one shape stacked."""

    def shape(item: Any) -> tuple[int, ...] | None:
        return item.shape if isinstance(item, np.ndarray) and item.ndim == 2 and max(item.shape) <= 52 else None

    items = [boards] if is_single(boards) and not isinstance(boards, Boards) else boards
    # A generator may hand out one buffer again and again.
    arrays = (np.array(item) if isinstance(item, list) or shape(item) else item for item in items)
    for is_board, group in itertools.groupby(arrays, shape):
        if not is_board:
            yield from group
        while batch := list(itertools.islice(group, _BOARDS_A_BATCH)):
            yield np.stack(batch)
