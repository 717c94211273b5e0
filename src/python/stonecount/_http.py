"""Lists and reads the files of an HTTP server, which need not state lengths or serve ranges."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote, unquote_to_bytes, urldefrag, urljoin

from ._filesystems import VERSION_CONTROL, FileRef, Filesystem, describe, length_and_stamp

_CHUNK_BYTES = 4 << 20
#: A listing of this length has about a million files.
_MAX_LISTING_BYTES = 128 << 20
#: A server may follow a loop of symbolic links for ever.
_MAX_DEPTH = 32
_SILENCE_SECONDS = 300
_PARTIAL_CONTENT = 206


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.targets: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.targets += (value for name, value in attrs if (tag, name) == ("a", "href") and value)


def _order(url: str) -> list[bytes]:
    return [unquote_to_bytes(name) for name in url.split("/")]


class HttpServer:
    """A folder is a page with links to files below it, as servers make them for their directories."""

    def __init__(self, filesystem: Any) -> None:
        self._filesystem = filesystem
        # Behind a cache of fsspec, whole files are downloaded and then read locally.
        self._is_cached = hasattr(filesystem, "fs")
        self._http = filesystem.fs if self._is_cached else filesystem

    def stat(self, url: str) -> tuple[int, str]:
        return length_and_stamp(self._http.info(url))

    @contextmanager
    def _get(self, url: str, headers: dict[str, str]) -> Iterator[Any]:
        """A reply, as a stream. fsspec's own ranged reads do not notice a server that ignores the range."""
        import aiohttp

        options = {"headers": {**self._http.kwargs.get("headers", {}), "Accept-Encoding": "identity", **headers}}
        limits = {}
        if "timeout" not in self._http.kwargs and "timeout" not in self._http.client_kwargs:
            # The default allows five minutes for the whole reply, which a large file outlasts.
            limits["timeout"] = aiohttp.ClientTimeout(sock_connect=_SILENCE_SECONDS, sock_read=_SILENCE_SECONDS)
        try:
            # Any `size` spares the request that would ask for it.
            with self._http.open(url, "rb", block_size=0, size=1, **options, **limits) as reply:
                yield reply
        except aiohttp.ClientError as error:
            raise OSError(f"{url}: {error}") from error

    def has_ranges(self, url: str) -> bool:
        if not self.stat(url)[0]:
            return False
        with self._get(url, {"Range": "bytes=0-0"}) as reply:
            return bool(reply.r.status == _PARTIAL_CONTENT)

    def chunks(self, url: str, start: int, end: int | None) -> Iterator[bytes]:
        if self._is_cached:
            return Filesystem(self._filesystem).chunks(url, start, end)
        return self._download(url, start, end)

    def _download(self, url: str, start: int, end: int | None) -> Iterator[bytes]:
        wanted = {"Range": f"bytes={start}-{'' if end is None else end - 1}"} if start or end else {}
        with self._get(url, wanted) as reply:
            offset = start if reply.r.status == _PARTIAL_CONTENT else 0
            while (end is None or offset < end) and (chunk := reply.read(_CHUNK_BYTES)):
                yield chunk[max(start - offset, 0) : None if end is None else end - offset]
                offset += len(chunk)

    def files(self, url: str, path: str) -> list[FileRef]:
        """The files of `url`, a file, folder or glob. `path` is the same without any caches before it."""
        try:
            found = self._walk(path, in_folder=False, depth=0)
        except FileNotFoundError:
            # A question mark starts a query, so it is no wildcard here.
            if not (wildcard := re.search(r"[*\[]", path.partition("?")[0])):
                raise
            found = self._glob(path[: path.rindex("/", 0, wildcard.start()) + 1], path)
        return [describe(url.removesuffix(path) + file, info, in_folder) for file, info, in_folder in found]

    def _walk(self, url: str, in_folder: bool, depth: int) -> list[tuple[str, dict[str, Any], bool]]:
        """The file at `url` or those of the folder there: each with its details, and whether it lay in a folder."""
        info = self._http.info(url)
        # A page in a folder is only a document, and its links would repeat the folder's files.
        children = self._children(info, depth) if not in_folder or info["url"].endswith("/") else None
        if children is None:
            return [(url, info, in_folder)]
        return [file for child in children for file in self._walk(child, in_folder=True, depth=depth + 1)]

    def _children(self, info: dict[str, Any], depth: int) -> list[str] | None:
        """The URLs in a folder, in order, or None if `info` is that of a file."""
        if info.get("mimetype") != "text/html":
            return None
        page, url = bytearray(), info["url"]
        for chunk in self._download(url, 0, None):
            page += chunk
            # Some servers call any file HTML.
            if bytes(page[:256]).lstrip(b"\xef\xbb\xbf \t\r\n")[:1] not in (b"", b"<"):
                return None
            if len(page) > _MAX_LISTING_BYTES:
                raise OSError(f"{url}: the listing is over {_MAX_LISTING_BYTES >> 20} MiB")
        if depth > _MAX_DEPTH:
            raise OSError(f"{url}: folders are nested more than {_MAX_DEPTH} deep")
        (links := _Links()).feed(page.decode(errors="replace"))
        base = urljoin(url, ".")
        targets = {urldefrag(urljoin(url, target)).url for target in links.targets if "?" not in target}
        # One file may be linked in several spellings, or both by itself and through its folder.
        below = {unquote(target): target for target in sorted(targets - {base, url}) if target.startswith(base)}
        children: list[str] = []
        for child in sorted(below.values(), key=_order):
            is_covered = children and unquote(child).startswith(unquote(children[-1]).removesuffix("/") + "/")
            if not is_covered and VERSION_CONTROL.isdisjoint(child[len(base) :].split("/")):
                children.append(child)
        return children if children or url.endswith("/") else None

    def _glob(self, folder: str, pattern: str) -> list[tuple[str, dict[str, Any], bool]]:
        from fsspec.utils import glob_translate

        below = unquote(pattern[len(folder) :]).removesuffix("/")
        matches = re.compile(glob_translate(below)).match
        info = self._http.info(folder)
        base = urljoin(info["url"], ".")

        def search(info: dict[str, Any], depth: int) -> Iterator[tuple[str, dict[str, Any], bool]]:
            for child in self._children(info, depth) or []:
                name, is_folder = unquote(child[len(base) :]).removesuffix("/"), child.endswith("/")
                if is_folder and ("**" in below or name.count("/") < below.count("/")):
                    yield from search(self._http.info(child), depth + 1)
                elif matches(name):
                    yield from (
                        self._walk(child, False, depth + 1) if is_folder else [(child, self._http.info(child), False)]
                    )

        return list(search(info, 0))
