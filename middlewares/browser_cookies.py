"""One session's cookies, kept the same in its jar and in the browser."""

from __future__ import annotations

from contextlib import suppress
from http.cookiejar import Cookie, CookieJar

from playwright.async_api import BrowserContext, Error

_Key = tuple[str, str, str]  # domain as the browser spells it, path and name
_LOCAL = ".local"  # http.cookiejar adds it to a host with no dot


class SharedCookies:
    """The jar is what the gate sends; the browser's copy is for scripts to read and to set."""

    def __init__(self, context: BrowserContext) -> None:
        self._context = context
        self._agreed: dict[_Key, str] = {}

    async def to_jar(self, jar: CookieJar) -> None:
        for cookie in await self._context.cookies():
            key = domain, path, name = cookie["domain"], cookie["path"], cookie["name"]
            if self._agreed.get(key) != cookie["value"]:
                value = self._agreed[key] = cookie["value"]
                is_shared = domain.startswith(".")
                domain += "" if "." in domain else _LOCAL
                place = domain, is_shared, is_shared, path, True
                jar.set_cookie(
                    Cookie(
                        0,
                        name,
                        value,
                        None,
                        False,
                        *place,
                        cookie["secure"],
                        None,
                        True,
                        None,
                        None,
                        {},
                    )
                )

    async def to_browser(self, jar: CookieJar) -> None:
        for cookie in list(jar):
            host = cookie.domain.removesuffix(_LOCAL)
            key = (cookie.domain if "." in host else host), cookie.path, cookie.name
            is_for_scripts = not any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly")))
            if is_for_scripts and self._agreed.get(key) != (value := cookie.value or ""):
                with suppress(Error):  # Chromium is stricter about names and values than the jar
                    await self._context.add_cookies(
                        [
                            {
                                "domain": key[0],
                                "path": cookie.path,
                                "name": cookie.name,
                                "value": value,
                                "secure": cookie.secure,
                            }
                        ]
                    )
                    self._agreed[key] = value
