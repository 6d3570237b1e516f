"""When two addresses are one page, and which addresses are not pages at all."""

from __future__ import annotations

import re
from functools import lru_cache
from urllib.parse import urljoin

from deepweb_spiders.page.urls import canonical, site_of

# Most addresses need no more than this, and a crawl may list millions.
_PLAIN = re.compile(r"https?://(?:www\.)?([a-z\d.-]+(?::\d{4,5})?(?:/[\w-][\w.-]*)*/?)", re.A)
_RESOURCE = re.compile(
    r"[^?/]*/[^?]*\.(?:a?png|jpe?g|gif|webp|avif|svg|ico|bmp|css|m?js|woff2?|[ot]tf|eot"
    r"|mp[34]|m4[av]|webm|og[gv]|wav|flv|swf|vtt)(?:\?|$)",
    re.I,
)


@lru_cache(maxsize=65536)
def address_key(url: str) -> str:
    """The canonical form, less the scheme and `www.`, as web archives compare addresses."""
    if plain := _PLAIN.fullmatch(url):
        return plain[1] if "/" in plain[1] else f"{plain[1]}/"
    spelt = canonical(url)
    if "/." in spelt and (dotted := re.fullmatch(r"(\w+://[^/?\[\]]+)(/[^/].*)", spelt)):
        spelt = urljoin(dotted[1], dotted[2])
    return spelt.partition("://")[2].removeprefix("www.")


def is_resource(key: str) -> bool:
    """Whether an address names a picture, style, script, font, sound or film."""
    return _RESOURCE.match(key) is not None


def site_of_key(key: str) -> str:
    return _site_of_host(key.partition("/")[0])


@lru_cache(maxsize=4096)
def _site_of_host(host: str) -> str:
    try:
        return site_of(f"http://{host}/")
    except ValueError:
        return ""
