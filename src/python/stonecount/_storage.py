"""Files behind URLs, reached through fsspec."""

import glob
import json
import os
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from . import _native

#: A file as the extension module takes it: its name, path, length, stamp, and whether it lay in a folder.
FileRef = dict[str, Any]

_VERSION_CONTROL = {".git", ".hg", ".svn"}
_STAMP_FIELDS = ("ETag", "etag", "generation", "LastModified", "last_modified", "mtime", "created")


def is_url(path: str) -> bool:
    return re.match(r"([a-z][a-z0-9+.-]*::)*[a-z][a-z0-9+.-]*://", path) is not None


def _stamp(info: dict[str, Any]) -> str:
    value = next((info[field] for field in _STAMP_FIELDS if field in info), "")
    # A listing and a look at one file may give the same time in different forms and precisions.
    value = value.timestamp() if isinstance(value, datetime) else value
    return str(int(value)) if isinstance(value, float) else str(value).strip('"')


@dataclass(frozen=True)
class Remote:
    """What the extension module calls for paths that are URLs."""

    options: dict[str, Any] | None = None

    def _open(self, url: str) -> tuple[Any, str]:
        import fsspec

        filesystem, path = fsspec.core.url_to_fs(url, **(self.options or {}))
        # A cached listing would hide a changed file.
        filesystem.invalidate_cache()
        return filesystem, path

    def stat(self, url: str) -> tuple[int, str]:
        filesystem, path = self._open(url)
        info = filesystem.info(path)
        return info["size"], _stamp(info)

    def read(self, url: str, start: int, end: int) -> bytes:
        filesystem, path = self._open(url)
        return bytes(filesystem.cat_file(path, start=start, end=end))

    def files(self, pattern: str) -> list[FileRef]:
        """The files that a path, folder, glob or URL stands for, in the order of the command."""
        local = pattern.removeprefix("file://")
        if is_url(local):
            return self._remote_files(pattern)
        matches = [] if os.path.exists(local) else sorted(glob.glob(local, recursive=True))
        if "**" in local:
            matches = [match for match in matches if not os.path.isdir(match)]
        return [file for path in matches or [local] for file in json.loads(_native.list_local(path))]

    def _remote_files(self, url: str) -> list[FileRef]:
        filesystem, root = self._open(url)

        def describe(name: str, info: dict[str, Any], in_folder: bool) -> FileRef:
            return {"file": name, "path": name, "bytes": info["size"], "stamp": _stamp(info), "in_folder": in_folder}

        if filesystem.isfile(root):
            return [describe(url, filesystem.info(root), in_folder=False)]
        in_folder = filesystem.isdir(root)
        found = filesystem.find(root, detail=True) if in_folder else filesystem.glob(root, detail=True)
        paths = sorted(found, key=lambda path: path.encode().split(b"/"))
        files = [
            describe(filesystem.unstrip_protocol(path), found[path], in_folder)
            for path in paths
            if found[path]["type"] == "file" and _VERSION_CONTROL.isdisjoint(path[len(root) :].split("/"))
        ]
        if not files:
            raise FileNotFoundError(url)
        return files
