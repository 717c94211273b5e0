"""Turns what users pass into what the extension module reads."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._storage import Remote, is_url, local_file_behind

if TYPE_CHECKING:
    from typing_extensions import Buffer

    Source = str | os.PathLike[str] | Buffer | NDArray[Any]

NativeSource = dict[str, Any]
NativeOptions = list[tuple[str, str]]

MOVERS = ("mover", "opponent")


class Options(TypedDict, total=False):
    """The keywords that say how to read. Each means what the command's flag of that name does."""

    where: str | Iterable[str] | None
    #: Also a range of moves, as in "30..150", `(30, 150)` or `range(30, 151)`.
    positions: str | int | tuple[int, int] | range
    size: int
    symbols: str | tuple[str | int, str | int, str | int]
    column: str
    array: str
    layout: Literal["boards", "openspiel", "minigo", "pgx", "pettingzoo", "katago"]
    planes: tuple[int, int]
    sides: Literal["colors", "movers"]
    plane_axis: Literal["first", "last"] | int
    color_plane: tuple[int, Literal["black", "white"]]
    keep_going: bool
    threads: int
    kernel: str
    mmap: bool


def native_options(options: Mapping[str, Any]) -> NativeOptions:
    def text(name: str, value: Any) -> str:
        if name not in Options.__annotations__:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if isinstance(value, range) and value.step == 1:
            value = (value.start, value.stop - 1)
        if isinstance(value, tuple | list):
            return {"color_plane": ":", "positions": ".."}.get(name, ",").join(map(str, value))
        return str(bool(value) if name in ("keep_going", "mmap") else value)

    given = {name: value for name, value in options.items() if value is not None}
    return [("where", each) for each in conditions(given.pop("where", None))] + [
        (name, text(name, value)) for name, value in given.items()
    ]


def conditions(where: str | Iterable[str] | None) -> list[str]:
    return [where] if isinstance(where, str) else list(where or [])


def is_single(source: object) -> bool:
    """Whether `source` is one input, and not a collection of them."""
    singles = (str, os.PathLike, bytes, bytearray, memoryview)
    return isinstance(source, singles) or hasattr(source, "__array__") or hasattr(source, "madvise")


def native_sources(source: "Source | Iterable[Source]", remote: Remote) -> Iterator[NativeSource]:
    for item in [source] if is_single(source) or not isinstance(source, Iterable) else source:
        if isinstance(item, str) and is_url(item):
            for file in remote.files(item):
                yield {"remote": json.dumps(file)}
                if path := local_file_behind(file["path"]):
                    yield {"hidden": path}
        elif isinstance(item, str | os.PathLike):
            yield {"path": os.fsdecode(item)}
        elif hasattr(item, "__array__"):
            yield _array(np.asarray(item), getattr(item, "sides", None) == MOVERS)
        elif is_single(item):
            view = memoryview(item)  # type: ignore[arg-type]
            yield {"data": np.frombuffer(view if view.contiguous else view.tobytes(), np.uint8)}
        else:
            raise TypeError(f"expected a path, bytes or a NumPy array, or a list of those, not {type(item).__name__}")


def _array(array: NDArray[Any], movers: bool) -> NativeSource:
    """An array as the header and content of a .npy file. It is copied only if it has gaps."""
    fortran = array.flags.f_contiguous and not array.flags.c_contiguous
    header = repr({"descr": array.dtype.str, "fortran_order": fortran, "shape": array.shape})
    stored = np.ascontiguousarray(array.T if fortran else array).reshape(-1)
    data = np.empty(0, np.uint8) if array.dtype.hasobject else stored.view(np.uint8)
    return {"header": header, "movers": movers, "data": data}
