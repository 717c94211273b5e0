"""Checks the replies of an HTTP server, retries passing faults, and names the others."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import aiohttp
import tenacity

#: aiohttp's default allows five minutes for the whole reply, which a large file outlasts.
_SILENCE = aiohttp.ClientTimeout(sock_connect=300, sock_read=300)
_ATTEMPTS = 5
_BACKOFF = tenacity.wait_exponential(multiplier=0.25)
_MAX_RETRY_AFTER_SECONDS = 10
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}


class BadReply(Exception):
    """It is no `OSError`, since fsspec takes those for a missing file."""

    def __init__(self, reply: Any, fault: str) -> None:
        super().__init__(fault)
        self.status: int = reply.status
        self.retry_after: str = reply.headers.get("Retry-After", "")
        reply.close()


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, BadReply):
        return error.status in _PASSING_STATUSES
    is_lasting = isinstance(error, aiohttp.ClientSSLError | aiohttp.ServerTimeoutError)
    return isinstance(error, aiohttp.ClientConnectionError) and not is_lasting


def _pause(state: tenacity.RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", "")
    return max(_BACKOFF(state), min(int(asked), _MAX_RETRY_AFTER_SECONDS) if asked.isdecimal() else 0)


def _is_range(asked: str, sent: str) -> bool:
    """Whether the header `Content-Range: sent` answers `Range: asked`."""
    wanted, got = re.fullmatch(r"bytes=(\d+)-(\d*)", asked), re.fullmatch(r"bytes[ =](\d+)-(\d+)/(\d+|\*)", sent)
    if not (wanted and got):
        return False
    ends = ([int(wanted[2])] if wanted[2] else []) + ([int(got[3]) - 1] if got[3] != "*" else [])
    return int(got[1]) == int(wanted[1]) and int(got[2]) == min(ends, default=int(got[2]))


async def _check_and_retry(request: Any, send: Callable[[Any], Awaitable[Any]]) -> Any:
    """aiohttp calls this for each request, so it also covers those of fsspec's caches and archives."""

    async def attempt() -> Any:
        reply = await send(request)
        # fsspec understands these two.
        if reply.status >= 400 and reply.status not in (404, 416):
            raise BadReply(reply, f"HTTP {reply.status} {reply.reason}")
        asked, sent = request.headers.get("Range", "bytes=0-"), reply.headers.get("Content-Range", "no range")
        if reply.status == HTTPStatus.PARTIAL_CONTENT and not _is_range(asked, sent):
            raise BadReply(reply, f"the server sent {sent} for the range {asked}")
        return reply

    # fsspec follows a failed HEAD with a GET.
    stop = tenacity.stop_after_attempt(1 if request.method == "HEAD" else _ATTEMPTS)
    retry = tenacity.retry_if_exception(_is_passing)
    return await tenacity.AsyncRetrying(stop=stop, wait=_pause, retry=retry, reraise=True)(attempt)


def with_checks(options: dict[str, Any]) -> dict[str, Any]:
    """The options of fsspec's HTTP file system, with a client that checks replies and retries passing faults."""
    client = {"timeout": _SILENCE, **(options.get("client_kwargs") or {})}
    return {**options, "client_kwargs": {**client, "middlewares": (_check_and_retry, *client.get("middlewares", ()))}}


@contextmanager
def true_errors(url: str) -> Iterator[None]:
    """Raises each fault as an `OSError` that names it, also where fsspec has called it a missing file."""
    try:
        yield
    except (FileNotFoundError, BadReply, aiohttp.ClientError) as error:
        fault = error.__cause__ if isinstance(error, FileNotFoundError) else error
        status = getattr(fault, "status", None)
        if fault is None or status == HTTPStatus.NOT_FOUND:
            raise
        kind = PermissionError if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) else OSError
        raise kind(f"{url}: {str(fault) or type(fault).__name__}") from fault
