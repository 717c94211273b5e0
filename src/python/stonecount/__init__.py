"""Counts the stones of Go positions as fast as memory delivers them, checking every byte.

>>> import stonecount
>>> stonecount.count(b"(;SZ[9];B[aa];W[bb];B[cc])").leader
array(['Black'], dtype='<U5')

`stonecount.dask` and `stonecount.ray` do the same on a cluster.
"""

import importlib
from typing import TYPE_CHECKING

from ._errors import DataError, DataWarning, Error, UsageError
from ._native import VERSION

__version__: str = VERSION
__all__ = [
    "Boards",
    "Counts",
    "DataError",
    "DataWarning",
    "Error",
    "Evaluations",
    "Games",
    "Groups",
    "Matches",
    "Reviews",
    "Scan",
    "TrainingSet",
    "UsageError",
    "count",
    "evaluate",
    "find",
    "games",
    "heatmap",
    "open",
    "review",
    "scan",
    "summary",
    "training_set",
    "write",
]

if TYPE_CHECKING:
    from ._boards import Boards, open, write
    from ._counting import Counts, count
    from ._evaluating import Evaluations, evaluate
    from ._finding import Matches, find
    from ._games import Games, games
    from ._reviewing import Reviews, review
    from ._scan import Scan, scan
    from ._summaries import Groups, heatmap, summary
    from ._training_set import TrainingSet, training_set
else:
    # Importing NumPy takes longer than the command needs for a gigabyte, so these load on first use.
    _HOMES = {
        "_boards": ("Boards", "open", "write"),
        "_counting": ("Counts", "count"),
        "_evaluating": ("Evaluations", "evaluate"),
        "_finding": ("Matches", "find"),
        "_games": ("Games", "games"),
        "_reviewing": ("Reviews", "review"),
        "_scan": ("Scan", "scan"),
        "_summaries": ("Groups", "heatmap", "summary"),
        "_training_set": ("TrainingSet", "training_set"),
    }

    def __getattr__(name: str) -> object:
        if name in ("dask", "ray"):
            return importlib.import_module(f"{__name__}.{name}")
        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(importlib.import_module(f"{__name__}.{home}"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
