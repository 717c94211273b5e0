"""A folder or glob behind a URL gives each game once, or an error."""

import os
import tarfile
from typing import ClassVar
from urllib.parse import quote

import fsspec
import pytest
import stonecount
from fsspec.implementations.local import LocalFileSystem
from http_servers import IgnoresRanges, ServesRanges


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("(;SZ[9];B[aa])")


def link(root, targets):
    for name, target in targets.items():
        (root / name).symlink_to(target)


def read(url, root):
    """The file of each game, from `root` on."""
    return [file.partition(f"{root}/")[2] for file in stonecount.count(url, details=True).file]


class Mounted(LocalFileSystem):
    """Local files that are read through fsspec. A folder called `bad` cannot be listed."""

    protocol = "mounted"
    fault: ClassVar = TimeoutError

    @classmethod
    def _strip_protocol(cls, path):
        return path.removeprefix("mounted://").rstrip("/")

    def ls(self, path, detail=False, **options):
        if path.endswith("/bad"):
            raise self.fault("no listing")
        return super().ls(path, detail, **options)


fsspec.register_implementation("mounted", Mounted, clobber=True)


@pytest.mark.parametrize("fault", [TimeoutError, PermissionError, FileNotFoundError])
@pytest.mark.parametrize("pattern", ["", "*", "*/*/*.sgf", "**", "**/*.sgf", "b/bad", "b/bad/*"])
def test_a_failed_listing_is_an_error(tmp_path, monkeypatch, fault, pattern):
    monkeypatch.setattr(Mounted, "fault", fault)
    make(tmp_path, "a/c/g.sgf", "b/bad/g.sgf")
    with pytest.raises(fault, match="no listing"):
        stonecount.count(f"mounted://{tmp_path}/{pattern}")


def test_only_needed_folders_are_listed(tmp_path):
    make(tmp_path, "a/g.sgf", "a/.git/bad/g.sgf", "bad/g.sgf")
    for pattern in ["a", "a*/*.sgf", "a/**"]:
        assert read(f"mounted://{tmp_path}/{pattern}", tmp_path) == ["a/g.sgf"]


def test_a_failed_listing_under_a_local_glob_is_an_error(tmp_path, monkeypatch):
    make(tmp_path, "a/g.sgf", "bad/g.sgf")
    scandir = os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: scandir(f"{path}/g.sgf" if path.endswith("/bad") else path))
    with pytest.raises(NotADirectoryError):
        stonecount.count(f"file://{tmp_path}/*/*.sgf")


def test_a_local_glob_keeps_its_spelling_and_passes_over_hidden_names(tmp_path, monkeypatch):
    make(tmp_path, "a/g.sgf", "a/.h.sgf", ".b/g.sgf", "g.sgf")
    monkeypatch.chdir(tmp_path)
    for pattern, files in {"**/*.sgf": ["a/g.sgf", "g.sgf"], "./.*/g.sgf": ["./.b/g.sgf"], "*.sgf": ["g.sgf"]}.items():
        assert list(stonecount.count(f"file://{pattern}", details=True).file) == files


@pytest.mark.parametrize("scheme", ["mounted", "simplecache::mounted"])
@pytest.mark.parametrize("pattern", ["", "/*", "/**", "/**/*.sgf"])
def test_links_lead_to_each_file_once(tmp_path, scheme, pattern):
    make(tmp_path, "in/m/g.sgf", "in/z.sgf", "out/deep/g.sgf", "out/g.sgf", "lone.sgf")
    link(tmp_path / "in", {"a": "m", "a.sgf": "z.sgf", "m/loop": "..", "b": "../out/deep", "c": "../out"})
    link(tmp_path / "in", {"d": "../out", "e.sgf": "../lone.sgf", "f.sgf": "e.sgf", "../out/back": "../in"})
    files = read(f"{scheme}://{tmp_path}/in{pattern}", tmp_path / "in")
    targets = sorted(str((tmp_path / "in" / file).resolve().relative_to(tmp_path)) for file in files)
    assert targets == ["in/m/g.sgf", "in/z.sgf", "lone.sgf", "out/deep/g.sgf", "out/g.sgf"]
    # `*` reads each match as a folder of its own, from which `in` lies outside.
    assert pattern == "/*" or files == ["b/g.sgf", "c/g.sgf", "e.sgf", "m/g.sgf", "z.sgf"]


