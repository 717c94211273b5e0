"""`count`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._sources import Options, native_options, native_sources
from ._storage import Remote
from ._tables import Columns, Names, column_names, missing_sides

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source


class Counts(Columns):
    """Columns with an element for each board, as keys and as attributes.

    `pandas.DataFrame(counts)`, `polars.DataFrame(counts)` and DuckDB take it. It is a mapping, so the number of
    boards is `len(counts.leader)`. Data without colours has `mover` and `opponent` for `black` and `white`.
    """

    __module__ = "stonecount"

    black: NDArray[np.int16]
    white: NDArray[np.int16]
    leader: NDArray[np.str_]


def _positions(raw: dict[str, Any]) -> tuple[NDArray[np.int64], dict[str, NDArray[np.int64]]]:
    """Each board's stretch, and its case, game and move. The last two are -1 outside games."""
    boards, first_case, game, first_move = raw["stretches"].reshape(-1, 4).T
    stretch = np.repeat(np.arange(len(boards)), boards)
    offset = np.arange(len(stretch)) - (np.cumsum(boards) - boards)[stretch]
    in_game = game[stretch] > 0
    return stretch, {
        "case": first_case[stretch] + offset,
        "game": np.where(in_game, game[stretch], -1),
        "move": np.where(in_game, first_move[stretch] + offset, -1),
    }


def count(
    source: Source | Iterable[Source],
    *,
    columns: Names | None = None,
    details: bool = False,
    meta: bool = False,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> Counts:
    """Counts the stones of each board.

    Args:
        source: A path, a URL, the bytes of a file, a NumPy array, or a list of those, in any format that
            the command reads. Arrays in C or Fortran order are not copied.
        columns: The columns to give, as for `--columns`. `board` is N x H x W, or for mixed sizes an array of boards.
        details: Adds the columns `case`, `file`, `game` and `move`. The last two are -1 outside games.
        meta: Adds those, and players, ranks, date, komi and result.
        storage_options: For fsspec, if a source is a URL.
        **options: `where`, `positions`, `size`, `symbols`, `column`, `array`, `layout`, `planes`, `sides`,
            `plane_axis`, `color_plane`, `threads`, `kernel` and `mmap`, as the command's flags. With
            `keep_going=True`, bad boards and games are left out with a `DataWarning` each.

    Returns:
        The int16 arrays `black` and `white`, and `leader` with "Black", "White" or "Equal".

    Raises:
        DataError: At the first damage, with its `file`, `line` and `board`.
        UsageError: If an option is wrong or missing.
    """
    remote = Remote(storage_options)
    settings = native_options(options)
    if names := column_names(columns):
        names += [name for name in ("case", "file", "game", "move") if details and name not in names]
        hidden = missing_sides(names)
        table = _native.rows(list(native_sources(source, remote)), remote, settings, names + hidden, bool(meta))
        return Counts._of(table, hidden)
    raw = _native.count(list(native_sources(source, remote)), remote, settings, bool(details or meta), bool(meta))
    counts = Counts(zip(raw["names"], raw["counts"], strict=True))
    words = np.array(raw["leaders"])
    counts["leader"] = np.empty(len(raw["counts"][0]), words.dtype)
    _native.fill_leaders(raw["counts"], words.view(np.uint32), counts["leader"].view(np.uint32), settings)
    if details or meta:
        stretch, numbers = _positions(raw)
        counts.update(case=numbers["case"], file=np.array(raw["files"], object)[stretch])
        counts.update(game=numbers["game"], move=numbers["move"])
        for name, values in raw["meta"].items():
            counts[name] = np.array(values, float if name == "komi" else object)[stretch]
    return counts
