"""A fault of an HTTP server is retried if it may pass, and otherwise reported as what it is."""

import io
import socket
import struct
import zipfile
from collections import Counter

import pytest
import stonecount
from http_servers import ServesRanges

GAME = b"(;SZ[9];B[aa])"
#: Each URL reads two games, and needs the path that follows it.
READS = [
    ("{}/g/s/a.sgf", "/g/s/a.sgf"),
    ("{}/g/", "/g/s/a.sgf"),
    ("{}/g/", "/g/"),
    ("{}/g/", "/g/s/"),
    ("{}/g/*/*.sgf", "/g/s/"),
    ("{}/g/**", "/g/"),
    ("simplecache::{}/g/s/a.sgf", "/g/s/a.sgf"),
    ("zip://*.sgf::{}/g.zip", "/g.zip"),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.setattr("stonecount._http_replies._BACKOFF", lambda state: 0)
    (tmp_path / "g/s").mkdir(parents=True)
    (tmp_path / "g/s/a.sgf").write_bytes(GAME * 2)
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.writestr("a.sgf", GAME * 2)


def failing(path, fault, methods=("HEAD", "GET"), times=1000):
    """A server that answers the first requests for `path` with `fault`, a status or a function."""

    class Failing(ServesRanges):
        requests = Counter()  # noqa: RUF012

        def send_head(self):
            if self.path != path or self.command not in methods:
                return super().send_head()
            self.requests[self.command] += 1
            if self.requests[self.command] > times:
                return super().send_head()
            return fault(self) if callable(fault) else self.reply(fault, b"", {})

    return Failing


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(handler.connection.detach())


def games(url, **options):
    return len(stonecount.count(url, **options).black)


@pytest.mark.parametrize(("url", "path"), READS)
@pytest.mark.parametrize("methods", [["GET"], ["HEAD", "GET"]])
def test_a_status_is_reported_as_that(serve, url, path, methods):
    for status, kind in {401: PermissionError, 403: PermissionError, 500: OSError, 503: OSError}.items():
        with pytest.raises(OSError, match=f"{path}: HTTP {status}") as raised:
            games(url.format(serve(failing(path, status, methods))))
        assert raised.type is kind


@pytest.mark.parametrize(("url", "path"), READS)
@pytest.mark.parametrize("fault", [429, 503, reset])
def test_a_passing_fault_is_retried(serve, url, path, fault):
    assert games(url.format(serve(failing(path, fault, times=3)))) == 2


@pytest.mark.parametrize(("status", "attempts"), [(401, 1), (503, 5)])
def test_retries_end(serve, status, attempts):
    with pytest.raises(OSError):
        games(f"{serve(handler := failing('/g/s/a.sgf', status))}/g/s/a.sgf")
    assert handler.requests["GET"] == attempts


def test_a_lasting_reset_is_no_missing_file(serve):
    with pytest.raises(OSError, match=r"a\.sgf") as raised:
        games(f"{serve(failing('/g/s/a.sgf', reset))}/g/")
    assert raised.type is OSError


@pytest.mark.parametrize("status", [403, 405, 503])
def test_a_server_may_refuse_head(serve, status):
    assert games(f"{serve(failing('/g/s/a.sgf', status, ['HEAD']))}/g/") == 2


def test_options_reach_the_client(serve):
    class AsksForKey(ServesRanges):
        def send_head(self):
            return super().send_head() if self.headers["Key"] == "open" else self.reply(401, b"", {})

    url, headers = serve(AsksForKey), {"headers": {"Key": "open"}}
    for options in [headers, {"client_kwargs": headers}, {"http": headers}]:
        assert games(f"{url}/g/", storage_options=options) == 2
    assert games(f"zip://a.sgf::{url}/g.zip", storage_options={"http": headers}) == 2


def cut(content, chunked):
    """A reply that breaks off after `content`, where its format would not notice."""

    def fault(handler):
        handler.protocol_version = "HTTP/1.1"
        handler.send_response(200)
        handler.send_header("Content-Type", "text/html")
        handler.send_header(*(("Transfer-Encoding", "chunked") if chunked else ("Content-Length", 2 * len(content))))
        handler.send_header("Connection", "close")
        handler.end_headers()
        return io.BytesIO(b"%x\r\n%s\r\n" % (len(content), content) if chunked else content)

    return fault


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("cache", ["", "simplecache::", "filecache::"])
@pytest.mark.parametrize(("path", "content"), [("/g/s/a.sgf", GAME), ("/g/s/", b'<a href="a.sgf">a</a>')])
def test_a_cut_reply_is_an_error_each_time(serve, chunked, cache, path, content):
    url = f"{cache}{serve(failing(path, cut(content, chunked)))}/g/"
    for _ in range(2):
        with pytest.raises(OSError, match=f"{path}: .*not completed"):
            games(url)


@pytest.mark.parametrize("sent", ["bytes 14-41/42", "bytes 0-13/28", None])
@pytest.mark.parametrize(("url", "path"), [READS[0], *READS[-2:]])
def test_a_wrong_range_is_an_error(serve, sent, url, path):
    def fault(handler):
        return handler.reply(206, GAME * 2, {"Content-Range": sent} if sent else {})

    with pytest.raises(OSError, match="for the range"):
        games(url.format(serve(failing(path, fault, ["GET"]))))
