"""Lists and reads the files of an fsspec file system."""

import glob
import threading
from collections.abc import Iterator
from datetime import datetime
from typing import Any

#: A file as the extension module takes it: its name, path, length, stamp, and whether it lay in a folder.
FileRef = dict[str, Any]

#: These folders hold copies of the files around them.
VERSION_CONTROL = {".git", ".hg", ".svn"}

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


def length_and_stamp(info: dict[str, Any]) -> tuple[int, str]:
    value = next((info[field] for field in _STAMP_FIELDS if field in info), "")
    # A listing and a look at one file may give the same time in different forms and precisions.
    value = value.timestamp() if isinstance(value, datetime) else value
    return info.get("size") or 0, str(int(value)) if isinstance(value, float) else str(value).strip('"')


def describe(url: str, info: dict[str, Any], in_folder: bool, name: str | None = None) -> FileRef:
    length, stamp = length_and_stamp(info)
    return {"file": name or url, "path": url, "bytes": length, "stamp": stamp, "in_folder": in_folder}


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name]


def _in_order(paths: dict[str, Any]) -> list[str]:
    return sorted(paths, key=lambda path: path.encode(errors="surrogateescape").split(b"/"))


class Filesystem:
    def __init__(self, filesystem: Any) -> None:
        from fsspec.archive import AbstractArchiveFileSystem

        # A cached listing would hide a changed file.
        filesystem.invalidate_cache()
        self._filesystem = filesystem
        self.is_archive = isinstance(filesystem, AbstractArchiveFileSystem)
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

    def files(self, url: str, root: str) -> list[FileRef]:
        """The files of `url`, a file, folder or glob whose path here is `root`."""
        filesystem, names = self._filesystem, _names(root)
        if filesystem.isfile(root):
            return [describe(url, filesystem.info(root), in_folder=False)]
        is_folder = not names or filesystem.isdir(root)
        fixed = next((index for index, name in enumerate(names) if glob.has_magic(name) and not is_folder), len(names))
        # Paths have lost the host, the port and the rest of the chain, so each URL is made from the given one.
        links, index = path_link(url)
        link = links[index] if "://" in links[index] else links[index] + "://"
        base = link.removesuffix("/").rsplit("/", len(names) - fixed)[0]

        def describe_found(path: str, info: dict[str, Any], in_folder: bool) -> FileRef:
            chain = ["/".join([base, *_names(path)[fixed:]]), *links[index + 1 :]]
            # As in the command, a member is named after its archive, so that the name has the member's ending.
            name = "/".join([chain[-1], *(link.partition("://")[2] for link in reversed(chain[:-1]) if "://" in link)])
            return describe("::".join([*links[:index], *chain]), info, in_folder, name if len(chain) > 1 else None)

        matches = {root: {"type": "directory"}} if is_folder else filesystem.glob(root, detail=True)
        files: list[FileRef] = []
        for match in _in_order(matches):
            in_folder = matches[match]["type"] == "directory"
            # `**` has matched the folder's files already.
            if in_folder and "**" in root and not is_folder:
                continue
            found = filesystem.find(match, detail=True) if in_folder else {match: matches[match]}
            files += (
                describe_found(path, found[path], in_folder)
                for path in _in_order(found)
                if found[path]["type"] == "file" and VERSION_CONTROL.isdisjoint(_names(path)[fixed:])
            )
        return files
