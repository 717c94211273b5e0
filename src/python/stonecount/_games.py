"""`games`, the audit of game records."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._counting import Columns
from ._sources import Options, native_options, native_sources
from ._storage import Remote

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source


class Games(Columns):
    """Columns with an element for each game, as keys and as attributes.

    It is a dict, so `pandas.DataFrame(games)` and `polars.DataFrame(games)` take it.
    """

    __module__ = "stonecount"


def games(
    source: Source | Iterable[Source], *, storage_options: dict[str, Any] | None = None, **options: Unpack[Options]
) -> Games:
    """Lists each game with its players, ranks, date, result, problems and duplicates, as `info --games` does.

    What is unknown is `None` in a column of text, `NaT` in `date`, and `NaN` in a column of numbers. As in pandas, a
    column of integers with an unknown value is float64. A game that cannot be read has a row, with the problem
    "skipped", and gives a `DataWarning`. The arguments are those of `count`.
    """
    remote = Remote(storage_options)
    columns = _native.games(list(native_sources(source, remote)), remote, native_options(options))
    return Games({name: _array(values, dtype) for name, dtype, values in columns})


def _array(values: list[Any], dtype: str) -> NDArray[Any]:
    return np.array(values, "float64" if dtype == "int64" and None in values else dtype)
