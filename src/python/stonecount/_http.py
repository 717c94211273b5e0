"""Lists and reads the files of an HTTP server, which need not state lengths or serve ranges."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html.parser import HTMLParser
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import aiohttp
import tenacity

from ._filesystems import FileRef, Filesystem, Info, Search, describe, length_and_stamp

_CHUNK_BYTES = 4 << 20
#: A listing of this length has about a million files.
_MAX_LISTING_BYTES = 128 << 20
_MAX_PAGES = 1000
#: A server may follow a loop of symbolic links for ever.
_MAX_DEPTH = 32
#: aiohttp's default allows five minutes for the whole reply, which a large file outlasts.
_SILENCE = aiohttp.ClientTimeout(sock_connect=300, sock_read=300)
_ATTEMPTS = 5
_BACKOFF = tenacity.wait_exponential(multiplier=0.25)
_MAX_RETRY_AFTER_SECONDS = 10
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_HTML = ("text/html", "application/xhtml+xml")
#: These keys of a query change how a listing looks, but not what it holds.
_VIEW_KEYS = {"C", "O", "F", "V", "N", "M", "S", "D", "sort", "order", "layout"}
_PAGER_LABEL = re.compile(
    r"\W*(next|prev(ious)?|older|newer|more|first|last|[下上]一[页頁]|次へ|다음)( page)?\W*|[>»→]+", re.I
)
_PAGER_TARGET = re.compile(r"\b(p|page|index|offset|start)[-_/=]?\d+(\.html?|/|&.*)?$", re.I)


class _BadReply(Exception):
    """It is no `OSError`, since fsspec takes those for a missing file."""

    def __init__(self, reply: Any, fault: str) -> None:
        super().__init__(fault)
        self.status: int = reply.status
        self.retry_after: str = reply.headers.get("Retry-After", "")
        reply.close()


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, _BadReply):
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
            raise _BadReply(reply, f"HTTP {reply.status} {reply.reason}")
        asked, sent = request.headers.get("Range", "bytes=0-"), reply.headers.get("Content-Range", "no range")
        if reply.status == HTTPStatus.PARTIAL_CONTENT and not _is_range(asked, sent):
            raise _BadReply(reply, f"the server sent {sent} for the range {asked}")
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
    except (FileNotFoundError, _BadReply, aiohttp.ClientError) as error:
        fault = error.__cause__ if isinstance(error, FileNotFoundError) else error
        status = getattr(fault, "status", None)
        if fault is None or status == HTTPStatus.NOT_FOUND:
            raise
        kind = PermissionError if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) else OSError
        raise kind(f"{url}: {str(fault) or type(fault).__name__}") from fault


def _names(url: str) -> list[str]:
    return [unquote(name, errors="surrogateescape") for name in urlsplit(url).path.split("/") if name]


def _selection(url: str) -> str:
    """The query of `url`, without the keys that only sort a listing."""
    fields = re.split("[&;]", urlsplit(url).query)
    return "&".join(field for field in fields if field and field.partition("=")[0] not in _VIEW_KEYS)


def _place(url: str) -> str:
    """The same for all spellings of a URL. A server behind a proxy may write its links with another scheme."""
    return "/".join([urlsplit(url).netloc.rpartition("@")[2].lower(), *_names(url)]) + "?" + _selection(url)


def _folder_place(url: str) -> str:
    return _place(url.partition("?")[0]).removesuffix("?") + "/"


@dataclass
class _Link:
    url: str
    is_next: bool
    label: str = ""

    def looks_like_pager(self, folder_depth: int) -> bool:
        label = self.label.strip()
        # A file or folder may well be called `next`.
        if [label.rstrip("/@")] == _names(self.url)[folder_depth:]:
            return False
        return bool(_PAGER_LABEL.fullmatch(label) or _PAGER_TARGET.search(self.url))


class _Page(HTMLParser):
    """The links of a page. fsspec's `ls` loses unquoted ones and names such as `http.sgf`, and sees no next page."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = self._base = url
        self.length = 0
        self.links: list[_Link] = []
        self._open: _Link | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        if not (target := values.get("href")):
            return
        url = urldefrag(urljoin(self._base, target.strip())).url
        link = _Link(url, "next" in (values.get("rel") or "").lower().split())
        if tag == "base":
            self._base = url
        elif tag == "a" or link.is_next:
            self.links.append(link)
            self._open = link if tag == "a" else None

    def handle_data(self, data: str) -> None:
        if self._open:
            self._open.label += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._open = None