@pytest.mark.parametrize("scheme", ["mounted", "file"])
def test_a_glob_follows_links_whose_targets_it_does_not_match(tmp_path, scheme):
    make(tmp_path, "blob", "v2/g.sgf")
    link(tmp_path, {"a.sgf": "blob", "latest": "v2", "v2/loop": "..", "broken.txt": "nothing"})
    assert read(f"{scheme}://{tmp_path}/**/*.sgf", tmp_path) == ["a.sgf", "v2/g.sgf"]
    assert read(f"{scheme}://{tmp_path}/**/latest/*.sgf", tmp_path) == ["latest/g.sgf"]
    assert len(read(f"{scheme}://{tmp_path}/*/g.sgf", tmp_path)) == 1


def test_a_link_into_version_control_is_followed(tmp_path):
    make(tmp_path, ".git/annex/key")
    link(tmp_path, {"a.sgf": ".git/annex/key"})
    assert read(f"mounted://{tmp_path}", tmp_path) == ["a.sgf"]


@pytest.mark.parametrize("target", ["nothing", "b.sgf"])
def test_a_broken_link_is_an_error_unless_it_is_hidden(tmp_path, target):
    make(tmp_path, "a.sgf")
    link(tmp_path, {".#a.sgf": "nothing"})
    assert read(f"mounted://{tmp_path}", tmp_path) == ["a.sgf"]
    link(tmp_path, {"b.sgf": target})
    with pytest.raises(OSError, match=r"b\.sgf"):
        stonecount.count(f"mounted://{tmp_path}")


def test_links_in_a_tar_file(tmp_path):
    make(tmp_path, "g/m/z.sgf", "g/lone.sgf", "g/n/y.sgf")
    link(tmp_path / "g", {"m/a.sgf": "z.sgf", "m/b.sgf": "../lone.sgf", "n/k": "../m"})
    os.link(tmp_path / "g/m/z.sgf", tmp_path / "g/zz.sgf")
    with tarfile.open(path := tmp_path / "g.tar", "w") as archive:
        archive.add(tmp_path / "g", "g")
    assert read(f"tar://g::file://{path}", "g.tar/g") == ["lone.sgf", "m/z.sgf", "n/y.sgf"]
    assert read(f"tar://g/m::file://{path}", "g.tar/g") == ["m/b.sgf", "m/z.sgf"]
    with pytest.raises(OSError, match="link to a folder"):
        stonecount.count(f"tar://g/n::file://{path}")


@pytest.mark.cluster
def test_an_object_store_with_placeholders_and_a_file_named_like_a_folder():
    from moto.server import ThreadedMotoServer

    (server := ThreadedMotoServer("127.0.0.1", 0, verbose=False)).start()
    try:
        endpoint = "http://{}:{}".format(*server.get_host_and_port())
        access = {"key": "a", "secret": "a", "endpoint_url": endpoint, "client_kwargs": {"region_name": "us-west-2"}}
        (store := fsspec.filesystem("s3", **access)).mkdir("listings")
        for key in ["a.sgf", "s", "s/b.sgf", "s/t/c.sgf", ".git/d.sgf"]:
            store.pipe(f"listings/g/{key}", b"(;B[aa])")
        store.call_s3("put_object", Bucket="listings", Key="g/empty/", Body=b"")
        for pattern, games in {"": 4, "*": 4, "**": 4, "**/*.sgf": 3, "*/*.sgf": 1}.items():
            assert len(stonecount.count(f"s3://listings/g/{pattern}", storage_options=access).black) == games
    finally:
        server.stop()


def pages(texts, headers=None, redirects=None):
    """A server that answers the paths in `texts` with HTML, and others from its files."""

    class Pages(ServesRanges):
        def send_head(self):
            if self.path in (redirects or {}):
                return self.reply(302, b"", {"Location": redirects[self.path]})
            if self.path not in texts:
                return super().send_head()
            extra = (headers or {}).get(self.path, {})
            return self.reply(200, texts[self.path].encode(), {"Content-Type": "text/html", **extra})

    return Pages


def anchors(*targets):
    return "".join(f'<a href="{target}">{target}</a>' for target in targets)


def test_names_of_all_kinds_in_a_real_listing(tmp_path, serve):
    names = sorted(["100%.sgf", "a#b.sgf", "a&b.sgf", "a?b.sgf", "http.sgf", "it's.sgf", "next/g.sgf", "page2/棋.sgf"])
    make(tmp_path / "g", *names)
    url = f"{serve(IgnoresRanges)}/g"
    assert len(read(url, url)) == len(set(read(f"{url}/**/*.sgf", url))) == len(names)
    assert read(f"{url}/*/棋*", url) == [quote("page2/棋.sgf")]


