"""Results as columns of NumPy arrays, which pandas and all readers of Arrow take."""

from __future__ import annotations

import math
import sys
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import UsageError

if TYPE_CHECKING:
    from typing_extensions import Self

Names = str | Iterable[str]

#: Outside games these are -1. Any other column of integers with an unknown value becomes one of floats, as in pandas.
_PLACE_IN_GAME = ("game", "move")


def column_names(names: Names | None) -> list[str] | None:
    """Takes a list of names, or one text with commas as on the command line."""
    if names is None:
        return None
    if not (listed := [name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names)]):
        raise UsageError("a table needs at least one column")
    return listed


def missing_sides(names: list[str] | None) -> list[str]:
    """The further columns that give the boards among `names` their shape."""
    return [side for side in ("height", "width") if names and "board" in names and side not in names]


class Columns:
    """A table whose columns are both keys and attributes.

    It has a dict's methods, but is neither a dict nor a `Mapping`. Polars would read the NaN and -1 of their arrays,
    and not the nulls of the Arrow stream.
    """

    def __init__(self, columns: Mapping[str, NDArray[Any]] | Iterable[tuple[str, NDArray[Any]]] = ()) -> None:
        self._arrays = dict(columns)
        #: The columns of floats that stand for integers.
        self._integers: set[str] = set()

    @classmethod
    def _of(cls, table: _native.Table, hidden: Iterable[str] = ()) -> Self:
        """Converts a table. The `hidden` columns only serve to shape its boards."""
        result = cls()
        for name, is_date, values, nulls in table.to_numpy():
            if is_date:
                values = np.where(nulls, np.datetime64("NaT", "D"), values.astype("datetime64[D]"))
            elif values.dtype != object and name != "board" and nulls.any():
                result._integers.update([name] if values.dtype.kind == "i" else [])
                values = np.where(nulls, -1 if name in _PLACE_IN_GAME else np.nan, values)
            result._arrays[name] = values
        if "board" in result:
            result["board"] = _shaped(result["board"], result["height"], result["width"])
        for name in hidden:
            del result[name]
        return result

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """To pandas this is a dict, since it takes named columns only from types that Polars would take too."""
        return dict if sys._getframe(1).f_globals.get("__name__", "").startswith("pandas.") else type(self)

    def keys(self) -> KeysView[str]:
        return self._arrays.keys()

    def values(self) -> ValuesView[NDArray[Any]]:
        return self._arrays.values()

    def items(self) -> ItemsView[str, NDArray[Any]]:
        return self._arrays.items()

    def get(self, name: str, default: Any = None) -> Any:
        return self._arrays.get(name, default)

    def pop(self, name: str, *default: Any) -> Any:
        return self._arrays.pop(name, *default)

    def update(self, columns: Mapping[str, NDArray[Any]] | None = None, /, **more: NDArray[Any]) -> None:
        for name, values in dict(columns or {}, **more).items():
            self[name] = values

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[name]

    def __setitem__(self, name: str, values: NDArray[Any]) -> None:
        self._arrays[name] = values
        self._integers.discard(name)

    def __delitem__(self, name: str) -> None:
        del self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __getattr__(self, name: str) -> NDArray[Any]:
        arrays: dict[str, NDArray[Any]] = self.__dict__.get("_arrays", {})
        if name not in arrays:
            raise AttributeError(f"there is no column {name!r}; the columns are {', '.join(arrays)}")
        return arrays[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._arrays!r})"

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """The columns with nulls for unknown values, for Polars, DuckDB and PyArrow."""
        columns = [(name, *self._with_nulls(name, np.asarray(values))) for name, values in self.items()]
        return _native.Table(columns).__arrow_c_stream__()

    def _with_nulls(self, name: str, values: NDArray[Any]) -> tuple[object, NDArray[np.bool_]]:
        """A column as the extension module takes it, and which of its rows are null."""
        nulls = np.zeros(len(values), bool)
        if values.ndim > 1:
            rows = values.reshape(len(values), math.prod(values.shape[1:]))
            starts = np.arange(len(rows) + 1, dtype=np.int64) * rows.shape[1]
            flat = np.ascontiguousarray(rows, np.int8 if rows.dtype == np.int8 else np.float32).reshape(-1)
            return (flat, starts), np.isnan(rows).all(1)
        if values.dtype == object and isinstance(next((it for it in values if it is not None), None), np.ndarray):
            lengths = [0 if board is None else board.size for board in values]
            flat = np.concatenate([board.reshape(-1) for board in values if board is not None])
            return (flat, np.cumsum([0, *lengths], dtype=np.int64)), np.equal(lengths, 0)
        if values.dtype.kind == "M":
            return {"days": values.astype("datetime64[D]").view(np.int64).astype(np.int32)}, np.isnat(values)
        if values.dtype.kind == "f":
            nulls = np.isnan(values)
            return np.where(nulls, 0, values).astype(np.int64 if name in self._integers else np.float64), nulls
        if values.dtype.kind in "iub":
            narrow = np.can_cast(values.dtype, np.int32)
            return values.astype(np.int32 if narrow else np.int64), values < 0 if name in _PLACE_IN_GAME else nulls
        return values.tolist(), nulls


def _shaped(cells: NDArray[np.int8], heights: NDArray[Any], widths: NDArray[Any]) -> NDArray[Any]:
    """Boards of one size as N x H x W, and others as an array of objects. A skipped game has None."""
    if not len(heights):
        return cells.reshape(0, 19, 19)
    if (heights == heights[0]).all() and (widths == widths[0]).all():
        return cells.reshape(len(heights), heights[0], widths[0])
    sides = np.nan_to_num([heights, widths]).astype(np.int64).T
    flat = np.split(cells, np.cumsum(sides.prod(1))[:-1])
    boards = (board.reshape(shape) if board.size else None for board, shape in zip(flat, sides, strict=True))
    return np.fromiter(boards, object, len(flat))
