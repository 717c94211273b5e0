"""`games`, the audit of game records."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._sources import Options, native_options, native_sources
from ._storage import Remote
from ._tables import Columns, Names, column_names, missing_sides

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source


class Games(Columns):
    """Columns with an element for each game, as keys and as attributes.

    `pandas.DataFrame(games)`, `polars.DataFrame(games)` and DuckDB take it.
    """

    __module__ = "stonecount"


def games(
    source: Source | Iterable[Source],
    *,
    columns: Names | None = None,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> Games:
    """Lists each game with its players, ranks, date, result, problems and duplicates, as `info --games` does.

    What is unknown is `None` in a column of text, `NaT` in `date`, and `NaN` in a column of numbers. As in pandas, a
    column of integers with an unknown value is float64. A game that cannot be read has a row, with the problem
    "skipped", and gives a `DataWarning`. The arguments are those of `count`; a board's columns and conditions are the
    final position's.
    """
    remote, names = Remote(storage_options), column_names(columns)
    hidden = missing_sides(names)
    table = _native.games(
        list(native_sources(source, remote)), remote, native_options(options), names and names + hidden
    )
    return Games._of(table, hidden)
