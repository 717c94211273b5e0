"""Lists and reads the files of an fsspec file system."""

import errno
import glob
import os
import posixpath
import re
import threading
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ._search import Info, Search

#: A file as the extension module takes it: its name, path, length, stamp, and whether it lay in a folder.
FileRef = dict[str, Any]

#: These stores have no links. Their `find` needs no request for each folder, and passes errors on.
_FLAT_STORES = {"s3", "gs", "gcs"}
#: Linux follows as many links in a row.
_MAX_LINKS = 40
_SLASH = re.compile("/")
#: What one request to an object store asks for.
_REQUEST_BYTES = 16 << 20
_STAMP_FIELDS = (
    "ETag",
    "etag",
    "generation",
    "LastModified",
    "last_modified",
    "Last-Modified",
    "mtime",
    "created",
    "CRC",
)
_CACHES = {"simplecache", "filecache", "blockcache", "cached"}


def path_link(url: str) -> tuple[list[str], int]:
    """The links of a chain such as `simplecache::zip://a.sgf::s3://b/c.zip`, and which of them names the file."""
    links = url.split("::")
    return links, next((index for index, link in enumerate(links) if link.partition("://")[0] not in _CACHES), 0)


def length_and_stamp(info: Info) -> tuple[int, str]:
    value = next((info[field] for field in _STAMP_FIELDS if field in info), "")
    # A listing and a look at one file may give the same time in different forms and precisions.
    value = value.timestamp() if isinstance(value, datetime) else value
    return info.get("size") or 0, str(int(value)) if isinstance(value, float) else str(value).strip('"')


def describe(url: str, info: Info, in_folder: bool, name: str | None = None) -> FileRef:
    length, stamp = length_and_stamp(info)
    return {"file": name or url, "path": url, "bytes": length, "stamp": stamp, "in_folder": in_folder}


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name]


def _is_link(info: Info) -> bool:
    return bool(info.get("islink") or info.get("linkname") or info["type"] == "link")


class Filesystem:
    def __init__(self, filesystem: Any) -> None:
        from fsspec.archive import AbstractArchiveFileSystem
        from fsspec.implementations.cached import CachingFileSystem

        # A cached listing would hide a changed file.
        filesystem.invalidate_cache()
        self._filesystem = filesystem
        self._uncached = filesystem.fs if isinstance(filesystem, CachingFileSystem) else filesystem
        self.is_archive = isinstance(filesystem, AbstractArchiveFileSystem)
        protocols = self._uncached.protocol
        self._is_flat = not _FLAT_STORES.isdisjoint([protocols] if isinstance(protocols, str) else protocols)
        # The members of an archive share its file position.
        self._reading = threading.Lock()

    def path_of(self, link: str) -> str:
        return str(self._filesystem._strip_protocol(link))

    def stat(self, path: str) -> tuple[int, str]:
        return length_and_stamp(self._filesystem.info(path))

    def has_ranges(self, path: str) -> bool:
        return not self.is_archive

    def chunks(self, path: str, start: int, end: int | None) -> Iterator[bytes]:
        if end is not None and not self.is_archive:
            for offset in range(start, end, _REQUEST_BYTES):
                yield bytes(self._filesystem.cat_file(path, start=offset, end=min(end, offset + _REQUEST_BYTES)))
            return
        with self._reading:
            file = self._filesystem.open(path, "rb")
        with file:
            while start != end:
                with self._reading:
                    if file.tell() != start:
                        file.seek(start)
                    chunk = file.read(_REQUEST_BYTES if end is None else min(_REQUEST_BYTES, end - start))
                if not chunk:
                    return
                start += len(chunk)
                yield chunk

    def names(self, path: str) -> list[str]:
        return _names(path)

    def ls(self, folder: str) -> list[Info]:
        if self.is_archive and folder and _is_link(self._filesystem.info(folder)):
            raise OSError(f"{folder}: a link to a folder cannot be followed in an archive; name that folder")
        infos = self._uncached.ls(folder, detail=True)
        return [{**info, "type": "link", "islink": True} if _is_link(info) else info for info in infos]

    def _find_all(self, folder: str) -> list[Info]:
        # With `withdirs`, a folder would hide a file of the same name.
        files = self._uncached.find(folder, detail=True)
        parents = {path[: slash.start()] for path in files for slash in _SLASH.finditer(path, len(folder) + 1)}
        return [*files.values(), *({"name": parent, "type": "directory"} for parent in parents)]

    def follow(self, path: str, place: str) -> tuple[str, Info]:
        from fsspec.implementations.local import LocalFileSystem

        filesystem = self._uncached
        if self._is_flat or not _names(path):
            return place, {"type": "directory"}
        info = filesystem.info(path)
        if isinstance(filesystem, LocalFileSystem):
            return os.path.realpath(path), info
        if "sftp" in filesystem.protocol:
            return filesystem.ftp.normalize(path), info
        for _ in range(_MAX_LINKS):
            if not _is_link(info):
                return place, info
            if not (target := info.get("destination") or info.get("linkname")):
                raise OSError(f"{path}: the file system does not say where this link leads")
            # A hard link in a tar file names its target from the top.
            is_hard = hasattr(filesystem, "tar") and filesystem.tar.getmember(place).islnk()
            place = target if is_hard else posixpath.normpath(posixpath.join(posixpath.dirname(place), target))
            info = filesystem.info(place)
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), path)

    def files(self, url: str, root: str) -> list[FileRef]:
        """The files of `url`, a file, folder or glob whose path here is `root`."""
        names = _names(root)
        try:
            info = self._filesystem.info(root) if names else {"type": "directory"}
        except Exception as error:
            # File systems refuse wildcards in many ways. A fault that matters shows again in the listing.
            if glob.has_magic(root):
                info = {"type": "glob"}
            elif isinstance(error, FileNotFoundError):
                return []
            else:
                raise
        if info["type"] == "file":
            return [describe(url, info, in_folder=False)]
        is_folder = info["type"] != "glob"
        fixed = next((index for index, name in enumerate(names) if glob.has_magic(name) and not is_folder), len(names))
        # Paths have lost the host, the port and the rest of the chain, so each URL is made from the given one.
        links, index = path_link(url)
        link = links[index] if "://" in links[index] else links[index] + "://"
        base = link.removesuffix("/").rsplit("/", len(names) - fixed)[0]

        def describe_found(path: str, info: Info, in_folder: bool) -> FileRef:
            chain = ["/".join([base, *_names(path)[fixed:]]), *links[index + 1 :]]
            # As in the command, a member is named after its archive, so that the name has the member's ending.
            name = "/".join([chain[-1], *(link.partition("://")[2] for link in reversed(chain[:-1]) if "://" in link)])
            return describe("::".join([*links[:index], *chain]), info, in_folder, name if len(chain) > 1 else None)

        folder = root.rstrip("/").rsplit("/", len(names) - fixed)[0] if fixed else "/" * root.startswith("/")
        found = Search(self, self._find_all if self._is_flat else None).files(folder, names[fixed:])
        return [describe_found(entry.path, entry.info, entry.in_folder) for entry in found]
