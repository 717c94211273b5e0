"""URLs give what the same files give on disk. The servers are the tests' own, on loopback."""

import gzip
import shutil
from urllib.parse import unquote

import fsspec
import numpy as np
import pytest
import stonecount
from conftest import judge_text, random_boards
from fsspec.implementations.local import LocalFileSystem
from fsspec.utils import infer_storage_options
from http_servers import IgnoresRanges, ServesRanges

SPLIT = 60_000


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "g"
    for name, content in {
        "a.txt": judge_text(random_boards(1000, seed=1)),
        "b.txt.gz": gzip.compress(judge_text(random_boards(300, 9))),
        "c d.sgf": b"(;B[aa];W[bb])(;W[cc])",
        "c!.sgf": b"(;B[aa])",
        "c/e.sgf": b"(;AB[aa][bb][cc])",
        "c/notes.html": b'<a href="e.sgf">the game</a>',
        ".git/f.sgf": b"(;W[aa])",
    }.items():
        (folder / name).parent.mkdir(exist_ok=True, parents=True)
        (folder / name).write_bytes(content)
    return folder


def assert_like_disk(url, paths, **options):
    """Checks `count`, and Dask with splits. Returns the names of the files."""
    expected, found = stonecount.count(paths), stonecount.count(url, details=True, **options)
    assert np.array_equal([found.black, found.white], [expected.black, expected.white])
    table = stonecount.dask.read(url, split_bytes=SPLIT, **options).compute()
    assert (list(table.black), list(table.case), list(table.file)) == tuple(
        map(list, (found.black, found.case, found.file))
    )
    assert stonecount.dask.summary(url, split_bytes=SPLIT, **options) == stonecount.summary(paths)
    return list(dict.fromkeys(found.file))


@pytest.mark.parametrize("kind", ["zip", "tar"])
def test_members_keep_their_chain(folder, kind):
    archive = shutil.make_archive(folder, kind, folder.parent, "g")
    games = [folder / "c d.sgf", folder / "c!.sgf"]
    names = assert_like_disk(f"{kind}://g/*.sgf::file://{archive}", games)
    assert names == [f"file://{archive}/g/{game.name}" for game in games]
    for inside in ("g", "g/", "", "*"):
        assert_like_disk(f"{kind}://{inside}::file://{archive}", folder)
    assert_like_disk(f"{kind}://g/**/*.sgf::file://{archive}", [folder / "c/e.sgf", *games])


class Hosted(LocalFileSystem):
    """Local files under `hosted://HOST:PORT/`. Like HDFS, it takes the host out of its paths."""

    protocol = "hosted"

    def __init__(self, host="default", port=0):
        super().__init__()
        assert (host, port) == ("namenode", 8020)

    @classmethod
    def _strip_protocol(cls, path):
        return infer_storage_options(path)["path"].rstrip("/")

    @staticmethod
    def _get_kwargs_from_urls(path):
        return {name: value for name, value in infer_storage_options(path).items() if name in ("host", "port")}


def test_members_keep_their_host(folder):
    fsspec.register_implementation("hosted", Hosted, clobber=True)
    url = f"hosted://namenode:8020{folder}"
    assert assert_like_disk(url, folder)[0] == f"{url}/a.txt"
    assert assert_like_disk(f"{url}/*/e.sgf", folder / "c/e.sgf") == [f"{url}/c/e.sgf"]
    assert_like_disk(f"{url}/c*", [folder / "c", folder / "c d.sgf", folder / "c!.sgf"])


class StatesNoLength(IgnoresRanges):
    def send_header(self, name, value):
        if name != "Content-Length":
            super().send_header(name, value)


class CallsAllHtml(IgnoresRanges):
    def guess_type(self, path):
        return "text/html"


class HangsUp(IgnoresRanges):
    def copyfile(self, source, out):
        out.write(source.read(100_000))


@pytest.mark.parametrize("handler", [IgnoresRanges, StatesNoLength, CallsAllHtml, ServesRanges])
def test_http_files_folders_and_globs(folder, serve, handler):
    url = f"{serve(handler)}/g"
    assert assert_like_disk(f"{url}/a.txt", folder / "a.txt") == [f"{url}/a.txt"]
    names = [unquote(name).removeprefix(f"{url}/") for name in assert_like_disk(url, folder)]
    assert names == ["a.txt", "b.txt.gz", "c/e.sgf", "c d.sgf", "c!.sgf"]
    assert_like_disk(f"{url}/c/", folder / "c")
    games = [folder / "c/e.sgf", folder / "c d.sgf", folder / "c!.sgf"]
    for pattern, paths in {"*.sgf": games[1:], "*/*.sgf": games[:1], "**/*.sgf": games, "c*": games}.items():
        assert_like_disk(f"{url}/{pattern}", paths)
    for missing in ("nothing", "*.nothing"):
        with pytest.raises(FileNotFoundError):
            stonecount.count(f"{url}/{missing}")


@pytest.mark.parametrize(("handler", "is_cut"), [(IgnoresRanges, False), (StatesNoLength, False), (ServesRanges, True)])
def test_a_large_file_is_cut_only_where_ranges_are_served(tmp_path, serve, handler, is_cut):
    (path := tmp_path / "large.txt").write_bytes(judge_text(random_boards(47_000)))
    url = f"{serve(handler)}/large.txt"
    assert stonecount.summary(url) == stonecount.dask.summary(url, split_bytes=4 << 20) == stonecount.summary(path)
    assert (stonecount.dask.read(url, split_bytes=4 << 20).npartitions > 1) == is_cut


def test_caches_and_archives_over_http(folder, serve, tmp_path):
    url = serve(IgnoresRanges)
    options = {"simplecache": {"cache_storage": str(tmp_path / "cache")}}
    assert_like_disk(f"simplecache::{url}/g/*.txt", folder / "a.txt", storage_options=options)
    assert any((tmp_path / "cache").iterdir())
    shutil.make_archive(folder, "zip", folder.parent, "g")
    assert_like_disk(f"zip://g::{serve(ServesRanges)}/g.zip", folder)


def test_a_reply_that_breaks_off_is_an_error(folder, serve):
    with pytest.raises(OSError, match=r"a\.txt"):
        stonecount.count(f"{serve(HangsUp)}/g/a.txt")
