"""`summary` and `heatmap`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._sources import Options, native_options, native_sources
from ._storage import Remote
from ._tables import Columns, Names, column_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source


class Groups(Columns):
    """Columns with an element for each group of a summary, as keys and as attributes."""

    __module__ = "stonecount"


def result_of(raw: str | _native.Table) -> dict[str, Any] | Groups:
    """A summary or its groups, from what the extension module gives."""
    return dict(json.loads(raw)) if isinstance(raw, str) else Groups._of(raw)


@overload
def summary(
    source: Source | Iterable[Source],
    *,
    by: None = None,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]: ...
@overload
def summary(
    source: Source | Iterable[Source],
    *,
    by: Names,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> Groups: ...
def summary(
    source: Source | Iterable[Source],
    *,
    by: Names | None = None,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> dict[str, Any] | Groups:
    """What `stonecount --summary --format json` prints, in constant memory.

    With `by`, one or more columns, it is a sorted table with a row for each of their values: `boards`, `black_leads`,
    `white_leads`, `equal`, `mean_lead` and `lead_sd`. The other arguments are those of `count`.
    """
    remote = Remote(storage_options)
    sources = list(native_sources(source, remote))
    return result_of(_native.summary(sources, remote, native_options(options), column_names(by) or [], False))


def heatmap(
    source: Source | Iterable[Source], *, storage_options: dict[str, Any] | None = None, **options: Unpack[Options]
) -> NDArray[np.float64]:
    """Each point's share of black and of white stones, 2 x H x W. The arguments are those of `count`.

    It is of the size that most boards have. Others are left out, with a `DataWarning`.
    """
    remote = Remote(storage_options)
    return np.asarray(_native.summary(list(native_sources(source, remote)), remote, native_options(options), [], True))
