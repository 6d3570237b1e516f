"""Web addresses: resolving them, comparing them, and the site that they belong to."""

from __future__ import annotations

import ipaddress
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit, urlunsplit

from w3lib.url import canonicalize_url

from deepweb_spiders.errors import InputError

if TYPE_CHECKING:
    from tldextract import TLDExtract

_SESSION_NAMES = r"(?:j|php|asp)?sess(?:ion)?_?id\w*|cfid|cftoken|oscsid|zenid"
_TRACKING_NAMES = r"utm_\w+|[gf]b?clid|msclkid|yclid|mc_[ce]id|_ga|spm"
# "sid" also names stories and shops, so it is a session only when its value is a long token.
_NOISE_PARAMETER = re.compile(rf"(?:{_SESSION_NAMES}|{_TRACKING_NAMES})=.*|sid=\w{{20,}}", re.I)
_PATH_SESSION = re.compile(rf";(?:{_SESSION_NAMES})=[^/;?]*|/\(S\(\w+\)\)", re.I)
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}
_HOST_NAME = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?")


def absolute(base: str, reference: str) -> str | None:
    """Resolve a reference, without its fragment. None unless that gives an http(s) address."""
    try:
        url = urljoin(base, reference.strip()).partition("#")[0]
    except ValueError:
        return None
    return url if url[:8].lower().startswith(("http://", "https://")) else None


def canonical(url: str) -> str:
    """One spelling for comparing addresses, free of session ids and tracking parameters."""
    try:
        scheme, host, path, query, _ = urlsplit(without_session(url.partition("#")[0]))
        host = host.lower().removesuffix(_DEFAULT_PORTS.get(scheme, ""))
        return canonicalize_url(urlunsplit((scheme, host, path, query, "")))
    except ValueError:
        return url


def without_session(url: str) -> str:
    """An address as it is, less its session id and tracking parameters."""
    place, mark, query = url.partition("?")
    kept = "&".join(pair for pair in query.split("&") if not _NOISE_PARAMETER.fullmatch(pair))
    return _PATH_SESSION.sub("", place) + (mark + kept if kept else "")


def seed_address(typed: str) -> str:
    """An address as a person types it, checked and given its scheme."""
    text = typed.strip()
    has_scheme = "://" in text
    try:
        parts = urlsplit(text if has_scheme else f"https://{text}")
        host, _ = parts.hostname or "", parts.port
    except ValueError as error:
        raise InputError(f"{typed!r} is not a web address: {error}") from None
    if parts.scheme not in _DEFAULT_PORTS:
        raise InputError(f"{typed!r} is not a web address: it must be http or https")
    if not (is_ip_address(host) or _HOST_NAME.fullmatch(host)):
        raise InputError(f"{typed!r} is not a web address: it has no valid host")
    if parts.username is not None:
        raise InputError(f"the address of {host} holds a login: give it as a header instead")
    if not has_scheme and (is_ip_address(host) or host == "localhost"):
        parts = parts._replace(scheme="http")  # such hosts seldom have a certificate
    return parts._replace(path=parts.path or "/", fragment="").geturl()


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def site_of(url: str) -> str:
    """The site that a seed names: its host without `www.`, with the port for an IP address."""
    parts = urlsplit(url)
    host = (parts.hostname or "").rstrip(".")
    if is_ip_address(host) or host == "localhost":
        return parts.netloc.lower().rpartition("@")[2].removesuffix(_DEFAULT_PORTS[parts.scheme])
    return host.removeprefix("www.")


def in_scope(url: str, site: str) -> bool:
    """Whether an address is within the registrable domain of a site."""
    try:
        other = site_of(url)
    except (ValueError, KeyError):
        return False
    return other == site or registrable_domain(other) == registrable_domain(site)


@lru_cache(maxsize=4096)
def registrable_domain(site: str) -> str:
    if ":" in site or is_ip_address(site):
        return site
    return _suffix_list()(site).top_domain_under_public_suffix or site


@cache
def _suffix_list() -> TLDExtract:
    from tldextract import TLDExtract

    return TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
