"""Counting on Ray. Install it with `pip install 'stonecount[ray]'`.

Tasks go to the cluster of `ray.init`. Every worker needs this package, and must reach the files under
the same paths.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import ray
import ray.data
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


def _call(function: Callable[..., str], task: tuple[Any, ...]) -> str:
    return function(*task)


_remote_call = ray.remote(_call)


def _run(function: Callable[..., str], tasks: list[tuple[Any, ...]]) -> list[str]:
    try:
        return list(ray.get([_remote_call.remote(function, task) for task in tasks]))
    except ray.exceptions.RayTaskError as error:
        raise error.cause from None


def _block(splits: pa.Table, rows: Callable[[str], pa.Table]) -> pa.Table:
    return pa.concat_tables(map(rows, splits["split"].to_pylist()))


def _to_dataset(tables: Tables) -> ray.data.Dataset:
    items = [{"split": split} for split in tables.splits]
    dataset = ray.data.from_items(items, override_num_blocks=len(items))
    dataset.context.execution_options.preserve_order = True
    return dataset.map_batches(_block, batch_size=1, batch_format="pyarrow", fn_args=(tables.rows,))


def read(
    paths: Paths,
    *,
    split_bytes: int = READ_SPLIT_BYTES,
    scan: bool = False,
    columns: Names | None = None,
    meta: bool = False,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> ray.data.Dataset:
    """A Dataset with a row for each board, in order, and the columns of `stonecount --format csv`.

    The arguments are those of `stonecount.dask.read`: `paths` are files, folders, globs or fsspec URLs, and
    one block comes from about `split_bytes` of them.
    """
    request = Request.of(split_bytes, True, scan, storage_options, options)
    return _to_dataset(_cluster.counts(paths, request, _run, columns, meta))


def evaluate(
    paths: Paths,
    *,
    split_bytes: int = EVALUATE_SPLIT_BYTES,
    scan: bool = False,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[EvaluationOptions],
) -> ray.data.Dataset:
    """A Dataset with a row for each board, and the columns of `stonecount go evaluate`.

    The arguments are those of `read` and `stonecount.evaluate`. Every worker must reach the network under the same
    path. `policy` and `ownership` are columns of flat lists.
    """
    return _to_dataset(_cluster.evaluations(paths, split_bytes, scan, storage_options, options, _run))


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