def test_each_spelling_of_a_link_gives_the_file_once(tmp_path, serve):
    make(tmp_path, "g/a b.sgf", "g/c&d.sgf", "g/e:f.sgf", "g/h.sgf", "g/i.sgf", "g/s/j.sgf", "g/t/j.sgf", "out.sgf")
    noise = anchors("?C=N;O=D", "?C=M&amp;O=A", "../", "/", "./", "../out.sgf", "#top", "mailto:a@b", "/g", "s/j.sgf")
    games = anchors(
        "a%20b.sgf", "./a b.sgf", "/g/%61%20b.sgf", "a%20b.sgf?raw", "c&amp;d.sgf", "./e:f.sgf", "i.sgf?v=1"
    )
    url = serve(pages({"/g/": f"{noise}{games}<A HREF=h.sgf>h</A>{anchors('s/?C=N;O=A', 't/j.sgf')}"})) + "/g"
    assert read(f"{url}/", url)[1:] == ["c&d.sgf", "e:f.sgf", "h.sgf", "i.sgf", "s/j.sgf", "t/j.sgf"]
    assert read(f"{url}/*/j.sgf", url) == ["s/j.sgf", "t/j.sgf"]


def test_a_redirect_is_a_link(tmp_path, serve):
    make(tmp_path, "g/s/a.sgf", "g/z.sgf", "out/b.sgf")
    redirects = {"/g/a.sgf": "z.sgf", "/g/old/": "/g/s/", "/g/loop/": "/g/", "/g/more": "/out/"}
    url = serve(pages({"/g/": anchors("a.sgf", "loop/", "more", "old/", "s", "z.sgf")}, redirects=redirects))
    assert read(f"{url}/g/", url) == ["g/s/a.sgf", "g/z.sgf", "out/b.sgf"]


def test_a_loop_that_the_server_hides_is_refused(tmp_path, serve):
    make(tmp_path, "g/a.sgf")
    link(tmp_path, {"g/loop": "."})
    with pytest.raises(OSError, match="nested"):
        stonecount.count(f"{serve(IgnoresRanges)}/g/")


@pytest.mark.parametrize(
    ("second", "pager"),
    [
        ("/g/?page=2", '<a href="?page=2">2</a>'),
        ("/g/?after=a&C=N", '<a href="?after=a&amp;C=N"><img></a>'),
        ("/g/index2.html", '<a href="index2.html">2</a>'),
        ("/g/page/2/", '<a href="page/2/">2</a>'),
        ("/g/rest.html", '<a href="rest.html">Next &raquo;</a>'),
        ("/g/rest.html", '<link rel="next" href="rest.html">'),
        ("/list?from=b", '<a rel="nofollow next" href="/list?from=b">b</a>'),
        ("/g/rest", None),
    ],
)
def test_a_listing_in_pages_is_read_whole(tmp_path, serve, second, pager):
    make(tmp_path, "g/a.sgf", "g/b.sgf", "g/c.sgf")
    texts = {
        "/g/": anchors("a.sgf") + (pager or ""),
        second: anchors("/g/", "/g/a.sgf", "/g/b.sgf", "/g/?page=3"),
        "/g/?page=3": anchors("c.sgf", "/g/"),
    }
    url = serve(pages(texts, None if pager else {"/g/": {"Link": f'<{second}>; rel="next"'}}))
    for pattern in ["g/", "g/*.sgf", "", "**/*.sgf"]:
        assert read(f"{url}/{pattern}", url) == ["g/a.sgf", "g/b.sgf", "g/c.sgf"]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ('<a rel="next" href="OTHER/g/">2</a>', "another server"),
        ('<a rel="next" href="/other/">2</a>', "no listing of this folder"),
        ('<a rel="next" href="a.sgf">2</a>', "no listing of this folder"),
        ('<a href="page2.html">2</a>', "page2"),
        (anchors("get?id=1", "get?id=2"), "several queries"),
        (anchors("gone/"), "gone"),
        (anchors(*(f"?page={page}" for page in range(9))), "over 5 pages"),
    ],
)
def test_a_listing_that_cannot_be_read_whole_is_refused(tmp_path, serve, monkeypatch, rest, message):
    monkeypatch.setattr("stonecount._http._MAX_PAGES", 5)
    make(tmp_path, "g/a.sgf")
    rest = rest.replace("OTHER", serve(IgnoresRanges))
    url = serve(pages({"/g/": anchors("a.sgf") + rest, "/other/": anchors("b.sgf")}))
    with pytest.raises(OSError, match=message):
        stonecount.count(f"{url}/g/")
