"""Finds and reads files by their paths, globs or URLs."""

import glob
import json
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native
from ._filesystems import FileRef, Filesystem, path_link
from ._search import Search

if TYPE_CHECKING:
    from ._http import HttpServer

_LOCAL = re.compile("^(file|local)://")


def is_url(path: str) -> bool:
    return re.match(r"([a-z][a-z0-9+.-]*::)*[a-z][a-z0-9+.-]*://", path) is not None


def local_file_behind(url: str) -> str | None:
    """The local file at the end of a chain such as `zip://a.sgf::file://b.zip`, if there is one."""
    last = url.rpartition("::")[2]
    if not is_url(url) or is_url(_LOCAL.sub("", last)):
        return None
    import fsspec

    return str(fsspec.core.strip_protocol(last))


def _http_scheme(url: str) -> str | None:
    """The scheme of the last link of a chain, if that is on an HTTP server."""
    scheme = url.rpartition("::")[2].partition("://")[0]
    return scheme if scheme in ("http", "https") else None


def _true_errors(url: str) -> AbstractContextManager[None]:
    if not _http_scheme(url):
        return nullcontext()
    from ._http_replies import true_errors

    return true_errors(url)


def _local_matches(pattern: str) -> list[str]:
    """What `glob.glob` gives, except that a failed listing is an error and that loops of links end."""
    import fsspec

    names = pattern.split("/")
    fixed = next(index for index, name in enumerate(names) if glob.has_magic(name))
    prefix, disk = "".join(f"{name}/" for name in names[:fixed]), Filesystem(fsspec.filesystem("file"))
    folder = disk.path_of(os.path.realpath(prefix))
    found = Search(disk, matches_hidden=False).matches(folder, [name for name in names[fixed:] if name])
    matches = sorted(prefix + entry.path[len(folder) :].lstrip("/") for entry in found)
    if "**" in pattern:
        return [match for match in matches if not os.path.isdir(match)]
    return [match for match in matches if names[-1] or os.path.isdir(match)]


@dataclass(frozen=True)
class Remote:
    """The options for fsspec. They travel with each task."""

    options: dict[str, Any] | None = None

    def session(self) -> "Session":
        return Session(self.options or {})

    def files(self, pattern: str) -> list[FileRef]:
        """The files that a path, folder, glob or URL stands for, in the order of the command."""
        local = _LOCAL.sub("", pattern)
        if is_url(local):
            return self.session().files(pattern)
        if os.path.exists(local) or not glob.has_magic(local):
            return list(json.loads(_native.list_local(local)))
        # Through links, several matches may hold the same file.
        files: dict[str, FileRef] = {}
        for match in _local_matches(local) or [local]:
            for file in json.loads(_native.list_local(match)):
                files.setdefault(os.path.realpath(file["path"]), file)
        return list(files.values())


class Session:
    """Reads URLs for one call of the extension module, on whose threads it runs."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        # Opening an archive reads its index, which must not happen again for each member.
        self._archive: tuple[list[str], Filesystem] | None = None

    def _open(self, url: str) -> "tuple[Filesystem | HttpServer, str]":
        """What holds the file at `url`, and the file's path there."""
        import fsspec

        links, index = path_link(url)
        outer = [links[index].partition("://")[0], *links[index + 1 :]]
        if (archive := self._archive) and archive[0] == outer and index == 0:
            return archive[1], archive[1].path_of(links[0])
        options = self._options
        if scheme := _http_scheme(url):
            from ._http import HttpServer
            from ._http_replies import with_checks

            # Options that name no protocol belong to the first link.
            own = options.get(scheme, {})
            if len(links) == 1:
                options = with_checks({**own, **{name: options[name] for name in options if name != scheme}})
            else:
                options = {**options, scheme: with_checks(own)}
        opened, path = fsspec.core.url_to_fs(url, **options)
        if outer in (["http"], ["https"]):
            return HttpServer(opened), path
        filesystem = Filesystem(opened)
        if filesystem.is_archive and index == 0:
            self._archive = (outer, filesystem)
        return filesystem, path

    def files(self, url: str) -> list[FileRef]:
        with _true_errors(url):
            source, path = self._open(url)
            if files := source.files(url, path):
                return files
        raise FileNotFoundError(url)

    def stat(self, url: str) -> tuple[int, str]:
        """A file's length, which is 0 if it is not known, and a stamp that changes when the file does."""
        with _true_errors(url):
            source, path = self._open(url)
            return source.stat(path)

    def has_ranges(self, url: str) -> bool:
        """Whether a part of the file can be read without all that comes before it."""
        with _true_errors(url):
            source, path = self._open(url)
            return source.has_ranges(path)

    def chunks(self, url: str, start: int, end: int | None) -> Iterator[bytes]:
        """The bytes from `start` to `end`, or to the end of the file."""
        with _true_errors(url):
            source, path = self._open(url)
            yield from source.chunks(path, start, end)
