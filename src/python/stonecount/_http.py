"""Lists and reads the files of an HTTP server, which need not state lengths or serve ranges."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

import aiohttp

from ._filesystems import FileRef, Filesystem, describe, length_and_stamp
from ._http_pages import Link, Page, folder_place_of, place_of, selection_of, url_names
from ._http_replies import BadReply, true_errors
from ._search import Info, Search

_CHUNK_BYTES = 4 << 20
#: A listing of this length has about a million files.
_MAX_LISTING_BYTES = 128 << 20
_MAX_PAGES = 1000
#: A server may follow a loop of symbolic links for ever.
_MAX_DEPTH = 32
_HTML = ("text/html", "application/xhtml+xml")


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
        except (aiohttp.ClientError, BadReply):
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
        folder, pattern, self._top_depth = path, [], len(url_names(path))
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
        return url_names(path)

    def follow(self, path: str, place: str) -> tuple[str, Info]:
        """A redirect is the only link that HTTP shows."""
        info = self._info(path)
        if info["url"].endswith("/") and info.get("mimetype") in _HTML:
            info["type"], self._redirected[path.rstrip("/")] = "directory", info["url"]
        return place_of(info["url"]), info

    def ls(self, folder: str) -> list[Info]:
        folder = folder.rstrip("/")
        if len(url_names(folder)) > self._top_depth + _MAX_DEPTH:
            raise OSError(f"{folder}: folders are nested more than {_MAX_DEPTH} deep")
        if folder in self._listings:
            return self._listings[folder]
        if (listing := self._list(self._redirected.get(folder, folder + "/"))) is None:
            raise OSError(f"{folder}/: the listing is not HTML")
        return listing

    def _page(self, url: str, max_bytes: int) -> Page | None:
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
        page = Page(str(reply.r.url))
        page.links += (Link(str(link["url"]), is_next=True) for link in reply.r.links.getall("next", ()))
        page.length = len(content)
        page.feed(content.decode(errors="replace"))
        return page

    def _list(self, url: str) -> list[Info] | None:
        """What all pages of the listing at `url` link to, or None if `url` is no HTML."""
        if not (first := self._page(url, _MAX_LISTING_BYTES)):
            return None
        base = urljoin(first.url, ".")
        inside, host, depth = folder_place_of(base), folder_place_of(urljoin(base, "/")), len(url_names(base))
        pages, spare_bytes, targets = deque([first]), _MAX_LISTING_BYTES - first.length, set()
        asked, page_places = {url, first.url}, {place_of(url), place_of(first.url), place_of(base)}
        while pages:
            page = pages.popleft()
            own = {inside, folder_place_of(page.url), folder_place_of(first.url)}
            for link in page.links:
                location = folder_place_of(link.url)
                if link.is_next and not location.startswith(host):
                    raise OSError(f"{url}: the listing goes on at another server, {link.url}")
                # A query to the folder itself may select more files, whatever its keys are called.
                is_query = location in own and selection_of(link.url) not in ("", selection_of(page.url))
                is_pager = location.startswith(host) and location not in own and link.looks_like_pager(depth)
                if (link.is_next or is_query or is_pager) and link.url not in asked:
                    asked.add(link.url)
                    if len(asked) > _MAX_PAGES:
                        raise OSError(f"{url}: the listing has over {_MAX_PAGES} pages")
                    if further := self._page(link.url, spare_bytes):
                        pages.append(further)
                        page_places.add(place_of(link.url))
                        spare_bytes -= further.length
                    if link.is_next and not (further and _links_into(further, inside)):
                        raise OSError(f"{url}: the listing's next page, {link.url}, is no listing of this folder")
                if location.startswith(inside) and location not in own:
                    targets.add(link.url)
        return self._entries(base, [_below(link, depth) for link in targets if place_of(link) not in page_places])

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
                entries.append({"name": url, "place": place_of(url), "type": "directory"})
                continue
            queries = {selection_of(folder + target) for target in spellings}
            if "" not in queries:
                if len(queries) > 1:
                    raise OSError(f"{url}: the listing links to it with several queries, which may be one file or many")
                url = folder + spellings[0]
            entries.append({"name": url, "place": place_of(url), "type": "file", "islink": True})
        return entries


def _links_into(page: Page, folder_place: str) -> bool:
    """Whether `page` lies in the folder or links to something there."""
    return any(folder_place_of(url).startswith(folder_place) for url in [page.url, *(link.url for link in page.links)])


def _below(url: str, depth: int) -> str:
    """`url` without its first `depth` folders."""
    parts = urlsplit(url)
    return re.sub("/+", "/", parts.path).split("/", depth + 1)[-1] + "?" * bool(parts.query) + parts.query
