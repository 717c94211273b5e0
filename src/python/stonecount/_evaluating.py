"""`evaluate`, the judgment of boards by a network."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import UsageError
from ._sources import NativeOptions, NativeSource, Options, native_options, native_sources
from ._storage import Remote
from ._tables import Columns, Names, column_names, missing_sides

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source


_MAPS = ("policy", "ownership")


class Evaluations(Columns):
    """Columns with an element for each board, as keys and as attributes.

    `polars.DataFrame` and DuckDB take it, and without `policy`, `ownership` and `board` so does `pandas.DataFrame`.
    """

    __module__ = "stonecount"


class EvaluationOptions(Options, total=False):
    """The keywords of `evaluate` that its cluster forms take too."""

    network: str | os.PathLike[str] | None
    precision: Literal["f32", "bf16", "int8"]
    columns: Names | None
    visits: int
    meta: bool
    policy: bool
    ownership: bool
    pad_to: int | tuple[int, int] | None
    to_move: Literal["black", "white"] | None
    komi: float | None
    rules: str
    seed: int


@dataclass(frozen=True)
class EvaluationRequest:
    """What to evaluate with, and what to return. It travels with each task of a cluster."""

    network: str | None
    precision: str = "f32"
    columns: list[str] | None = None
    #: Further columns, which are not among the results.
    hidden: tuple[str, ...] = ()
    visits: int = 1
    meta: bool = False
    policy: bool = False
    ownership: bool = False
    pad_to: int | tuple[int, int] | None = None
    to_move: str | None = None
    komi: float | None = None
    rules: str = "japanese"
    seed: int = 1

    @classmethod
    def split_off(cls, options: EvaluationOptions) -> tuple[EvaluationRequest, dict[str, Any]]:
        """Returns the request that `options` make, and the options that are about reading."""
        reading: dict[str, Any] = dict(options)
        network = network_path(reading.pop("network", None))
        own = {name: reading.pop(name) for name in cls.__dataclass_fields__ if name in reading and name != "hidden"}
        own["columns"] = column_names(own.get("columns"))
        own |= {name: True for name in _MAPS if name in (own["columns"] or ())}
        request = cls(network, **own)
        if not 1 <= request.visits <= 10**9 or request.seed < 0:
            raise UsageError("visits must be from 1 to 1000000000, and seed must not be negative")
        return request, reading

    @property
    def frame(self) -> tuple[int, int] | None:
        return (self.pad_to, self.pad_to) if isinstance(self.pad_to, int) else self.pad_to

    @property
    def native_columns(self) -> list[str] | None:
        """The columns without the policy and the ownership, which come as padded arrays."""
        if self.columns is None:
            return None
        return [name for name in self.columns if name not in _MAPS] + list(self.hidden) or ["case"]

    def names(self, found: Iterable[str]) -> list[str]:
        """Those of the columns that a run has `found` which were asked for, in their order."""
        asked, found = self.columns or [], list(found)
        only_needed = set(self.native_columns or ()) - set(asked)
        kept = [name for name in found if name not in only_needed and name not in _MAPS]
        for name in sorted(set(found) & set(_MAPS), key=[*asked, *_MAPS].index):
            kept.insert(asked.index(name) if name in asked else len(kept), name)
        return kept

    def run(
        self, sources: list[NativeSource], remote: Remote, options: NativeOptions
    ) -> tuple[_native.Table, dict[str, NDArray[np.float32]]]:
        """Returns the table, and the arrays that were asked for."""
        raw = _native.evaluate(sources, remote, options, load_network(self.network, self.precision), self)
        height, width = raw["frame"]
        shapes = {"policy": (-1, height * width + 1), "ownership": (-1, height, width)}
        return raw["table"], {name: raw[name].reshape(shape) for name, shape in shapes.items() if getattr(self, name)}


def network_path(given: str | os.PathLike[str] | None) -> str | None:
    path = given or os.environ.get("STONECOUNT_NETWORK")
    return os.path.abspath(path) if path else None


def load_network(path: str | None, precision: str) -> _native.Network:
    status = os.stat(path) if path else None
    return _load(path, precision, (status.st_ino, status.st_size, status.st_mtime_ns) if status else ())


@functools.lru_cache(maxsize=1)
def _load(path: str | None, precision: str, _version: tuple[int, ...]) -> _native.Network:
    """Loading a large network takes seconds, so the last one is kept until its file changes."""
    return _native.Network(path, precision)


def evaluate(
    source: Source | Iterable[Source],
    *,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[EvaluationOptions],
) -> Evaluations:
    """Judges each board with a network, as `stonecount go evaluate` does.

    Args:
        source: Anything that `count` takes. Games bring their history, komi and rules.
        storage_options: For fsspec, if a source is a URL.
        **options: Those of `count`, and the following.

    Keyword Args:
        network: A KataGo network file. The default is the one that `STONECOUNT_NETWORK` names, or the built-in one.
        precision: The numbers in which a transformer multiplies. `bf16` and `int8` are faster and less exact.
        columns: The columns to give, as for `go evaluate --columns`. `policy` and `ownership` are the arrays below.
        visits: The visits of each board's search. The default of 1 is the network's own answer.
        meta: Adds players, ranks, date and result.
        policy: Adds the network's probability of each move, N x (H * W + 1), by rows and with the pass last.
        ownership: Adds the expected owner of each point, N x H x W, from 1 for Black to -1 for White.
        pad_to: A side, or a height and a width, to which those arrays are padded with zeros.
        to_move: The side to move where the input does not say.
        komi: The komi where the input gives none.
        rules: The rules where the input names none.
        seed: Chooses the symmetries under which a search sees positions.

    Returns:
        The columns `case`, `file`, `game`, `move`, `to_move`, `komi`, `lead`, `win_probability` and `best_move`.
        The lead and the probability are Black's. `game` and `move` are -1 outside games.
    """
    (request, reading), remote = EvaluationRequest.split_off(options), Remote(storage_options)
    request = replace(request, hidden=tuple(missing_sides(request.columns)))
    table, arrays = request.run(list(native_sources(source, remote)), remote, native_options(reading))
    result = Evaluations._of(table)
    result._arrays |= arrays
    result._arrays = {name: result[name] for name in request.names(result)}
    return result
