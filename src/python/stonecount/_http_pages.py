"""The links on a page that lists a folder, and the places that they stand for."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

#: These keys of a query change how a listing looks, but not what it holds.
_VIEW_KEYS = {"C", "O", "F", "V", "N", "M", "S", "D", "sort", "order", "layout"}
_PAGER_LABEL = re.compile(
    r"\W*(next|prev(ious)?|older|newer|more|first|last|[下上]一[页頁]|次へ|다음)( page)?\W*|[>»→]+", re.I
)
_PAGER_TARGET = re.compile(r"\b(p|page|index|offset|start)[-_/=]?\d+(\.html?|/|&.*)?$", re.I)


def url_names(url: str) -> list[str]:
    return [unquote(name, errors="surrogateescape") for name in urlsplit(url).path.split("/") if name]


def selection_of(url: str) -> str:
    """The query of `url`, without the keys that only sort a listing."""
    fields = re.split("[&;]", urlsplit(url).query)
    return "&".join(field for field in fields if field and field.partition("=")[0] not in _VIEW_KEYS)


def place_of(url: str) -> str:
    """The same for all spellings of a URL. A server behind a proxy may write its links with another scheme."""
    return "/".join([urlsplit(url).netloc.rpartition("@")[2].lower(), *url_names(url)]) + "?" + selection_of(url)


def folder_place_of(url: str) -> str:
    return place_of(url.partition("?")[0]).removesuffix("?") + "/"


@dataclass
class Link:
    url: str
    is_next: bool
    label: str = ""

    def looks_like_pager(self, folder_depth: int) -> bool:
        label = self.label.strip()
        # A file or folder may well be called `next`.
        if [label.rstrip("/@")] == url_names(self.url)[folder_depth:]:
            return False
        return bool(_PAGER_LABEL.fullmatch(label) or _PAGER_TARGET.search(self.url))


class Page(HTMLParser):
    """The links of a page. fsspec's `ls` loses unquoted ones and names such as `http.sgf`, and sees no next page."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = self._base = url
        self.length = 0
        self.links: list[Link] = []
        self._open: Link | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        if not (target := values.get("href")):
            return
        url = urldefrag(urljoin(self._base, target.strip())).url
        link = Link(url, "next" in (values.get("rel") or "").lower().split())
        if tag == "base":
            self._base = url
        elif tag == "a" or link.is_next:
            self.links.append(link)
            self._open = link if tag == "a" else None

    def handle_data(self, data: str) -> None:
        if self._open:
            self._open.label += data

    def handle_endtag(self, tag: str) -> None:
        if tag == "a":
            self._open = None
