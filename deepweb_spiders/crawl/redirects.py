"""Where an answer sends a browser next."""

from __future__ import annotations

import re
from urllib.parse import quote_from_bytes, urlsplit

from scrapy.http import Response
from w3lib.html import get_meta_refresh

from deepweb_spiders.crawl.errors import Refused
from deepweb_spiders.page.page import Page
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.text import visible_text
from deepweb_spiders.page.urls import absolute

_PRINTABLE = bytes(range(33, 127))
_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.I)
_HEAD_BYTES = 4096
_LONGEST_REFRESH_SECONDS = 5  # a slower one is a page to read, not a signpost
_REFRESH_SECONDS = re.compile(
    rb"<meta(?=[^>]{0,200}refresh)[^>]{0,200}content\s*=\s*[\"']?\s*(\d{1,4})", re.I
)
_WAIT = re.compile(
    r"please wait|one moment|searching|being (?:processed|prepared)|bitte warten|patienter|"
    r"espere|attendere|подождите|[请請]稍|お待ち",
    re.I,
)
_LONGEST_WAIT = 30  # seconds
_LARGEST_APOLOGY, _LONGEST_APOLOGY = 30_000, 600  # in bytes, and in characters shown


def seconds_to_wait(response: Response) -> int | None:
    """How long a "please wait" page stays before it loads itself, or the results, again."""
    if response.status != 200 or not _REFRESH.search(response.body, 0, _HEAD_BYTES):
        return None
    seconds = _REFRESH_SECONDS.search(response.body, 0, _HEAD_BYTES)
    if not seconds or int(seconds[1]) > _LONGEST_WAIT or len(response.body) > _LARGEST_APOLOGY:
        return None
    text = visible_text(Page.from_bytes(response.url, response.body).root)
    return int(seconds[1]) if len(text) < _LONGEST_APOLOGY and _WAIT.search(text) else None


def redirected(request: HttpRequest, response: Response) -> HttpRequest | None:
    status = response.status
    if status in (301, 302, 303, 307, 308) and (location := response.headers.get(b"Location")):
        url = absolute(response.url, quote_from_bytes(location.strip(), _PRINTABLE))
        if url is None:
            reason = "it redirects to something that is not a web address"
            raise Refused(reason, response.url, by_redirect=True)
    elif status != 200 or not (url := _refresh_target(response)):
        return None
    headers = request.headers
    if urlsplit(url)[:2] != urlsplit(response.url)[:2]:
        headers = tuple(h for h in headers if h[0].lower() in ("content-type", "accept"))
    if status in (307, 308):
        return request._replace(url=url, headers=headers)
    return HttpRequest(url, headers=tuple(h for h in headers if h[0].lower() != "content-type"))


def _refresh_target(response: Response) -> str | None:
    if not _REFRESH.search(response.body, 0, _HEAD_BYTES):
        return None
    head = response.body[:_HEAD_BYTES].decode("latin-1")
    try:
        seconds, target = get_meta_refresh(head, response.url, "latin-1")
    except ValueError:
        return None
    if seconds_to_wait(response) is not None:
        return absolute(response.url, target or response.url)
    if seconds is None or target is None or seconds > _LONGEST_REFRESH_SECONDS:
        return None
    url = absolute(response.url, target)
    return None if url == response.url else url
