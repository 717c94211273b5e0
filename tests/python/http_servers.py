"""Handlers for the servers that the fixture `serve` starts."""

import io
from http.server import SimpleHTTPRequestHandler
from pathlib import Path


class IgnoresRanges(SimpleHTTPRequestHandler):
    """What `python -m http.server` runs."""

    def log_message(self, *args):
        pass


class ServesRanges(IgnoresRanges):
    """Its listings have the links for sorting and for the parent that Apache adds."""

    def send_head(self):
        if "Range" not in self.headers:
            return super().send_head()
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        content = Path(self.translate_path(self.path)).read_bytes()
        return self.reply(206, content[first : last + 1], {"Content-Range": f"bytes {first}-{last}/{len(content)}"})

    def list_directory(self, path):
        names = [entry.name + "/" * entry.is_dir() for entry in Path(path).iterdir()]
        links = ["?C=N;O=D", "../", "/", "#top", *names, *(self.path + name.replace(" ", "%20") for name in names)]
        return self.reply(
            200, "".join(f'<a href="{link}">x</a>' for link in links).encode(), {"Content-Type": "text/html"}
        )

    def reply(self, status, content, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        return io.BytesIO(content)
