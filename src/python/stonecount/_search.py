"""Finds the files of a folder or glob in any tree of files."""

import errno
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple, Protocol

#: fsspec's details of a file or folder. If `islink` is set, they hold only once the entry has been followed.
Info = dict[str, Any]

#: These folders hold copies of the files around them.
_VERSION_CONTROL = {".git", ".hg", ".svn"}


class Tree(Protocol):
    """What a `Search` needs of a file system."""

    def names(self, path: str) -> list[str]:
        """The names of which `path` consists, as a glob sees them."""

    def ls(self, folder: str) -> list[Info]: ...

    def follow(self, path: str, place: str) -> tuple[str, Info]:
        """Where `path` leads, and what is there. `place` is the same path with the links of its folders resolved."""


class Entry(NamedTuple):
    path: str
    #: All paths to one file have the same place.
    place: str
    info: Info
    in_folder: bool = False


class Search:
    """Finds each file of a folder or glob once, however many links lead to it. No failed listing is passed over."""

    def __init__(
        self, tree: Tree, find_all: Callable[[str], list[Info]] | None = None, matches_hidden: bool = True
    ) -> None:
        """`find_all` gives all files and folders below a folder at once, where there are no links."""
        self._tree = tree
        self._find_all = find_all
        self._matches_hidden = matches_hidden
        self._listings: dict[str, list[Info]] = {}

    def files(self, folder: str, pattern: list[str]) -> list[Entry]:
        """The files that `pattern` stands for in `folder`, in order. An empty pattern stands for all."""
        matches = self.matches(folder, pattern)
        files = []
        for entry in self._expand(matches, set(), lambda entry: True, opens_folders="**" not in pattern):
            # A broken link may have pointed to data, unless it is hidden, like an editor's lock file.
            if "error" in entry.info and not self._name(entry).startswith("."):
                raise entry.info["error"]
            if entry.info["type"] == "file":
                files.append(entry)
        return sorted(files, key=self._order)

    def matches(self, folder: str, pattern: list[str]) -> list[Entry]:
        found = [Entry(folder, self._tree.follow(folder, folder)[0], {"type": "directory"})]
        for index, part in enumerate([*pattern, "*"] if pattern[-1:] == ["**"] else pattern):
            if index:
                followed = (self._follow(entry) for entry in found if entry.info["type"] != "file")
                found = [entry for entry in followed if entry.info["type"] == "directory"]
            if part == "**":
                found = list(self._expand(found, set(), self._may_match_as_folder))
            else:
                found = [child for entry in found for child in self._children(entry) if self._is_match(child, part)]
        return found

    def _name(self, entry: Entry) -> str:
        return "".join(self._tree.names(entry.path)[-1:])

    def _order(self, entry: Entry) -> list[bytes]:
        return [name.encode(errors="surrogateescape") for name in self._tree.names(entry.path)]

    def _is_match(self, entry: Entry, part: str) -> bool:
        name = self._name(entry)
        return fnmatchcase(name, part) and (self._matches_hidden or part[0] == "." or not name.startswith("."))

    def _may_match_as_folder(self, entry: Entry) -> bool:
        return entry.info["type"] != "file" and self._is_match(entry, "*")

    def _entries(self, folder: Entry, infos: list[Info]) -> Iterator[Entry]:
        depth = len(self._tree.names(folder.path))
        for info in infos:
            path = info["name"].rstrip("/")
            names = self._tree.names(path)
            below = names[depth:] if self._find_all else names[-1:]
            # An object store may list a folder's placeholder as a file.
            is_placeholder = info["name"].endswith("/") and info["type"] == "file"
            if path != folder.path.rstrip("/") and not is_placeholder and _VERSION_CONTROL.isdisjoint(below):
                yield Entry(path, info.get("place") or posixpath.join(folder.place, *below), info)

    def _children(self, folder: Entry) -> Iterator[Entry]:
        if folder.path not in self._listings:
            self._listings[folder.path] = self._tree.ls(folder.path)
        return self._entries(folder, self._listings[folder.path])

    def _follow(self, entry: Entry) -> Entry:
        if not entry.info.get("islink"):
            return entry
        try:
            place, info = self._tree.follow(entry.path, entry.place)
        except OSError as error:
            if not isinstance(error, FileNotFoundError | NotADirectoryError) and error.errno != errno.ELOOP:
                raise
            return entry._replace(info={"type": "other", "error": error})
        return entry._replace(place=place, info={**info, "islink": False})

    def _expand(
        self,
        entries: list[Entry],
        seen: set[tuple[str, str]],
        is_wanted: Callable[[Entry], bool],
        opens_folders: bool = True,
    ) -> Iterator[Entry]:
        """`entries` and all that is wanted below them, but for the places in `seen`."""
        found, links = [], []

        def admit(entry: Entry) -> bool:
            if entry.info.get("islink"):
                links.append(entry)
            elif (entry.place, entry.info["type"]) not in seen:
                seen.add((entry.place, entry.info["type"]))
                found.append(entry)
                return True
            return False

        for entry in sorted(entries, key=self._order):
            if admit(entry) and opens_folders and entry.info["type"] == "directory":
                self._walk(entry, lambda child: is_wanted(child) and admit(child._replace(in_folder=True)))
        yield from found
        # Links come last, so that a file keeps its own name if it is read anyway.
        followed = [(link, self._follow(link)) for link in sorted(links, key=self._order)]
        for _, target in sorted(followed, key=lambda pair: pair[0].place != pair[1].place):
            yield from self._expand([target], seen, is_wanted, opens_folders)

    def _walk(self, root: Entry, admit: Callable[[Entry], bool]) -> None:
        """Offers what lies below `root` to `admit`, and enters the folders that it takes."""
        from fsspec import AbstractFileSystem

        if self._find_all:
            infos, listings = self._find_all(root.path), defaultdict(list)
            for info in infos:
                listings[posixpath.dirname(info["name"])].append(info)
            self._listings.update(listings)
            for entry in self._entries(root, infos):
                admit(entry)
            return
        folders = {root.path.rstrip("/"): root}

        def subfolders(path: str, detail: bool) -> list[Info]:
            taken = [child for child in self._children(folders.pop(path)) if admit(child)]
            inner = {child.path: child for child in taken if child.info["type"] == "directory"}
            folders.update(inner)
            return [{"name": path, "type": "directory"} for path in inner]

        # fsspec's `walk` does not hand `on_error` down to subfolders, so it is bound on an instance of our own.
        walker = AbstractFileSystem(skip_instance_cache=True)
        walker.ls, walker.walk = subfolders, partial(walker.walk, on_error="raise")
        for _ in walker.walk(root.path):
            pass
