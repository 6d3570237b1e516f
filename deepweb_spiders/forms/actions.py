"""Where an `action` or `formaction` attribute sends a form."""

from __future__ import annotations

import re
from functools import lru_cache

from w3lib.url import safe_url_string

from deepweb_spiders.page.page import Page
from deepweb_spiders.page.urls import absolute, canonical

# Most actions are this plain, and resolving them in full costs as much as reading a small form.
_PLAIN_PATH = r"(?:/[\w-][\w.-]*+)*+/?"
_PLAIN_HOST = r"https?://(?:[a-z0-9-]{1,63}+\.)*+[a-z0-9-]{1,63}+"
_PLAIN_ADDRESS = re.compile(rf"{_PLAIN_HOST}(?=/){_PLAIN_PATH}", re.A)
_ROOTED_PATH = re.compile(_PLAIN_PATH, re.A)
_ORIGIN = re.compile(rf"{_PLAIN_HOST}(?::\d{{1,4}})?(?=/)", re.A)


def action_address(page: Page, written: str) -> str | None:
    """The web address that an action means, or None if a browser could send nothing there."""
    written = written.strip()
    if not written:
        return page.url.partition("#")[0]
    if _PLAIN_ADDRESS.fullmatch(written):
        return written
    if _ROOTED_PATH.fullmatch(written) and (origin := _ORIGIN.match(page.base_url)):
        return origin[0] + written
    return _resolved(page.base_url, written)


@lru_cache(maxsize=256)
def _resolved(base_url: str, written: str) -> str | None:
    address = absolute(base_url, written)
    try:
        return address if address and (_ORIGIN.match(address) or safe_url_string(address)) else None
    except ValueError:
        return None


def comparable_address(address: str) -> str:
    """An address without what differs between pages of one site: scheme, `www.` and session."""
    plain = address if _PLAIN_ADDRESS.fullmatch(address) else canonical(address)
    return plain.partition("://")[2].removeprefix("www.")
