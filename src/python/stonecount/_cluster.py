"""What Dask and Ray share: planning, and counting one split. Running the tasks is left to them."""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from . import _native
from ._errors import DataError, UsageError
from ._evaluating import EvaluationOptions, EvaluationRequest
from ._filesystems import FileRef
from ._sources import NativeOptions, NativeSource, native_options
from ._storage import Remote
from ._tables import Names, column_names

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
#: Calls a function with each tuple of arguments, on the cluster, and returns the results in order.
Map = Callable[[Callable[..., str], list[tuple[Any, ...]]], list[str]]

#: Large enough that scheduling takes under a tenth of a split's time.
SUMMARY_SPLIT_BYTES = 2 << 30
#: Small enough that a split's rows take a few hundred megabytes at most.
READ_SPLIT_BYTES = 128 << 20
#: A network takes milliseconds for a board, so this is minutes of work.
EVALUATE_SPLIT_BYTES = 1 << 20
_FILES_A_TASK = 256


@dataclass(frozen=True)
class Request:
    """How to plan and read. It travels with each task."""

    split_bytes: int
    numbered: bool
    scan: bool
    options: NativeOptions
    remote: Remote

    @classmethod
    def of(
        cls,
        split_bytes: int,
        numbered: bool,
        scan: bool,
        storage_options: dict[str, Any] | None,
        options: Mapping[str, Any],
    ) -> "Request":
        if split_bytes < 1:
            raise UsageError("split_bytes must be at least 1")
        # The engine runs a task on each core already.
        return cls(split_bytes, numbered, scan, native_options({"threads": 1, **options}), Remote(storage_options))


def _plan_files(files: list[FileRef], request: Request, ends_run: bool) -> str:
    return _native.plan(json.dumps(files), request.remote, request, ends_run)


def plan(paths: Paths, request: Request, run: Map) -> list[str]:
    """The splits of `paths`. Files are looked into on the cluster, since some must be read through."""
    patterns = [paths] if isinstance(paths, str | os.PathLike) else paths
    groups: list[list[FileRef]] = [[]]
    held = 0
    for file in (file for pattern in patterns for file in request.remote.files(os.fsdecode(pattern))):
        if groups[-1] and (
            held + file["bytes"] > min(request.split_bytes, READ_SPLIT_BYTES) or len(groups[-1]) == _FILES_A_TASK
        ):
            groups.append([])
            held = 0
        groups[-1].append(file)
        held += file["bytes"]
    tasks = [(group, request, group is groups[-1]) for group in groups]
    return _native.assemble(run(_plan_files, tasks) if len(tasks) > 1 else [_plan_files(*tasks[0])], request)


def _summarize(split: str, request: Request, by: list[str], heatmap: bool) -> str:
    return str(_native.summary([{"split": split}], request.remote, request.options, by, heatmap))


def summary(paths: Paths, request: Request, run: Map, by: Names | None = None, heatmap: bool = False) -> Any:
    """What `_native.summary` gives for the whole run."""
    names = column_names(by) or []
    # Summing nothing checks the columns and the options before any task starts.
    _native.summary([], request.remote, request.options, names, heatmap)
    # Numbering the cases takes a pass over some files, so it is done only where they may be asked for.
    texts = [*names, *(value.lower() for name, value in request.options if name == "where")]
    splits = plan(paths, replace(request, numbered=any("case" in text for text in texts)), run)
    try:
        summaries = run(_summarize, [(split, request, names, heatmap) for split in splits])
    except DataError:
        if not any(_parts_have(split, "assumed") for split in splits):
            raise
        # Reading the text through either finds it merely untidy, or finds the first fault.
        return summary(paths, replace(request, scan=True), run, names or None, heatmap)
    return _native.merge(summaries, request.remote)


def _parts_have(split: str, field: str, value: object = True) -> bool:
    first = json.loads(split)
    return any(part.get(field) == value for part in [first, *first.get("more", [])])


@dataclass(frozen=True)
class Tables:
    """A table in parts: the splits, the columns, and the function that gives the rows of a split."""

    splits: list[str]
    schema: pa.Schema
    rows: Callable[[str], pa.Table]


def counts(paths: Paths, request: Request, run: Map, columns: Names | None, meta: bool) -> Tables:
    rows = partial(_count_table, request=request, columns=column_names(columns), meta=bool(meta))
    # Reading nothing checks the columns and the options before any task starts.
    empty, splits = rows([]), plan(paths, request, run)
    movers = any(_parts_have(split, "sides", "movers") for split in splits)
    names = [{"black": "mover", "white": "opponent"}.get(name, name) if movers else name for name in empty.column_names]
    return Tables(splits, empty.rename_columns(names).schema, partial(_count_split, rows=rows, names=names))


def _count_table(sources: list[NativeSource], request: Request, columns: list[str] | None, meta: bool) -> pa.Table:
    return pa.table(_native.rows(sources, request.remote, request.options, columns, meta))


def _count_split(split: str, rows: Callable[[list[NativeSource]], pa.Table], names: list[str]) -> pa.Table:
    """A split without boards does not know what the sides are called, so all get the same names."""
    return rows([{"split": split}]).rename_columns(names).replace_schema_metadata()


def evaluations(
    paths: Paths,
    split_bytes: int,
    scan: bool,
    storage_options: dict[str, Any] | None,
    options: EvaluationOptions,
    run: Map,
) -> Tables:
    evaluation, reading = EvaluationRequest.split_off(options)
    request = Request.of(split_bytes, True, scan, storage_options, reading)
    # Evaluating nothing checks the network and the options before any task starts.
    schema = _evaluation_table([], request, evaluation).schema
    return Tables(plan(paths, request, run), schema, partial(_evaluate_split, request=request, evaluation=evaluation))


def _evaluate_split(split: str, request: Request, evaluation: EvaluationRequest) -> pa.Table:
    return _evaluation_table([{"split": split}], request, evaluation)


def _evaluation_table(sources: list[NativeSource], request: Request, evaluation: EvaluationRequest) -> pa.Table:
    native, arrays = evaluation.run(sources, request.remote, request.options)
    table = pa.table(native)
    for name, array in arrays.items():
        offsets = np.arange(len(array) + 1) * math.prod(array.shape[1:])
        table = table.append_column(name, pa.LargeListArray.from_arrays(offsets, array.reshape(-1)))
    return table.select(evaluation.names(table.column_names))