class HttpServer:
    """A folder is a page with links to files below it, as servers make them for their directories."""

    def __init__(self, filesystem: Any) -> None:
        self._filesystem = filesystem
        # Behind a cache of fsspec, whole files are downloaded and then read locally.
        self._is_cached = hasattr(filesystem, "fs")
        self._http = filesystem.fs if self._is_cached else filesystem
        # These folders need no request: the first one, and those that a page implies by links such as `a/b.sgf`.
        self._listings: dict[str, list[Info]] = {}
        self._redirected: dict[str, str] = {}
        self._top_depth = 0

    def _info(self, url: str) -> Info:
        with true_errors(url):
            return dict(self._http.info(url))

    def stat(self, url: str) -> tuple[int, str]:
        return length_and_stamp(self._info(url))

    @contextmanager
    def _get(self, url: str, headers: dict[str, str]) -> Iterator[Any]:
        """A reply, as a stream. fsspec's own ranged reads do not notice a server that ignores the range."""
        headers = {**self._http.kwargs.get("headers", {}), "Accept-Encoding": "identity", **headers}
        # Any `size` spares the request that would ask for it.
        with true_errors(url), self._http.open(url, "rb", block_size=0, size=1, headers=headers) as reply:
            yield reply

    def has_ranges(self, url: str) -> bool:
        if not self.stat(url)[0]:
            return False
        with self._get(url, {"Range": "bytes=0-0"}) as reply:
            return bool(reply.r.status == HTTPStatus.PARTIAL_CONTENT)

    def chunks(self, url: str, start: int, end: int | None) -> Iterator[bytes]:
        return self._read_cached(url, start, end) if self._is_cached else self._download(url, start, end)

    def _read_cached(self, url: str, start: int, end: int | None) -> Iterator[bytes]:
        try:
            yield from Filesystem(self._filesystem).chunks(url, start, end)
        except (aiohttp.ClientError, _BadReply):
            # The cache keeps what has arrived, and would give it to the next call as the whole file.
            if kept := self._filesystem._check_file(url):
                os.remove(kept if isinstance(kept, str) else kept[1])
            raise

    def _download(self, url: str, start: int, end: int | None) -> Iterator[bytes]:
        wanted = {"Range": f"bytes={start}-{'' if end is None else end - 1}"} if start or end else {}
        with self._get(url, wanted) as reply:
            offset = start if reply.r.status == HTTPStatus.PARTIAL_CONTENT else 0
            while (end is None or offset < end) and (chunk := reply.read(_CHUNK_BYTES)):
                yield chunk[max(start - offset, 0) : None if end is None else end - offset]
                offset += len(chunk)

    def files(self, url: str, path: str) -> list[FileRef]:
        """The files of `url`, a file, folder or glob. `path` is the same without any caches before it."""
        folder, pattern, self._top_depth = path, [], len(_names(path))
        try:
            info = self._info(path)
        except OSError:
            # A question mark starts a query, so it is no wildcard here.
            if not (wildcard := re.search(r"[*\[]", path.partition("?")[0])):
                raise
            folder = path[: path.rindex("/", 0, wildcard.start()) + 1]
            pattern = [unquote(name) for name in path[len(folder) :].split("/") if name]
        else:
            listing = self._list(info["url"]) if info.get("mimetype") in _HTML else None
            if listing is None or not (listing or info["url"].endswith("/")):
                return [describe(url, info, in_folder=False)]
            self._listings[path.rstrip("/")] = listing
        caches, found = url.removesuffix(path), Search(self).files(folder, pattern)
        # The name must have the file's ending, so it has no query.
        return [
            describe(caches + file.path, file.info, file.in_folder, caches + file.path.partition("?")[0])
            for file in found
        ]

    def names(self, path: str) -> list[str]:
        return _names(path)

    def follow(self, path: str, place: str) -> tuple[str, Info]:
        """A redirect is the only link that HTTP shows."""
        info = self._info(path)
        if info["url"].endswith("/") and info.get("mimetype") in _HTML:
            info["type"], self._redirected[path.rstrip("/")] = "directory", info["url"]
        return _place(info["url"]), info

    def ls(self, folder: str) -> list[Info]:
        folder = folder.rstrip("/")
        if len(_names(folder)) > self._top_depth + _MAX_DEPTH:
            raise OSError(f"{folder}: folders are nested more than {_MAX_DEPTH} deep")
        if folder in self._listings:
            return self._listings[folder]
        if (listing := self._list(self._redirected.get(folder, folder + "/"))) is None:
            raise OSError(f"{folder}/: the listing is not HTML")
        return listing

    def _page(self, url: str, max_bytes: int) -> _Page | None:
        """The page at `url`, or None if that is no HTML."""
        content = bytearray()
        with self._get(url, {}) as reply:
            if reply.r.content_type not in _HTML:
                return None
            while chunk := reply.read(_CHUNK_BYTES):
                content += chunk
                # Some servers call any file HTML.
                if bytes(content[:256]).lstrip(b"\xef\xbb\xbf \t\r\n")[:1] not in (b"", b"<"):
                    return None
                if len(content) > max_bytes:
                    raise OSError(f"{url}: the listing is over {_MAX_LISTING_BYTES >> 20} MiB")
        page = _Page(str(reply.r.url))
        page.links += (_Link(str(link["url"]), is_next=True) for link in reply.r.links.getall("next", ()))
        page.length = len(content)
        page.feed(content.decode(errors="replace"))
        return page

    def _list(self, url: str) -> list[Info] | None:
        """What all pages of the listing at `url` link to, or None if `url` is no HTML."""
        if not (first := self._page(url, _MAX_LISTING_BYTES)):
            return None
        base = urljoin(first.url, ".")
        inside, host, depth = _folder_place(base), _folder_place(urljoin(base, "/")), len(_names(base))
        pages, spare_bytes, targets = deque([first]), _MAX_LISTING_BYTES - first.length, set()
        asked, page_places = {url, first.url}, {_place(url), _place(first.url), _place(base)}
        while pages:
            page = pages.popleft()
            own = {inside, _folder_place(page.url), _folder_place(first.url)}
            for link in page.links:
                location = _folder_place(link.url)
                if link.is_next and not location.startswith(host):
                    raise OSError(f"{url}: the listing goes on at another server, {link.url}")
                # A query to the folder itself may select more files, whatever its keys are called.
                is_query = location in own and _selection(link.url) not in ("", _selection(page.url))
                is_pager = location.startswith(host) and location not in own and link.looks_like_pager(depth)
                if (link.is_next or is_query or is_pager) and link.url not in asked:
                    asked.add(link.url)
                    if len(asked) > _MAX_PAGES:
                        raise OSError(f"{url}: the listing has over {_MAX_PAGES} pages")
                    if further := self._page(link.url, spare_bytes):
                        pages.append(further)
                        page_places.add(_place(link.url))
                        spare_bytes -= further.length
                    if link.is_next and not (further and _links_into(further, inside)):
                        raise OSError(f"{url}: the listing's next page, {link.url}, is no listing of this folder")
                if location.startswith(inside) and location not in own:
                    targets.add(link.url)
        return self._entries(base, [_below(link, depth) for link in targets if _place(link) not in page_places])

    def _entries(self, folder: str, targets: list[str]) -> list[Info]:
        """One entry for each name in `folder`, however often and in whatever spelling `targets` lead to it."""
        by_name = defaultdict(list)
        for target in sorted(targets):
            by_name[unquote(re.split("[/?]", target)[0], errors="surrogateescape")].append(target)
        entries: list[Info] = []
        for spellings in by_name.values():
            url = folder + re.split("[/?]", spellings[0])[0]
            inner = [path.partition("/")[2] for path in spellings if "/" in path.partition("?")[0]]
            if inner:
                # A folder's own listing covers the links into it.
                if all(path.partition("?")[0] for path in inner):
                    self._listings[url] = self._entries(url + "/", inner)
                entries.append({"name": url, "place": _place(url), "type": "directory"})
                continue
            queries = {_selection(folder + target) for target in spellings}
            if "" not in queries:
                if len(queries) > 1:
                    raise OSError(f"{url}: the listing links to it with several queries, which may be one file or many")
                url = folder + spellings[0]
            entries.append({"name": url, "place": _place(url), "type": "file", "islink": True})
        return entries


def _links_into(page: _Page, folder_place: str) -> bool:
    """Whether `page` lies in the folder or links to something there."""
    return any(_folder_place(url).startswith(folder_place) for url in [page.url, *(link.url for link in page.links)])


def _below(url: str, depth: int) -> str:
    """`url` without its first `depth` folders."""
    parts = urlsplit(url)
    return re.sub("/+", "/", parts.path).split("/", depth + 1)[-1] + "?" * bool(parts.query) + parts.query
