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
from ._counting import leader_codes, positions
from ._errors import DataError, UsageError
from ._evaluating import EvaluationOptions, EvaluationRequest
from ._filesystems import FileRef
from ._sources import NativeOptions, NativeSource, native_options
from ._storage import Remote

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
    meta: bool

    @classmethod
    def of(
        cls,
        split_bytes: int,
        numbered: bool,
        scan: bool,
        storage_options: dict[str, Any] | None,
        options: Mapping[str, Any],
        meta: bool = False,
    ) -> "Request":
        if split_bytes < 1:
            raise UsageError("split_bytes must be at least 1")
        # The engine runs a task on each core already.
        return cls(
            split_bytes, numbered, scan, native_options({"threads": 1, **options}), Remote(storage_options), bool(meta)
        )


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


def _summarize(split: str, request: Request) -> str:
    return _native.summary([{"split": split}], request.remote, request.options)


def summary(paths: Paths, request: Request, run: Map) -> dict[str, Any]:
    splits = plan(paths, request, run)
    try:
        summaries = run(_summarize, [(split, request) for split in splits])
    except DataError:
        if not any(_parts_have(split, "assumed") for split in splits):
            raise
        # Reading the text through either finds it merely untidy, or finds the first fault.
        return summary(paths, replace(request, scan=True), run)
    result: dict[str, Any] = json.loads(_native.merge(summaries, request.remote))
    return result


def _parts_have(split: str, field: str, value: object = True) -> bool:
    first = json.loads(split)
    return any(part.get(field) == value for part in [first, *first.get("more", [])])


@dataclass(frozen=True)
class Tables:
    """A table in parts: the splits, the columns, and the function that gives the rows of a split."""

    splits: list[str]
    schema: pa.Schema
    rows: Callable[[str], pa.Table]


def counts(paths: Paths, request: Request, run: Map) -> Tables:
    splits = plan(paths, request, run)
    schema = _count_schema(splits, request)
    return Tables(splits, schema, partial(_count_table, request=request, columns=schema))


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
    columns, arrays = evaluation.run(sources, request.remote, request.options)
    table = {name: pa.array(values, "string" if dtype == "object" else dtype) for name, dtype, values in columns}
    for name, array in arrays.items():
        offsets = np.arange(len(array) + 1) * math.prod(array.shape[1:])
        table[name] = pa.LargeListArray.from_arrays(offsets, array.reshape(-1))
    return pa.table(table)


def _count_schema(splits: list[str], request: Request) -> pa.Schema:
    """The columns of the command's tables."""
    movers = any(_parts_have(split, "sides", "movers") for split in splits)
    counts = [(name, pa.int32()) for name in (("mover", "opponent") if movers else ("black", "white"))]
    meta = _native.count([], request.remote, request.options, True, request.meta)["meta"]
    return pa.schema(
        [
            ("case", pa.int64()),
            *counts,
            ("leader", pa.string()),
            ("file", pa.string()),
            ("game", pa.int64()),
            ("move", pa.int64()),
        ]
        + [(name, pa.float64() if name == "komi" else pa.string()) for name in meta]
    )


def _count_table(split: str, request: Request, columns: pa.Schema) -> pa.Table:
    """A row for each board of a split."""
    raw = _native.count([{"split": split}], request.remote, request.options, True, request.meta)
    stretch, numbers = positions(raw)
    arrays = [
        pa.array(numbers["case"]),
        *(pa.array(side.astype(np.int32)) for side in raw["counts"]),
        pa.array(raw["leaders"]).take(leader_codes(raw)),
        pa.array(raw["files"], pa.string()).take(stretch),
        *(pa.array(numbers[name], mask=numbers[name] < 0) for name in ("game", "move")),
        *(
            pa.array(values, pa.string()).cast(columns.field(name).type).take(stretch)
            for name, values in raw["meta"].items()
        ),
    ]
    return pa.Table.from_arrays(arrays, schema=columns)
