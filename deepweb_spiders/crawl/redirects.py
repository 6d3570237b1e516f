"""Where an answer sends a browser next."""

from __future__ import annotations

import re
from urllib.parse import quote_from_bytes, urlsplit

from scrapy.http import Response
from w3lib.html import get_meta_refresh

from deepweb_spiders.crawl.errors import Refused
from deepweb_spiders.page.request import HttpRequest
from deepweb_spiders.page.urls import absolute

_PRINTABLE = bytes(range(33, 127))
_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.I)
_HEAD_BYTES = 4096
_LONGEST_REFRESH_SECONDS = 5  # a slower one is a page to read, not a signpost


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
    if seconds is None or target is None or seconds > _LONGEST_REFRESH_SECONDS:
        return None
    url = absolute(response.url, target)
    return None if url == response.url else url
