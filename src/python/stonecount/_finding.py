"""`find`, the search for a position or a pattern."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._errors import UsageError
from ._sources import Options, native_options, native_sources
from ._storage import Remote
from ._tables import Columns, Names, column_names, missing_sides

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source

Pattern = str | os.PathLike[str]


class Matches(Columns):
    """Columns with an element for each game or board that has a pattern, as keys and as attributes."""

    __module__ = "stonecount"


class FindOptions(Options, total=False):
    """The keywords of `find` that do not decide the type of its result."""

    fixed_colors: bool
    columns: Names | None
    meta: bool
    storage_options: dict[str, Any] | None


@dataclass(frozen=True)
class SearchRequest:
    """What to look for, and what to return. It travels with each task of a cluster."""

    diagram: str
    fixed_colors: bool
    native_columns: list[str] | None
    meta: bool
    summary: bool
    output: Pattern | None = None

    @classmethod
    def split_off(cls, pattern: Pattern, summary: bool, options: FindOptions) -> tuple[SearchRequest, dict[str, Any]]:
        """Returns the request that `options` make, and the other options."""
        others: dict[str, Any] = dict(options)
        # Text of one line is a diagram or a record only if it could hardly be the name of a file.
        is_text = isinstance(pattern, str) and not os.path.exists(pattern)
        is_text = is_text and ("\n" in str(pattern) or "(;" in str(pattern) or set(str(pattern)) <= set("XOxo.,?| "))
        diagram = _native.diagram(None, str(pattern)) if is_text else _native.diagram(os.fsdecode(pattern), "")
        fixed_colors, meta = (bool(others.pop(name, False)) for name in ("fixed_colors", "meta"))
        columns = column_names(others.pop("columns", None))
        if summary and (columns or meta):
            raise UsageError("a summary has no columns")
        return cls(diagram, fixed_colors, columns, meta, bool(summary)), others


@overload
def find(
    pattern: Pattern,
    source: Source | Iterable[Source],
    *,
    summary: Literal[False] = False,
    output: None = None,
    **options: Unpack[FindOptions],
) -> Matches: ...
@overload
def find(
    pattern: Pattern, source: Source | Iterable[Source], *, summary: Literal[True], **options: Unpack[FindOptions]
) -> dict[str, Any]: ...
@overload
def find(
    pattern: Pattern, source: Source | Iterable[Source], *, output: Pattern, **options: Unpack[FindOptions]
) -> int: ...
def find(
    pattern: Pattern,
    source: Source | Iterable[Source],
    *,
    summary: bool = False,
    output: Pattern | None = None,
    **options: Unpack[FindOptions],
) -> Matches | dict[str, Any] | int:
    """Finds the games in which a pattern occurs, under any symmetry, as `stonecount find` does.

    Args:
        pattern: The text of a diagram or of an SGF record, or a file with one.
        source: Anything that `count` takes. All positions of a game are searched, unless `positions` names some.
        summary: Returns the fields of `find --summary --format json`: `games`, `continuations` and so on.
        output: Saves the matching games to this `.sgf` or `.games` file, and returns their number.
        **options: Those of `count`, with `columns` and `meta`, and `fixed_colors`, which forbids the swap of colours.

    Returns:
        A row for each game: `case`, `file`, `game`, the first matching `move`, `top_left`, `bottom_right`, `symmetry`,
        `colors`, `continuation`, `continuation_color` and `continuation_move`.
    """
    request, reading = SearchRequest.split_off(pattern, summary, options)
    if output is not None and (summary or request.native_columns or request.meta):
        raise UsageError("a file of games holds no summary and no columns")
    remote, hidden = Remote(reading.pop("storage_options", None)), missing_sides(request.native_columns)
    request = replace(request, native_columns=request.native_columns and request.native_columns + hidden, output=output)
    sources = [*native_sources(source, remote), *([{"hidden": pattern}] if os.path.exists(pattern) else [])]
    found = _native.find(sources, remote, native_options(reading), request)
    if isinstance(found, _native.Table):
        return Matches._of(found, hidden)
    return found if isinstance(found, int) else dict(json.loads(found))
