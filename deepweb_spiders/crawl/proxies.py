"""The proxy that the usual environment variables name for an address."""

from __future__ import annotations

from functools import lru_cache
from urllib.request import getproxies, proxy_bypass

from deepweb_spiders.errors import InputError


class Proxies:
    def __init__(self) -> None:
        named = getproxies()
        self._by_scheme: dict[str, str] = {}
        for scheme in ("http", "https"):
            if proxy := named.get(scheme) or named.get("all"):
                proxy = proxy if "://" in proxy else f"http://{proxy}"
                if not proxy.lower().startswith(("http://", "https://")):
                    kind = proxy.partition("://")[0]
                    raise InputError(
                        f"a {kind} proxy cannot be used: set {scheme}_proxy to an HTTP one"
                    )
                self._by_scheme[scheme] = proxy
        self._is_bypassed = lru_cache(maxsize=1024)(proxy_bypass)

    def for_address(self, scheme: str, host: str) -> str | None:
        proxy = self._by_scheme.get(scheme)
        return None if proxy is None or self._is_bypassed(host) else proxy
