"""Counting on Dask. Install it with `pip install 'stonecount[dask]'`.

Tasks go to the current client or scheduler. Every worker needs this package, and must reach the files
under the same paths.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import dask
import dask.dataframe as dd
import pandas as pd
import pyarrow as pa

from . import _cluster
from ._cluster import READ_SPLIT_BYTES, SUMMARY_SPLIT_BYTES, Paths, Request
from ._sources import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["read", "summary"]


def _run(function: Callable[..., str], tasks: list[tuple[Any, ...]]) -> list[str]:
    # With its arguments bound, a task is one node of the graph, and Dask does not search them for more.
    return list(dask.compute(*(dask.delayed(partial(function, *task))() for task in tasks)))


def _to_pandas(table: pa.Table) -> pd.DataFrame:
    frame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype(), pa.string(): pd.StringDtype("pyarrow")}.get)
    return frame.astype({"case": "int64"})


def _partition(split: str, request: Request, schema: pa.Schema) -> pd.DataFrame:
    frame = _to_pandas(_cluster.table(split, request, schema))
    if len(frame):
        frame.index += int(frame["case"].iloc[0]) - 1
    return frame


def read(
    paths: Paths,
    *,
    split_bytes: int = READ_SPLIT_BYTES,
    scan: bool = False,
    meta: bool = False,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> dd.DataFrame:
    """A DataFrame with a row for each board, and the columns of `stonecount --format csv`.

    Case numbers need the number of boards in each file, so files that cannot be split are counted once now.

    Args:
        paths: Files, folders, globs or fsspec URLs.
        split_bytes: The input that one partition should come from.
        scan: Reads judge text through now, instead of taking it to be regular.
        meta: Adds players, ranks, date, komi and result.
        storage_options: For fsspec.
        **options: As for `stonecount.count`. Here `keep_going=True` passes bad games, and nothing else.
    """
    request = Request.of(split_bytes, True, scan, storage_options, options, meta)
    splits = _cluster.plan(paths, request, _run)
    schema = _cluster.schema(splits, request)
    empty = _to_pandas(schema.empty_table())
    return dd.from_map(
        _partition, splits, request=request, schema=schema, meta=empty, label="stonecount", enforce_metadata=False
    )


def summary(
    paths: Paths,
    *,
    split_bytes: int = SUMMARY_SPLIT_BYTES,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> dict[str, Any]:
    """What `stonecount.summary` gives, computed on the cluster. The arguments are those of `read`."""
    return _cluster.summary(paths, Request.of(split_bytes, False, False, storage_options, options), _run)
