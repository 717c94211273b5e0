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
import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from . import _cluster
from ._cluster import EVALUATE_SPLIT_BYTES, READ_SPLIT_BYTES, SUMMARY_SPLIT_BYTES, Paths, Request, Tables
from ._evaluating import EvaluationOptions
from ._sources import Options
from ._summaries import Groups, result_of
from ._tables import Names

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["evaluate", "heatmap", "read", "summary"]


def _run(function: Callable[..., str], tasks: list[tuple[Any, ...]]) -> list[str]:
    # With its arguments bound, a task is one node of the graph, and Dask does not search them for more.
    return list(dask.compute(*(dask.delayed(partial(function, *task))() for task in tasks)))


def _to_pandas(table: pa.Table) -> pd.DataFrame:
    def pandas_type(kind: pa.DataType) -> Any:
        # Dask would turn a column of Python objects into text, so lists and dates keep their Arrow type.
        if pa.types.is_nested(kind) or pa.types.is_date(kind):
            return pd.ArrowDtype(kind)
        return {pa.int64(): pd.Int64Dtype(), pa.string(): pd.StringDtype("pyarrow")}.get(kind)

    frame = table.to_pandas(types_mapper=pandas_type)
    return frame.astype({"case": "int64"}) if "case" in frame else frame


def _partition(split: str, rows: Callable[[str], pa.Table]) -> pd.DataFrame:
    frame = _to_pandas(rows(split))
    if "case" in frame and len(frame):
        first, last = frame["case"].iloc[[0, -1]]
        # Without gaps the index stays a range, which takes no memory.
        frame.index = frame.index + first - 1 if last - first < len(frame) else frame["case"].to_numpy() - 1
    return frame


def _to_frame(tables: Tables) -> dd.DataFrame:
    empty = _to_pandas(tables.schema.empty_table())
    return dd.from_map(
        _partition, tables.splits, rows=tables.rows, meta=empty, label="stonecount", enforce_metadata=False
    )


def read(
    paths: Paths,
    *,
    split_bytes: int = READ_SPLIT_BYTES,
    scan: bool = False,
    columns: Names | None = None,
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
        columns: The columns to give, as for `--columns`.
        meta: Adds players, ranks, date, komi and result.
        storage_options: For fsspec.
        **options: As for `stonecount.count`. Here `keep_going=True` passes bad games, and nothing else.
    """
    request = Request.of(split_bytes, True, scan, storage_options, options)
    return _to_frame(_cluster.counts(paths, request, _run, columns, meta))


def evaluate(
    paths: Paths,
    *,
    split_bytes: int = EVALUATE_SPLIT_BYTES,
    scan: bool = False,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[EvaluationOptions],
) -> dd.DataFrame:
    """A DataFrame with a row for each board, and the columns of `stonecount go evaluate`.

    The arguments are those of `read` and `stonecount.evaluate`. Every worker must reach the network under the same
    path. `policy` and `ownership` are columns of flat lists.
    """
    return _to_frame(_cluster.evaluations(paths, split_bytes, scan, storage_options, options, _run))


def summary(
    paths: Paths,
    *,
    by: Names | None = None,
    split_bytes: int = SUMMARY_SPLIT_BYTES,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> dict[str, Any] | Groups:
    """What `stonecount.summary` gives, computed on the cluster. The other arguments are those of `read`."""
    return result_of(_cluster.summary(paths, Request.of(split_bytes, False, False, storage_options, options), _run, by))


def heatmap(
    paths: Paths,
    *,
    split_bytes: int = SUMMARY_SPLIT_BYTES,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> NDArray[np.float64]:
    """What `stonecount.heatmap` gives, computed on the cluster. The arguments are those of `read`."""
    request = Request.of(split_bytes, False, False, storage_options, options)
    return np.asarray(_cluster.summary(paths, request, _run, heatmap=True))
