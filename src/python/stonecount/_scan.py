"""`scan`, the rows of any number of boards as a stream of Arrow batches."""

from __future__ import annotations

import atexit
import contextlib
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._sources import Options, native_options, native_sources
from ._storage import Remote
from ._tables import Names, column_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import Source

Deliver = Callable[[_native.Table], None]

_BATCHES_AHEAD = 4


class _Closed(Exception):
    """Nobody reads the stream any more."""


class _Producer(threading.Thread):
    """Runs a scan, which waits whenever its reader is behind."""

    def __init__(self, read: Callable[[Deliver], object]) -> None:
        super().__init__(name="stonecount.scan", daemon=True)
        self._read = read
        self._is_closed = False
        self._results: queue.Queue[_native.Table | BaseException | None] = queue.Queue(_BATCHES_AHEAD)

    def run(self) -> None:
        with contextlib.suppress(_Closed):
            try:
                self._read(self._deliver)
            except BaseException as error:
                self._deliver(error)
            else:
                self._deliver(None)

    def _deliver(self, result: _native.Table | BaseException | None) -> None:
        if self._is_closed:
            raise _Closed
        self._results.put(result)

    def close(self) -> None:
        """Ends the scan at its next batch."""
        self._is_closed = True
        with contextlib.suppress(queue.Empty):
            self._results.get_nowait()

    def tables(self) -> Iterator[_native.Table]:
        self.start()
        try:
            while (result := self._results.get()) is not None:
                if isinstance(result, BaseException):
                    raise result
                yield result
        finally:
            self.close()


@atexit.register
def _end_open_scans() -> None:
    """A thread that is still in the extension module must not meet an interpreter that shuts down."""
    for thread in threading.enumerate():
        if isinstance(thread, _Producer):
            thread.close()
            thread.join(5)


class Scan:
    """A table that is read as it is queried. Each query reads the sources anew. See `scan`."""

    __module__ = "stonecount"

    def __init__(self, read: Callable[[Deliver], object]) -> None:
        self._read = read

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        tables = _Producer(self._read).tables()
        # The first boards decide what the sides are called.
        return next(tables).followed_by(tables)


def scan(
    source: Source | Iterable[Source],
    *,
    columns: Names | None = None,
    meta: bool = False,
    storage_options: dict[str, Any] | None = None,
    **options: Unpack[Options],
) -> Scan:
    """A row for each board, as a stream of Arrow batches in bounded memory.

    DuckDB, Polars and PyArrow take the result as it is:

        boards = stonecount.scan("all.games", positions="all", columns="hash,winner")
        duckdb.sql("SELECT hash, count(*) FROM boards GROUP BY hash")

    The arguments are those of `count`, and the default columns are those of `stonecount --format csv`. A fault in the
    first batch is raised as in `count`. A later one ends the query with the reader's own error, in the same words.
    """
    remote, settings, names = Remote(storage_options), native_options(options), column_names(columns)
    # Reading nothing checks the options and the columns now.
    _native.rows([], remote, settings, names, bool(meta))
    return Scan(partial(_native.rows, list(native_sources(source, remote)), remote, settings, names, bool(meta)))
