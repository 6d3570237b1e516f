"""A video's title without the site's name."""

from __future__ import annotations

import re
from itertools import islice
from urllib.parse import urlsplit

from deepweb_spiders.page.page import Page
from deepweb_spiders.page.text import visible_text, words

_SEPARATOR = re.compile(r" [-–—|:·•»]+ | on | from |[_|｜—]|(?<=[^\x00-\x7f])-|-(?=[^\x00-\x7f])")


def bare_title(title: str, page: Page, site_name: str) -> str:
    """Cut off the site's name, and with it whatever else a heading shows to be no title."""
    names = {_letters(site_name), *_host_names(page.url)} - {""}
    cuts = list(islice(_SEPARATOR.finditer(title), 50))
    if not cuts:
        return title
    names_site = _names_site(title[cuts[-1].end() :], names)
    if names_site or title == page.title:
        headings = {visible_text(heading) for heading in islice(page.root.iter("h1", "h2"), 20)}
        starts = [title, *(title[: cut.start()].strip() for cut in reversed(cuts))]
        for start in starts:
            if start in headings and not _names_site(start, names):
                return start
    if names_site:
        return title[: cuts[-1].start()].strip() or title
    if _letters(title[: cuts[0].start()]) in names and cuts[0][0].strip() in "-–|":
        return title[cuts[0].end() :]
    return title


def _names_site(text: str, names: set[str]) -> bool:
    return _letters(text) in names or _letters(re.sub(r"(?i)\bvid[eé]os?\b", "", text)) in names


def _host_names(url: str) -> list[str]:
    labels = (urlsplit(url).hostname or "").removeprefix("www.").split(".")
    return [_letters(name) for name in (*labels[:-1], "".join(labels))]


def _letters(text: str) -> str:
    return "".join(words(text))
