"""Users' own cookies and headers: where each may go, and keeping them out of what is stored."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from http.cookiejar import Cookie
from typing import Any, TypeVar
from urllib.parse import quote

from scrapy.settings import BaseSettings

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.credentials import read_cookies, read_headers
from deepweb_spiders.page.urls import in_scope
from deepweb_spiders.store.base import Write

T = TypeVar("T")
HIDDEN = "[hidden]"
# Settings such as `country=Australia` are no secret, and hiding them would spoil records.
_TOKEN = re.compile(r"(?=\S*\d)(?=\S*[A-Za-z])\S{10,}|\S{20,}")
_SECRET_NAME = re.compile(r"auth|token|key|secret|sess|sid|pass|login", re.I)


class Credentials:
    def __init__(self, headers: Mapping[str, Mapping[str, str]], cookies: list[Cookie]) -> None:
        self.headers, self._cookies = headers, cookies
        self._secrets: dict[str, re.Pattern[str] | None] = {}

    @classmethod
    def read(cls, settings: BaseSettings) -> Credentials:
        for name in settings.getdict("DEFAULT_REQUEST_HEADERS"):
            if name.lower() in ("cookie", "authorization"):
                raise InputError(
                    f"DEFAULT_REQUEST_HEADERS would send {name} to every site: use DEEPWEB_HEADERS"
                )
        headers, cookies = settings["DEEPWEB_HEADERS"], settings["DEEPWEB_COOKIES"]
        return cls(
            read_headers(headers) if headers else {}, read_cookies(cookies) if cookies else []
        )

    def cookies(self, site: str) -> list[Cookie]:
        """The cookies that a site's job may use. A cookie file knows no ports."""
        host = re.sub(r":\d+$", "", site)
        return [c for c in self._cookies if in_scope(f"http://{c.domain.lstrip('.')}/", host)]

    def scrubbed(self, site: str, value: T) -> T:
        """A value without the secrets that the site may have echoed into it."""
        if not (self.headers or self._cookies):
            return value
        if site not in self._secrets:
            spellings = {
                s for secret in self._secrets_of(site) for s in (secret, quote(secret, ""))
            }
            ordered = sorted(spellings, key=len, reverse=True)
            self._secrets[site] = re.compile("|".join(map(re.escape, ordered))) if ordered else None
        secrets = self._secrets[site]
        clean: T = _scrubbed(value, secrets) if secrets else value
        return clean

    def _secrets_of(self, site: str) -> Iterator[str]:
        pairs = [(cookie.name, cookie.value or "") for cookie in self.cookies(site)]
        for host, headers in self.headers.items():
            for name, value in headers.items() if in_scope(f"http://{host}/", site) else ():
                if name.lower() == "cookie":
                    pairs += cookie_pairs(value)
                elif name.lower() not in ("referer", "origin", "user-agent", "accept"):
                    pairs.append((name, value.rpartition(" ")[2]))
        for name, value in pairs:
            if _TOKEN.fullmatch(value) or (len(value) >= 8 and _SECRET_NAME.search(name)):
                yield value


def cookie_pairs(header: str) -> list[tuple[str, str]]:
    parts = (part.strip().partition("=") for part in header.split(";"))
    return [(name, value) for name, _, value in parts if name]


def _scrubbed(value: Any, secrets: re.Pattern[str]) -> Any:
    if isinstance(value, str):
        return secrets.sub(HIDDEN, value)
    if isinstance(value, Write):
        fields, initial = _scrubbed(value.fields, secrets), _scrubbed(value.initial, secrets)
        return value._replace(fields=fields, initial=initial)
    if isinstance(value, Mapping):
        return {_scrubbed(key, secrets): _scrubbed(item, secrets) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_scrubbed(item, secrets) for item in value]
    return value
