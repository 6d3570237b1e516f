"""Files of users' own headers and cookies. No error quotes a line, since it may hold a secret."""

from __future__ import annotations

import re
from collections.abc import Iterator
from http.cookiejar import Cookie
from pathlib import Path

from deepweb_spiders.errors import InputError
from deepweb_spiders.files.seeds import checked_seed
from deepweb_spiders.files.text import read_text
from deepweb_spiders.page.urls import site_of

_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+)\s*:\s*([^\x00-\x08\x0a-\x1f]*)", re.ASCII)
# What a browser's list of request headers holds besides, which each request sets for itself.
_OF_ONE_REQUEST = frozenset("host connection content-length content-type accept-encoding".split())


def read_headers(path: Path | str) -> dict[str, dict[str, str]]:
    """Site -> headers, from `Name: value` lines under a `[site]` line."""
    sites: dict[str, dict[str, str]] = {}
    headers = None
    for place, line in _lines(path):
        line = line.strip()
        if line.startswith("[") and line.endswith("]"):
            try:
                headers = sites.setdefault(site_of(checked_seed(line[1:-1])), {})
            except InputError:
                raise InputError(f"{place}: expected a site, such as [example.org]") from None
        elif not (header := _HEADER.fullmatch(line)):
            raise InputError(f"{place}: expected `Name: value` or a site, such as [example.org]")
        elif headers is None:
            raise InputError(f"{place}: name the site first, on a line such as [example.org]")
        elif header[1].lower() not in _OF_ONE_REQUEST:
            headers[header[1].title()] = header[2].strip()
    if not any(sites.values()):
        raise InputError(f"{path} has no header to send")
    return sites


def read_cookies(path: Path | str) -> list[Cookie]:
    """The cookies.txt that browsers' add-ons and curl write."""
    cookies = []
    for place, line in _lines(path):
        # Pasting can turn the tabs into spaces; where they are intact, a name may be empty.
        cells = line.removeprefix("#HttpOnly_").strip().split("\t" if "\t" in line else None, 6)
        if len(cells) < 6 or not re.fullmatch(r"-?[\d.]+", cells[4]):
            raise InputError(f"{place}: expected the seven columns of a cookies.txt file")
        domain, subdomains, folder, secure, expires, name, value = [*cells, ""][:7]
        cookie = _host_cookie(domain.lstrip("."), name, value)
        if subdomains.upper() == "TRUE":
            cookie.domain, cookie.domain_specified = f".{cookie.domain}", True
        cookie.path, cookie.secure = folder, secure.upper() == "TRUE"
        cookie.expires = max(0, int(expires.partition(".")[0] or 0)) or None
        cookies.append(cookie)
    if not cookies:
        raise InputError(f"{path} has no cookie: export them again")
    return cookies


def _host_cookie(host: str, name: str, value: str) -> Cookie:
    """A cookie for every path of one host, for as long as the session lasts."""
    return Cookie(
        version=0, name=name, value=value, port=None, port_specified=False,
        domain=host, domain_specified=False, domain_initial_dot=False,
        path="/", path_specified=True, secure=False, expires=None, discard=True,
        comment=None, comment_url=None, rest={},
    )  # fmt: skip


def _lines(path: Path | str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip() and (line.startswith("#HttpOnly_") or not line.lstrip().startswith("#")):
            yield f"{path}, line {number}", line
