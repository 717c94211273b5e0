"""`review`, the mistakes of games."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import UsageError
from ._evaluating import load_network, network_path
from ._sources import Options, native_options, native_sources
from ._storage import Remote
from ._tables import Columns

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source


class Reviews(Columns):
    """The columns of `go review --summary`, with a row for each game and side, and two further tables.

    pandas, Polars and DuckDB take each of the three.
    """

    __module__ = "stonecount"

    #: A row for each move, with the position after it.
    positions: Columns
    #: A row for each lesson.
    turning_points: Columns

    @property
    def summary(self) -> Columns:
        """The table itself."""
        return self


@dataclass(frozen=True)
class ReviewRequest:
    network: str | None
    visits: int | None
    top: int
    player: str | None
    color: str | None
    komi: float | None
    rules: str
    seed: int


def review(
    source: Source | Iterable[Source],
    *,
    player: str | None = None,
    color: Literal["black", "white"] | None = None,
    top: int = 5,
    network: str | os.PathLike[str] | None = None,
    precision: Literal["f32", "bf16", "int8"] = "f32",
    visits: int | None = None,
    komi: float | None = None,
    rules: str = "japanese",
    seed: int = 1,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> Reviews:
    """Reviews each game, as `stonecount go review` does.

    Args:
        source: Game records, in any form that `count` takes.
        player: Keeps the games and the mistakes of the player with this name.
        color: Keeps the mistakes of this side.
        top: The most turning points of a game.
        visits: The visits of each position's first search. The default is 20.
        **options: Those of `count`, such as `where` and `threads`. The other keywords are those of `evaluate`.
    """
    if top < 0 or seed < 0 or not (visits is None or 1 <= visits <= 10**9):
        raise UsageError("visits must be from 1 to 1000000000, and top and seed must not be negative")
    if options.get("positions", "final") != "final":
        raise UsageError("a review takes whole games, so it has no keyword positions")
    request = ReviewRequest(network_path(network), visits, top, player, color, komi, rules, seed)
    remote, loaded = Remote(storage_options), load_network(request.network, precision)
    tables = _native.review(list(native_sources(source, remote)), remote, native_options(options), loaded, request)
    result = Reviews._of(tables[0])
    result.positions, result.turning_points = map(Columns._of, tables[1:])
    return result
