"""Which addresses are private, and the look-up that keeps a crawl away from them."""

from __future__ import annotations

import socket
from collections.abc import Collection, Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult

from deepweb_spiders.crawl.errors import Refused

PUBLIC = "public"
_NAT64 = ip_network("64:ff9b::/96")


def network_of(text: str) -> str:
    """The kind of an address: public, loopback, link-local or private."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    if address.is_loopback or address.is_unspecified:
        return "loopback"
    if address.is_link_local:
        return "link-local"
    return PUBLIC if address.is_global and not address.is_multicast else "private"


async def networks_of(host: str) -> set[str]:
    """The kinds of address that a host has; none if it cannot be looked up."""
    try:
        found = await ThreadedResolver().resolve(host, family=socket.AF_UNSPEC)
    except (OSError, UnicodeError):
        return set()
    return {network_of(result["host"]) for result in found}


def check_networks(host: str, found: Iterable[str], allowed: Collection[str]) -> None:
    for network in found:
        if network != PUBLIC and network not in allowed:
            raise Refused(f"{host} has a {network} address, and the seed does not")


class GuardedResolver(ThreadedResolver):
    """Checks the very addresses that are then connected to, so a second answer cannot slip by."""

    def __init__(self, allowed: Collection[str]) -> None:
        super().__init__()
        self._allowed = allowed

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        usable = [r for r in found if network_of(r["host"]) in (PUBLIC, *self._allowed)]
        if not usable:
            check_networks(host, [network_of(result["host"]) for result in found], self._allowed)
        return usable
